package anthropic

import (
	"cmp"
	"encoding/json"

	"aide/pkg/llm"
	"aide/pkg/provider/wire"
)

// event also covers the whole message of an unstreamed reply.
type event struct {
	wire.Envelope
	Index      int
	Block      block `json:"content_block"`
	Delta      block
	Message    struct{ Usage usage }
	Usage      usage
	Content    []block
	StopReason string `json:"stop_reason"`
}

type block struct {
	Type, Text, Thinking, Signature, Data, ID, Name string

	Input       json.RawMessage
	PartialJSON string `json:"partial_json"`
	StopReason  string `json:"stop_reason"`
}

type usage struct {
	Input      int `json:"input_tokens"`
	Output     int `json:"output_tokens"`
	Cached     int `json:"cache_read_input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
	Details    struct {
		Thinking int `json:"thinking_tokens"`
	} `json:"output_tokens_details"`
}

type decoder struct {
	reply *wire.Builder
	calls map[int]*wire.Draft
	seal  seal
	fresh int // input tokens that the cache had no part in
}

// Decoder implements wire.Wire.
func (Wire) Decoder(reply *wire.Builder) func([]byte) error {
	return (&decoder{reply: reply, calls: map[int]*wire.Draft{}}).decode
}

func (d *decoder) decode(data []byte) error {
	var e event
	if err := wire.Unmarshal(data, &e); err != nil {
		return err
	}
	switch e.Type {
	case "message_start":
		d.count(e.Message.Usage)
	case "content_block_start":
		d.start(e.Index, e.Block)
	case "content_block_delta":
		d.extend(e.Index, e.Delta)
	case "content_block_stop":
		d.stop()
	case "message_delta":
		d.count(e.Usage)
		return d.reply.EndFor(e.Delta.StopReason)
	case "message_stop":
		d.reply.Close()
	case "message":
		for i, whole := range e.Content {
			d.start(i, whole)
			d.stop()
		}
		d.count(e.Usage)
		d.reply.Close()
		return d.reply.EndFor(e.StopReason)
	}
	return nil
}

func (d *decoder) start(index int, b block) {
	d.stop()
	delete(d.calls, index)
	if b.Type == "tool_use" {
		d.calls[index] = d.reply.Call(b.ID, b.Name, "")
		if wire.Present(b.Input) { // a stream opens with an empty placeholder
			b.PartialJSON = string(b.Input)
		}
	}
	d.extend(index, b)
}

func (d *decoder) extend(index int, b block) {
	d.reply.Reasoning(b.Thinking)
	d.reply.Text(b.Text)
	d.seal.Signature += b.Signature
	d.seal.Data += b.Data
	if call := d.calls[index]; call != nil {
		d.reply.Arguments(call, b.PartialJSON)
	}
}

func (d *decoder) stop() {
	if d.seal != (seal{}) {
		d.reply.Seal(llm.ReasoningPart, d.seal)
		d.seal = seal{}
	}
}

// count takes running totals, of which a later event may give only some.
func (d *decoder) count(u usage) {
	total := &d.reply.Usage
	d.fresh = cmp.Or(u.Input, d.fresh)
	total.Cached, total.CacheWrite = cmp.Or(u.Cached, total.Cached), cmp.Or(u.CacheWrite, total.CacheWrite)
	total.Output, total.Reasoning = cmp.Or(u.Output, total.Output), cmp.Or(u.Details.Thinking, total.Reasoning)
	total.Input = d.fresh + total.Cached + total.CacheWrite
}
