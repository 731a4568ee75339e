// Package chat speaks OpenAI's Chat Completions, and the dialects of those who copy it.
package chat

import (
	"cmp"
	"encoding/json"
	"strings"

	"aide/pkg/llm"
	"aide/pkg/provider/wire"
)

// Wire is the protocol.
type Wire struct{}

// thought is the opaque data of a reasoning part: the form in which it came, and must go back.
type thought struct {
	Field   string        `json:"field,omitempty"`
	Details []wire.Object `json:"details,omitempty"`
}

const reasoningContent = "reasoning_content"

// Path implements wire.Wire.
func (Wire) Path(*wire.Options) string { return "/chat/completions" }

// Body implements wire.Wire.
func (Wire) Body(o *wire.Options, request llm.Request) wire.Object {
	body := wire.Object{"model": o.ModelID, "messages": messages(o, request), "stream": o.Streaming}
	wire.Set(body, "stream_options.include_usage", o.Streaming && !o.NoStreamOptions)
	wire.Set(body, "temperature", o.Temperature)
	wire.Set(body, cmp.Or(o.LimitField, "max_tokens"), o.MaxTokens)
	if o.Reasoning != nil {
		wire.Merge(body, o.Reasoning(o.Thinking, o.Effort))
	} else {
		wire.Set(body, "reasoning_effort", o.Effort)
	}
	if len(o.ChatTemplateKwargs) > 0 {
		wire.Merge(body, wire.Object{"chat_template_kwargs": o.ChatTemplateKwargs})
	}
	wire.Set(body, "tools", Tools(request.Tools))
	if request.NoCalls && len(request.Tools) > 0 {
		body["tool_choice"] = "none"
	}
	if request.Field != "" {
		body["response_format"] = wire.Object{"type": "json_schema", "json_schema": wire.Object{
			"name": request.Field, "strict": true, "schema": wire.Schema(request.Field),
		}}
	}
	if o.CachedModels != "" && strings.HasPrefix(o.ModelID, o.CachedModels) {
		wire.Set(body, "cache_control.type", "ephemeral")
	}
	return body
}

// Tools lists tools in this protocol's form, which Ollama's shares.
func Tools(tools []llm.Tool) []wire.Object {
	listed := make([]wire.Object, len(tools))
	for i, tool := range tools {
		listed[i] = wire.Object{"type": "function", "function": tool}
	}
	return listed
}

func messages(o *wire.Options, request llm.Request) []wire.Object {
	list := make([]wire.Object, 0, len(request.Messages)+1)
	if request.System != "" {
		list = append(list, wire.Object{"role": "system", "content": request.System})
	}
	needsReasoning := o.NeedsReasoning
	for i, message := range request.Messages {
		switch message.Role {
		case llm.Assistant:
			turn := assistant(message, len(request.Tools) > 0)
			if turn[reasoningContent] != nil {
				needsReasoning = true
			} else if needsReasoning && (len(request.Tools) > 0 || turn["tool_calls"] != nil) {
				turn[reasoningContent] = ""
			}
			list = append(list, turn)
		case llm.ToolRole:
			for _, part := range message.Parts {
				list = append(list, wire.Object{"role": "tool", "tool_call_id": part.Call.ID, "content": part.Text})
			}
		default:
			if o.StrictTurns && i > 0 && request.Messages[i-1].Role == llm.ToolRole {
				list = append(list, wire.Object{"role": "assistant", "content": "Noted."})
			}
			list = append(list, wire.Object{"role": "user", "content": userContent(message)})
		}
	}
	return list
}

func userContent(message llm.Message) any {
	text := wire.Text(message)
	var parts []wire.Object
	for _, part := range message.Parts {
		if part.Image != nil {
			parts = append(parts, wire.Object{"type": "image_url", "image_url": wire.Object{"url": part.Image.DataURL()}})
		}
	}
	switch {
	case parts == nil:
		return text
	case text == "":
		return parts
	}
	return append([]wire.Object{{"type": "text", "text": text}}, parts...)
}

// assistant sends reasoning back only where tools are in play; elsewhere servers discard it.
func assistant(message llm.Message, withTools bool) wire.Object {
	turn := wire.Object{"role": "assistant"}
	var calls []wire.Object
	var kept thought
	var reasoning string
	for _, part := range message.Parts {
		switch part.Kind {
		case llm.CallPart:
			call := wire.Object{"id": part.Call.ID, "type": "function", "function": part.Call.FunctionCall}
			wire.Set(call, "extra_content", part.Opaque)
			calls = append(calls, call)
		case llm.ReasoningPart:
			reasoning += part.Text
			_ = json.Unmarshal(part.Opaque, &kept) // reasoning from <think> tags has none
		}
	}
	wire.Set(turn, "content", wire.Text(message))
	wire.Set(turn, "tool_calls", calls)
	switch {
	case !withTools && calls == nil:
	case kept.Details != nil:
		turn["reasoning_details"] = kept.Details
	case kept.Field != "":
		turn[kept.Field] = reasoning
	}
	return turn
}
