package chat

import (
	"cmp"
	"encoding/json"
	"maps"

	"aide/pkg/llm"
	"aide/pkg/provider/wire"
)

type chunk struct {
	wire.Envelope
	Server  string `json:"system_fingerprint"`
	Usage   *usage
	Groq    struct{ Usage *usage } `json:"x_groq"`
	Choices []struct {
		Delta, Message *delta
		FinishReason   string `json:"finish_reason"`
		Error          json.RawMessage
		Usage          *usage
	}
}

type delta struct {
	Content          content
	Refusal          string
	Reasoning        wire.Loose
	ReasoningContent *string       `json:"reasoning_content"`
	ReasoningDetails []wire.Object `json:"reasoning_details"`
	ToolCalls        []fragment    `json:"tool_calls"`
}

type usage struct {
	Prompt        int `json:"prompt_tokens"`
	Completion    int `json:"completion_tokens"`
	Total         int `json:"total_tokens"`
	CacheHit      int `json:"prompt_cache_hit_tokens"`
	Cached        int `json:"cached_tokens"`
	PromptDetails struct {
		Cached     int `json:"cached_tokens"`
		CacheWrite int `json:"cache_write_tokens"`
	} `json:"prompt_tokens_details"`
	CompletionDetails struct {
		Reasoning int `json:"reasoning_tokens"`
	} `json:"completion_tokens_details"`
}

// content is a string, or Mistral's list of text and thinking pieces.
type content struct{ text, thinking string }

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, &c.text)
	}
	var pieces []struct {
		Text     string
		Thinking content
	}
	err := json.Unmarshal(data, &pieces)
	for _, piece := range pieces {
		c.text, c.thinking = c.text+piece.Text, c.thinking+piece.Thinking.text
	}
	return err
}

type decoder struct {
	reply   *wire.Builder
	calls   calls
	thought thought
	holder  *wire.Draft // the reasoning part that keeps thought
	refused bool
}

// Decoder implements wire.Wire.
func (Wire) Decoder(reply *wire.Builder) func([]byte) error {
	return (&decoder{reply: reply, calls: calls{reply: reply, byIndex: map[int]*wire.Draft{}, byID: map[string]*wire.Draft{}}}).decode
}

func (d *decoder) decode(event []byte) error {
	if string(event) == wire.Done {
		if !d.reply.Started() && !d.reply.Ended() {
			return wire.ErrCut
		}
		d.reply.Close()
		return d.end("")
	}
	var c chunk
	err := wire.Unmarshal(event, &c)
	if d.count(cmp.Or(c.Usage, c.Groq.Usage)); err == nil && c.Usage != nil && c.Server == "fp_ollama" {
		err = d.reply.CheckPrompt()
	}
	if err != nil || len(c.Choices) == 0 {
		return err
	}
	choice := &c.Choices[0]
	d.count(choice.Usage)
	if piece := cmp.Or(choice.Delta, choice.Message); piece != nil {
		d.apply(piece)
	}
	switch {
	case wire.Present(choice.Error):
		return wire.ParseFailure(0, choice.Error)
	case choice.Delta == nil && choice.Message != nil:
		d.reply.End(llm.Finished)
	case choice.FinishReason == "" || choice.FinishReason == "null":
		return nil
	}
	return d.end(choice.FinishReason)
}

func (d *decoder) end(reason string) error {
	if d.holder != nil {
		d.reply.Keep(d.holder, d.thought)
	}
	if d.refused {
		d.reply.End(llm.Refused)
	}
	return d.reply.EndFor(reason)
}

func (d *decoder) count(u *usage) {
	if u == nil || u.Prompt+u.Completion == 0 {
		return
	}
	d.reply.Usage = llm.Usage{
		Input: u.Prompt, Cached: max(u.PromptDetails.Cached, u.CacheHit, u.Cached), CacheWrite: u.PromptDetails.CacheWrite,
		// xAI and Gemini count reasoning in the total alone.
		Output: max(u.Completion, u.Total-u.Prompt), Reasoning: u.CompletionDetails.Reasoning,
	}
}

func (d *decoder) apply(piece *delta) {
	reasoning := string(piece.Reasoning)
	if piece.ReasoningContent != nil && (*piece.ReasoningContent != "" || reasoning == "") {
		reasoning, d.thought.Field = *piece.ReasoningContent, cmp.Or(d.thought.Field, reasoningContent)
	} else if reasoning != "" {
		d.thought.Field = "reasoning"
	}
	for _, detail := range piece.ReasoningDetails {
		d.addDetail(detail)
	}
	d.reply.Reasoning(reasoning + piece.Content.thinking)
	worthKeeping := reasoning != "" || d.thought.Details != nil || d.thought.Field != "" && len(piece.ToolCalls) > 0
	if d.holder == nil && worthKeeping {
		d.holder = d.reply.Open(llm.ReasoningPart)
	}
	d.reply.Text(piece.Content.text + piece.Refusal)
	d.refused = d.refused || piece.Refusal != ""
	for _, call := range piece.ToolCalls {
		d.calls.add(call)
	}
}

// addDetail joins the streamed pieces of OpenRouter's blocks, since a signature covers a whole one.
func (d *decoder) addDetail(detail wire.Object) {
	if n := len(d.thought.Details); n > 0 && detail != nil && detail["data"] == nil {
		last := d.thought.Details[n-1]
		if field[string](last, "type") == field[string](detail, "type") && field[float64](last, "index") == field[float64](detail, "index") {
			for _, name := range []string{"text", "summary", "signature"} {
				wire.Set(detail, name, field[string](last, name)+field[string](detail, name))
			}
			maps.Copy(last, detail)
			return
		}
	}
	if detail != nil {
		d.thought.Details = append(d.thought.Details, detail)
	}
}

func field[T any](object wire.Object, name string) T {
	value, _ := object[name].(T)
	return value
}
