package gemini

import (
	"encoding/json"

	"aide/pkg/llm"
	"aide/pkg/provider/wire"
)

type chunk struct {
	wire.Envelope
	Candidates []struct {
		Content      struct{ Parts []part }
		FinishReason string
	}
	PromptFeedback struct{ BlockReason string }
	UsageMetadata  struct {
		PromptTokenCount, CachedContentTokenCount, CandidatesTokenCount, ThoughtsTokenCount int
	}
}

type part struct {
	Text, ThoughtSignature string
	Thought                bool
	FunctionCall           *struct {
		ID, Name string
		Args     json.RawMessage
	}
}

// Decoder implements wire.Wire.
func (Wire) Decoder(reply *wire.Builder) func([]byte) error {
	return func(event []byte) error {
		var c chunk
		if err := wire.Unmarshal(event, &c); err != nil {
			return err
		}
		if u := c.UsageMetadata; u.PromptTokenCount+u.CandidatesTokenCount > 0 {
			reply.Usage = llm.Usage{
				Input: u.PromptTokenCount, Cached: u.CachedContentTokenCount,
				Output: u.CandidatesTokenCount + u.ThoughtsTokenCount, Reasoning: u.ThoughtsTokenCount,
			}
		}
		if c.PromptFeedback.BlockReason != "" {
			reply.End(llm.Refused)
		}
		if len(c.Candidates) == 0 {
			return nil
		}
		for _, p := range c.Candidates[0].Content.Parts {
			add(reply, p)
		}
		return end(reply, c.Candidates[0].FinishReason)
	}
}

func add(reply *wire.Builder, p part) {
	kind := llm.TextPart
	switch {
	case p.FunctionCall != nil:
		call := reply.Call(p.FunctionCall.ID, p.FunctionCall.Name, string(p.FunctionCall.Args))
		if p.ThoughtSignature != "" {
			reply.Keep(call, p.ThoughtSignature)
		}
		return
	case p.Thought:
		kind = llm.ReasoningPart
		reply.Reasoning(p.Text)
	default:
		reply.Text(p.Text)
	}
	if p.ThoughtSignature != "" {
		reply.Seal(kind, p.ThoughtSignature)
	}
}

// end takes any reason that it does not know as a failure, since Gemini has only one for a whole reply.
func end(reply *wire.Builder, reason string) error {
	switch {
	case reason == "" || reason == "FINISH_REASON_UNSPECIFIED":
		return nil
	case reason != "STOP" && wire.StopOf(reason) == llm.Finished:
		return wire.EndedWith(reason)
	}
	return reply.EndFor(reason)
}
