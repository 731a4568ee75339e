// Package responses speaks OpenAI's Responses API, with no state kept on the server.
package responses

import (
	"encoding/json"
	"strings"

	"aide/pkg/llm"
	"aide/pkg/provider/wire"
)

// Wire is the protocol.
type Wire struct{}

// Path implements wire.Wire.
func (Wire) Path(*wire.Options) string { return "/responses" }

// Body implements wire.Wire.
func (Wire) Body(o *wire.Options, request llm.Request) wire.Object {
	body := wire.Object{"model": o.ModelID, "input": input(request.Messages), "stream": o.Streaming, "store": false}
	wire.Set(body, "instructions", request.System)
	wire.Set(body, "temperature", o.Temperature)
	wire.Set(body, "max_output_tokens", o.MaxTokens)
	wire.Set(body, "reasoning.effort", o.Effort)
	if o.Thinking != nil && o.Thinking.On || o.Thinking == nil && o.Effort != "" && o.Effort != "none" {
		wire.Set(body, "reasoning.summary", "auto")
	}
	if reasons(o.ModelID) && len(request.Tools) > 0 {
		body["include"] = []string{"reasoning.encrypted_content"}
	}
	tools := make([]wire.Object, len(request.Tools))
	for i, tool := range request.Tools {
		// Strict is the default here, and would make every optional argument required.
		tools[i] = wire.Object{"type": "function", "name": tool.Name, "description": tool.Description, "parameters": tool.Parameters, "strict": tool.Strict}
	}
	wire.Set(body, "tools", tools)
	if request.NoCalls && len(tools) > 0 {
		body["tool_choice"] = "none"
	}
	if request.Field != "" {
		wire.Set(body, "text.format", wire.Object{"type": "json_schema", "name": request.Field, "strict": true, "schema": wire.Schema(request.Field)})
	}
	return body
}

// reasons is false for the models that refuse a request for encrypted reasoning.
func reasons(model string) bool {
	return !strings.HasPrefix(model, "gpt-3") && !strings.HasPrefix(model, "gpt-4") && !strings.Contains(model, "chat")
}

func input(history []llm.Message) []any {
	items := make([]any, 0, len(history))
	for _, message := range history {
		if message.Role == llm.User {
			items = append(items, wire.Object{"type": "message", "role": "user", "content": userContent(message)})
			continue
		}
		for i, part := range message.Parts {
			switch part.Kind {
			case llm.TextPart:
				var phase string
				_ = json.Unmarshal(part.Opaque, &phase) // most texts have none
				item := wire.Object{"type": "message", "role": "assistant", "content": part.Text}
				wire.Set(item, "phase", phase)
				items = append(items, item)
			case llm.ReasoningPart:
				// Reasoning is refused without the item that followed it.
				if part.Opaque != nil && i < len(message.Parts)-1 {
					items = append(items, part.Opaque)
				}
			case llm.CallPart:
				items = append(items, wire.Object{"type": "function_call", "call_id": part.Call.ID, "name": part.Call.Name, "arguments": part.Call.Arguments})
			case llm.ResultPart:
				items = append(items, wire.Object{"type": "function_call_output", "call_id": part.Call.ID, "output": part.Text})
			}
		}
	}
	return items
}

func userContent(message llm.Message) []wire.Object {
	content := make([]wire.Object, len(message.Parts))
	for i, part := range message.Parts {
		content[i] = wire.Object{"type": "input_text", "text": part.Text}
		if part.Image != nil {
			content[i] = wire.Object{"type": "input_image", "image_url": part.Image.DataURL(), "detail": "auto"}
		}
	}
	return content
}
