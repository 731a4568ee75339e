package gemini

import (
	"encoding/json"

	"aide/pkg/llm"
	"aide/pkg/provider/wire"
)

type chunk struct {
	Error      json.RawMessage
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
		if string(event) == wire.Done {
			return nil
		}
		var c chunk
		if err := json.Unmarshal(event, &c); err != nil {
			return err
		}
		if wire.Present(c.Error) {
			return wire.ParseFailure(0, event)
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

func end(reply *wire.Builder, reason string) error {
	switch reason {
	case "", "FINISH_REASON_UNSPECIFIED":
	case "STOP":
		reply.End(llm.Finished)
	case "MAX_TOKENS":
		reply.End(llm.CutOff)
	case "SAFETY", "RECITATION", "LANGUAGE", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "IMAGE_SAFETY":
		reply.End(llm.Refused)
	default:
		return &wire.Failure{Message: "the reply ended with " + reason}
	}
	return nil
}
