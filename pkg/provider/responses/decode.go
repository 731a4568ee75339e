package responses

import (
	"cmp"
	"encoding/json"

	"aide/pkg/llm"
	"aide/pkg/provider/wire"
)

// event embeds response, which is the whole body of an unstreamed reply.
type event struct {
	response
	Type     string
	Delta    wire.Loose
	Item     item
	Response *response
}

type response struct {
	Status     string
	Error      json.RawMessage
	Output     []item
	Incomplete struct{ Reason string } `json:"incomplete_details"`
	Usage      struct {
		Input        int `json:"input_tokens"`
		Output       int `json:"output_tokens"`
		InputDetails struct {
			Cached     int `json:"cached_tokens"`
			CacheWrite int `json:"cache_write_tokens"`
		} `json:"input_tokens_details"`
		OutputDetails struct {
			Reasoning int `json:"reasoning_tokens"`
		} `json:"output_tokens_details"`
	}
}

type item struct {
	Type, ID, Name, Phase string
	CallID                string `json:"call_id"`
	Arguments             wire.Loose
	Encrypted             string `json:"encrypted_content"`
	Summary, Content      []struct{ Text, Refusal string }
}

// decoder takes text from deltas and all else from finished items. Some servers send only one
// of the two, or nothing before the final response, so each fills in for the one before it.
type decoder struct {
	reply             *wire.Builder
	spoke, reasoned   bool // since the last finished item of that kind
	finished, refused bool
}

// Decoder implements wire.Wire.
func (Wire) Decoder(reply *wire.Builder) func([]byte) error { return (&decoder{reply: reply}).decode }

func (d *decoder) decode(data []byte) error {
	if string(data) == wire.Done {
		return nil
	}
	var e event
	if err := json.Unmarshal(data, &e); err != nil {
		return err
	}
	switch e.Type {
	case "response.output_text.delta", "response.refusal.delta":
		d.spoke, d.refused = true, d.refused || e.Type == "response.refusal.delta"
		d.reply.Text(string(e.Delta))
	case "response.reasoning_summary_text.delta", "response.reasoning_text.delta", "response.reasoning.delta":
		d.reasoned = true
		d.reply.Reasoning(string(e.Delta))
	case "response.reasoning_summary_part.added":
		if d.reasoned {
			d.reply.Reasoning("\n\n")
		}
	case "response.output_item.done":
		d.finished = true
		d.finish(e.Item)
	case "response.completed", "response.incomplete", "response.failed", "response.done":
		final := cmp.Or(e.Response, &response{})
		final.Status = cmp.Or(final.Status, e.Type[len("response."):])
		return d.end(final)
	case "error", "response.error":
		return wire.ParseFailure(0, data)
	case "":
		if e.Status != "" || wire.Present(e.Error) {
			return d.end(&e.response)
		}
	}
	return nil
}

func (d *decoder) finish(done item) {
	switch done.Type {
	case "message":
		for _, content := range done.Content {
			if d.refused = d.refused || content.Refusal != ""; !d.spoke {
				d.reply.Text(content.Text + content.Refusal)
			}
		}
		if d.spoke = false; done.Phase != "" {
			d.reply.Seal(llm.TextPart, done.Phase)
		}
	case "reasoning":
		summary := make([]wire.Object, len(done.Summary))
		for i, part := range done.Summary {
			summary[i] = wire.Object{"type": "summary_text", "text": part.Text}
		}
		for _, part := range append(done.Summary, done.Content...) {
			if !d.reasoned {
				d.reply.Reasoning(part.Text)
			}
		}
		if d.reasoned = false; done.Encrypted != "" {
			d.reply.Seal(llm.ReasoningPart, wire.Object{"type": "reasoning", "id": done.ID, "summary": summary, "encrypted_content": done.Encrypted})
		}
	case "function_call":
		d.reply.Call(done.CallID, done.Name, string(done.Arguments))
	}
}

func (d *decoder) end(final *response) error {
	u := final.Usage
	d.reply.Usage = llm.Usage{
		Input: u.Input, Cached: u.InputDetails.Cached, CacheWrite: u.InputDetails.CacheWrite, Output: u.Output, Reasoning: u.OutputDetails.Reasoning,
	}
	if wire.Present(final.Error) {
		return wire.ParseFailure(0, final.Error)
	}
	if !d.finished {
		for _, done := range final.Output {
			d.finish(done)
		}
	}
	switch {
	case d.refused || final.Incomplete.Reason == "content_filter":
		d.reply.End(llm.Refused)
	case final.Status == "incomplete":
		d.reply.End(llm.CutOff)
	case final.Status != "completed" && final.Status != "done":
		return &wire.Failure{Message: "the reply ended as " + final.Status}
	}
	d.reply.Close()
	return nil
}
