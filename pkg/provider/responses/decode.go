package responses

import (
	"cmp"
	"slices"

	"aide/pkg/llm"
	"aide/pkg/provider/wire"
)

// event embeds response, which is the whole body of an unstreamed reply.
type event struct {
	response
	Index    int `json:"output_index"`
	Delta    wire.Loose
	Item     item
	Response *response
}

type response struct {
	wire.Envelope
	Status     string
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

// decoder reads deltas, finished items and the final response. Some servers send only one of
// the three, so each fills in for the one before it.
type decoder struct {
	reply           *wire.Builder
	spoke, reasoned bool // since the last finished item of that kind
	refused         bool
	finished        map[string]int // items, by type
	open            []openCall
}

// openCall has begun, and has no finished item yet.
type openCall struct {
	*wire.Draft
	index int
}

// Decoder implements wire.Wire.
func (Wire) Decoder(reply *wire.Builder) func([]byte) error {
	return (&decoder{reply: reply, finished: map[string]int{}}).decode
}

func (d *decoder) decode(data []byte) error {
	var e event
	if err := wire.Unmarshal(data, &e); err != nil {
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
	case "response.output_item.added":
		if e.Item.Type == "function_call" {
			d.open = append(d.open, openCall{d.reply.Call(e.Item.CallID, e.Item.Name, string(e.Item.Arguments)), e.Index})
		}
	case "response.function_call_arguments.delta":
		if i := slices.IndexFunc(d.open, func(c openCall) bool { return c.index == e.Index }); i >= 0 {
			d.reply.Arguments(d.open[i].Draft, string(e.Delta))
		}
	case "response.output_item.done":
		d.finished[e.Item.Type]++
		d.finish(e.Item)
	case "response.completed", "response.incomplete", "response.failed", "response.done":
		final := cmp.Or(e.Response, &response{})
		final.Status = cmp.Or(final.Status, e.Type[len("response."):])
		return d.end(final)
	case "response.error":
		return wire.ParseFailure(0, data)
	case "":
		if e.Status != "" {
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
		d.finishCall(done)
	}
}

// finishCall takes the calls in the order in which they began, unless an id says otherwise.
func (d *decoder) finishCall(done item) {
	if len(d.open) == 0 {
		d.reply.Call(done.CallID, done.Name, string(done.Arguments))
		return
	}
	i := max(slices.IndexFunc(d.open, func(c openCall) bool { return c.ID == done.CallID }), 0)
	call := d.open[i].Draft
	d.open = slices.Delete(d.open, i, i+1)
	call.ID, call.Name = cmp.Or(done.CallID, call.ID), cmp.Or(done.Name, call.Name)
	d.reply.Rewrite(call, cmp.Or(string(done.Arguments), call.Written()))
}

func (d *decoder) end(final *response) error {
	u := final.Usage
	d.reply.Usage = llm.Usage{
		Input: u.Input, Cached: u.InputDetails.Cached, CacheWrite: u.InputDetails.CacheWrite, Output: u.Output, Reasoning: u.OutputDetails.Reasoning,
	}
	if wire.Present(final.Error) {
		return wire.ParseFailure(0, final.Error)
	}
	for _, done := range final.Output {
		if d.finished[done.Type]--; d.finished[done.Type] < 0 {
			d.finish(done)
		}
	}
	switch {
	case d.refused || final.Incomplete.Reason == "content_filter":
		d.reply.End(llm.Refused)
	case final.Status == "incomplete":
		d.reply.End(llm.CutOff)
	case final.Status != "completed" && final.Status != "done":
		return wire.EndedWith(final.Status)
	}
	d.reply.Close()
	return nil
}
