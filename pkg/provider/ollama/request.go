// Package ollama speaks Ollama's native chat API, the only one of its APIs that lets a request set the window.
package ollama

import (
	"cmp"
	"encoding/json"

	"aide/pkg/llm"
	"aide/pkg/provider/chat"
	"aide/pkg/provider/wire"
)

// DefaultWindow is the most that is asked for unless the user or the Modelfile says more: a window costs memory.
const DefaultWindow = 32768

// Wire is the protocol.
type Wire struct{}

// Path implements wire.Wire.
func (Wire) Path(*wire.Options) string { return "/chat" }

// Body implements wire.Wire. Without truncate and shift, Ollama would silently drop what does not fit.
func (Wire) Body(o *wire.Options, request llm.Request) wire.Object {
	body := wire.Object{"model": o.ModelID, "messages": messages(request), "stream": o.Streaming, "truncate": false, "shift": false}
	wire.Set(body, "options.num_ctx", cmp.Or(o.Window, DefaultWindow))
	wire.Set(body, "options.temperature", o.Temperature)
	wire.Set(body, "options.num_predict", o.MaxTokens)
	if o.Thinking != nil {
		body["think"] = o.Thinking.On
	}
	wire.Set(body, "think", o.Effort)
	if !request.NoCalls { // there is no other way to forbid them
		wire.Set(body, "tools", chat.Tools(request.Tools))
	}
	if request.Field != "" {
		body["format"] = wire.Schema(request.Field)
	}
	return body
}

func messages(request llm.Request) []wire.Object {
	list := make([]wire.Object, 0, len(request.Messages)+1)
	if request.System != "" {
		list = append(list, wire.Object{"role": "system", "content": request.System})
	}
	for _, message := range request.Messages {
		var images [][]byte
		var calls []wire.Object
		var thinking string
		for _, part := range message.Parts {
			switch part.Kind {
			case llm.ImagePart:
				images = append(images, part.Image.Data)
			case llm.ReasoningPart:
				thinking += part.Text
			case llm.CallPart:
				calls = append(calls, wire.Object{"id": part.Call.ID, "function": wire.Object{
					"name": part.Call.Name, "arguments": json.RawMessage(part.Call.Arguments),
				}})
			case llm.ResultPart:
				list = append(list, wire.Object{"role": "tool", "content": part.Text, "tool_name": part.Call.Name, "tool_call_id": part.Call.ID})
			}
		}
		turn := wire.Object{"role": "user", "content": wire.Text(message)}
		wire.Set(turn, "images", images)
		if message.Role == llm.Assistant {
			turn["role"] = "assistant"
		}
		if calls != nil {
			turn["tool_calls"] = calls
			wire.Set(turn, "thinking", thinking)
		}
		if message.Role != llm.ToolRole {
			list = append(list, turn)
		}
	}
	return list
}
