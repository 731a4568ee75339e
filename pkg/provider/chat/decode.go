package chat

import (
	"cmp"
	"encoding/json"
	"maps"
	"strings"

	"aide/pkg/llm"
	"aide/pkg/provider/wire"
)

type chunk struct {
	Error   json.RawMessage
	Object  string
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

type fragment struct {
	Index    *int
	ID       wire.Loose
	Extra    json.RawMessage `json:"extra_content"`
	Function struct {
		Name      string
		Arguments wire.Loose
	}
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
	byIndex map[int]*wire.Draft
	byID    map[string]*wire.Draft
	last    *wire.Draft
	thought thought
	holder  *wire.Draft // the reasoning part that keeps thought
	refused bool
}

// Decoder implements wire.Wire.
func (Wire) Decoder(reply *wire.Builder) func([]byte) error {
	return (&decoder{reply: reply, byIndex: map[int]*wire.Draft{}, byID: map[string]*wire.Draft{}}).decode
}

func (d *decoder) decode(event []byte) error {
	if string(event) == wire.Done {
		if !d.reply.Started() && !d.reply.Ended() {
			return wire.ErrCut
		}
		d.end("")
		d.reply.Close()
		return nil
	}
	var c chunk
	if err := json.Unmarshal(event, &c); err != nil {
		return err
	}
	d.count(cmp.Or(c.Usage, c.Groq.Usage))
	if wire.Present(c.Error) || c.Object == "error" {
		return wire.ParseFailure(0, event)
	}
	if len(c.Choices) == 0 {
		return nil
	}
	choice := &c.Choices[0]
	d.count(choice.Usage)
	if piece := cmp.Or(choice.Delta, choice.Message); piece != nil {
		d.apply(piece)
	}
	switch reason := strings.ToLower(choice.FinishReason); {
	case wire.Present(choice.Error):
		return wire.ParseFailure(0, choice.Error)
	case strings.Contains(reason, "error"), reason == "insufficient_system_resource", reason == "abort":
		return &wire.Failure{Message: "the reply ended with " + reason}
	case reason != "" && reason != "null" || choice.Delta == nil && choice.Message != nil:
		d.end(reason)
	}
	return nil
}

func (d *decoder) end(reason string) {
	if d.holder != nil {
		d.reply.Keep(d.holder, d.thought)
	}
	switch {
	case d.refused, reason == "content_filter", reason == "sensitive", reason == "refusal":
		d.reply.End(llm.Refused)
	case strings.Contains(reason, "length"), reason == "max_tokens", reason == "model_context_window_exceeded":
		d.reply.End(llm.CutOff)
	default:
		d.reply.End(llm.Finished)
	}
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
		d.addCall(call)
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

// addCall trusts neither index nor id alone: servers omit, repeat and reuse both.
func (d *decoder) addCall(f fragment) {
	id, name, arguments := string(f.ID), f.Function.Name, string(f.Function.Arguments)
	call := cmp.Or(d.byID[id], d.last)
	if f.Index != nil {
		call = d.byIndex[*f.Index]
		if name == "" {
			call = cmp.Or(d.byID[id], call, d.last)
		}
	}
	if call != nil && id != "" && id == call.ID && arguments == call.Written() && json.Valid([]byte(arguments)) {
		arguments = "" // the whole call was sent once more
	}
	if call == nil || opensAnother(call, id, name, arguments) {
		call = d.reply.Call(id, name, "")
	}
	call.ID, call.Name = cmp.Or(call.ID, id), cmp.Or(call.Name, name)
	d.reply.Arguments(call, arguments)
	if wire.Present(f.Extra) {
		d.reply.Keep(call, f.Extra)
	}
	if d.last = call; f.Index != nil {
		d.byIndex[*f.Index] = call
	}
	if id != "" {
		d.byID[id] = call
	}
}

func opensAnother(call *wire.Draft, id, name, arguments string) bool {
	newID := id != "" && call.ID != "" && id != call.ID
	switch {
	case name == "":
		return newID && json.Valid([]byte(call.Written())) && arguments == ""
	case newID, call.Name != "" && name != call.Name:
		return true
	}
	// Some servers repeat the name on each fragment; then only whole arguments end a call.
	return (arguments != "" || call.ID == "") && json.Valid([]byte(call.Written()))
}
