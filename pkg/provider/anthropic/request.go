// Package anthropic speaks Anthropic's Messages API.
package anthropic

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"aide/pkg/llm"
	"aide/pkg/provider/wire"
)

// The API requires a limit. A model's own maximum would crowd the prompt out of its window.
const (
	usualLimit   = 32000
	unknownLimit = 8192
	usualBudget  = 4096
)

// Wire is the protocol.
type Wire struct{}

// seal is the opaque data of a reasoning part. Data is a redacted block's.
type seal struct {
	Signature string `json:"signature,omitempty"`
	Data      string `json:"data,omitempty"`
}

type turn struct {
	Role    string        `json:"role"`
	Content []wire.Object `json:"content"`
}

// Path implements wire.Wire.
func (Wire) Path(*wire.Options) string { return "/messages" }

// Body implements wire.Wire.
func (Wire) Body(o *wire.Options, request llm.Request) wire.Object {
	turns := turnsOf(request.Messages)
	body := wire.Object{"model": o.ModelID, "messages": turns, "stream": o.Streaming}
	tools := make([]wire.Object, len(request.Tools))
	for i, tool := range request.Tools {
		tools[i] = wire.Object{"name": tool.Name, "description": tool.Description, "input_schema": tool.Parameters}
	}
	wire.Set(body, "tools", tools)
	if request.NoCalls && len(tools) > 0 {
		wire.Set(body, "tool_choice.type", "none")
	}
	prefix := tools
	if strings.TrimSpace(request.System) != "" {
		prefix = []wire.Object{{"type": "text", "text": request.System}}
		body["system"] = prefix
	}
	cacheUpTo(prefix)
	// The last request ended at the user's turn before this one. A lone question is seldom followed up, and a write costs extra.
	for i := len(turns) - 1; i >= max(len(turns)-3, 0) && (len(turns) > 1 || len(tools) > 0); i -= 2 {
		cacheUpTo(turns[i].Content)
	}
	budget := think(body, o, request.Messages)
	body["max_tokens"] = cmp.Or(o.MaxTokens, max(min(cmp.Or(o.MaxOutput, unknownLimit), usualLimit), budget+usualBudget))
	wire.Set(body, "temperature", o.Temperature)
	wire.Set(body, "output_config.effort", o.Effort)
	if request.Field != "" {
		wire.Set(body, "output_config.format", wire.Object{"type": "json_schema", "schema": wire.Schema(request.Field)})
	}
	return body
}

func cacheUpTo(blocks []wire.Object) {
	if len(blocks) > 0 {
		wire.Set(blocks[len(blocks)-1], "cache_control.type", "ephemeral")
	}
}

// think sets the thinking mode, and returns its budget if it has one.
func think(body wire.Object, o *wire.Options, history []llm.Message) int {
	switch {
	case o.Thinking == nil:
	case !o.Thinking.On:
		wire.Set(body, "thinking.type", "disabled")
	case o.Thinking.Budget == 0 && adaptive(o.ModelID):
		body["thinking"] = wire.Object{"type": "adaptive", "display": "summarized"}
	case !beganWithoutThought(history):
		budget := cmp.Or(o.Thinking.Budget, min(usualBudget, cmp.Or(o.MaxTokens/2, usualBudget)))
		body["thinking"] = wire.Object{"type": "enabled", "budget_tokens": budget}
		return budget
	}
	return 0
}

// adaptive reports whether a model sets its own budget, as Claude does from 4.6 on.
func adaptive(model string) bool {
	older := []string{"claude-3", "-4-0", "-4-1", "-4-2025", "-4-5"}
	return strings.Contains(model, "claude") && !slices.ContainsFunc(older, func(mark string) bool { return strings.Contains(model, mark) })
}

// beganWithoutThought reports whether tool rounds are under way with no signed thinking, which a budget would require.
func beganWithoutThought(history []llm.Message) bool {
	underWay := false
	for i, message := range slices.Backward(history) {
		if message.Role == llm.User && (i == 0 || history[i-1].Role != llm.ToolRole) {
			break
		}
		if slices.ContainsFunc(message.Parts, func(part llm.Part) bool { return part.Opaque != nil }) {
			return false
		}
		underWay = true
	}
	return underWay
}

func turnsOf(history []llm.Message) []turn {
	turns := make([]turn, 0, len(history))
	for _, message := range history {
		role := "user"
		if message.Role == llm.Assistant {
			role = "assistant"
		}
		if len(turns) == 0 || turns[len(turns)-1].Role != role {
			turns = append(turns, turn{Role: role})
		}
		last := &turns[len(turns)-1]
		for _, part := range message.Parts {
			if block := blockOf(part); block != nil {
				last.Content = append(last.Content, block)
			}
		}
	}
	return turns
}

func blockOf(part llm.Part) wire.Object {
	switch part.Kind {
	case llm.ImagePart:
		return wire.Object{"type": "image", "source": wire.Object{"type": "base64", "media_type": part.Image.MIME, "data": part.Image.Data}}
	case llm.CallPart:
		return wire.Object{"type": "tool_use", "id": part.Call.ID, "name": part.Call.Name, "input": json.RawMessage(part.Call.Arguments)}
	case llm.ResultPart:
		block := wire.Object{"type": "tool_result", "tool_use_id": part.Call.ID}
		wire.Set(block, "content", part.Text)
		wire.Set(block, "is_error", part.Failed)
		return block
	case llm.ReasoningPart:
		var kept seal
		if json.Unmarshal(part.Opaque, &kept) != nil {
			return nil
		} else if kept.Data != "" {
			return wire.Object{"type": "redacted_thinking", "data": kept.Data}
		}
		return wire.Object{"type": "thinking", "thinking": part.Text, "signature": kept.Signature}
	}
	return wire.Object{"type": "text", "text": part.Text}
}
