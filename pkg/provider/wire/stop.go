package wire

import (
	"slices"
	"strings"

	"aide/pkg/llm"
)

// StopOf reads a server's reason for ending a reply, and is empty for one that is a failure.
// The wires share it, as a gateway passes on the words of whatever lies behind it.
func StopOf(reason string) llm.Stop {
	says := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(strings.ToLower(reason), word) })
	}
	switch {
	case says("error", "abort", "cancel", "timeout", "malformed", "insufficient_system_resource"):
		return ""
	case says("length", "max_tokens", "max_output_tokens", "context_window", "pause_turn"):
		return llm.CutOff
	case says("filter", "refusal", "sensitive", "safety", "recitation", "language", "blocklist", "prohibited", "spii"):
		return llm.Refused
	}
	return llm.Finished
}

// EndFor is End for a reason in the server's own words. An empty one ends nothing.
func (b *Builder) EndFor(reason string) error {
	if reason == "" {
		return nil
	}
	stop := StopOf(reason)
	if stop == "" {
		return EndedWith(reason)
	}
	b.End(stop)
	return nil
}

// EndedWith is the failure of a reply that ended for a bad reason.
func EndedWith(reason string) error { return &Failure{Message: "the reply ended with " + reason} }

// CheckPrompt fails if Ollama has dropped part of the prompt, which it does without a word: it then counts
// far fewer tokens than any tokenizer would, and about as many as one of the usual windows holds.
func (b *Builder) CheckPrompt() error {
	const smallestWindow, slack, mostBytesPerToken = 1024, 8, 6
	size := len(b.request.System)
	for _, message := range b.request.Messages {
		for _, part := range message.Parts {
			if part.Kind != llm.ReasoningPart {
				size += len(part.Text)
			}
		}
	}
	for window := smallestWindow; window < size/mostBytesPerToken; window *= 2 {
		if b.Usage.Input >= window-slack && b.Usage.Input <= window+slack {
			return &Failure{Kind: "context length", Message: "Ollama read only part of it"}
		}
	}
	return nil
}
