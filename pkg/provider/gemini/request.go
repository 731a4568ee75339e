// Package gemini speaks Google's Gemini API.
package gemini

import (
	"encoding/json"
	"strings"

	"aide/pkg/llm"
	"aide/pkg/provider/wire"
)

// foreignSignature is the value that Google documents for a call that no Gemini model made.
const foreignSignature = "skip_thought_signature_validator"

// Wire is the protocol.
type Wire struct{}

// Path implements wire.Wire.
func (Wire) Path(o *wire.Options) string {
	model := "/models/" + strings.TrimPrefix(o.ModelID, "models/")
	if o.Streaming {
		return model + ":streamGenerateContent?alt=sse"
	}
	return model + ":generateContent"
}

// Body implements wire.Wire.
func (Wire) Body(o *wire.Options, request llm.Request) wire.Object {
	contents := make([]wire.Object, len(request.Messages))
	for i, message := range request.Messages {
		contents[i] = content(message, !strings.Contains(o.ModelID, "gemini-2"))
	}
	body := wire.Object{"contents": contents}
	if request.System != "" {
		wire.Set(body, "systemInstruction.parts", []wire.Object{{"text": request.System}})
	}
	if len(request.Tools) > 0 {
		functions := make([]wire.Object, len(request.Tools))
		for i, tool := range request.Tools {
			functions[i] = wire.Object{"name": tool.Name, "description": tool.Description, "parametersJsonSchema": tool.Parameters}
		}
		body["tools"] = []wire.Object{{"functionDeclarations": functions}}
		if request.NoCalls {
			wire.Set(body, "toolConfig.functionCallingConfig.mode", "NONE")
		}
	}
	generation := wire.Object{}
	wire.Set(generation, "temperature", o.Temperature)
	wire.Set(generation, "maxOutputTokens", o.MaxTokens)
	wire.Set(generation, "thinkingConfig", thinking(o))
	if request.Field != "" {
		generation["responseMimeType"], generation["responseJsonSchema"] = "application/json", wire.Schema(request.Field)
	}
	wire.Set(body, "generationConfig", generation)
	return body
}

// thinking never sends a budget together with a level, as that is refused.
func thinking(o *wire.Options) wire.Object {
	switch {
	case o.Thinking != nil && (!o.Thinking.On || o.Thinking.Budget > 0):
		return wire.Object{"includeThoughts": o.Thinking.On, "thinkingBudget": o.Thinking.Budget}
	case o.Effort != "":
		return wire.Object{"includeThoughts": true, "thinkingLevel": strings.ToUpper(o.Effort)}
	case o.Thinking != nil:
		return wire.Object{"includeThoughts": true}
	}
	return nil
}

// content gives each signature back on the part that carried it. From Gemini 3 on, a message's first call must have one.
func content(message llm.Message, needsSignature bool) wire.Object {
	parts := make([]wire.Object, 0, len(message.Parts))
	for _, part := range message.Parts {
		sent := wire.Object{"text": part.Text}
		switch part.Kind {
		case llm.ReasoningPart:
			if part.Opaque == nil {
				continue
			}
			sent["thought"] = true
		case llm.ImagePart:
			sent = wire.Object{"inlineData": wire.Object{"mimeType": part.Image.MIME, "data": part.Image.Data}}
		case llm.CallPart:
			sent = wire.Object{"functionCall": wire.Object{"id": part.Call.ID, "name": part.Call.Name, "args": json.RawMessage(part.Call.Arguments)}}
			if needsSignature {
				sent["thoughtSignature"], needsSignature = foreignSignature, false
			}
		case llm.ResultPart:
			field := "result"
			if part.Failed {
				field = "error"
			}
			sent = wire.Object{"functionResponse": wire.Object{"id": part.Call.ID, "name": part.Call.Name, "response": wire.Object{field: part.Text}}}
		}
		wire.Set(sent, "thoughtSignature", part.Opaque)
		parts = append(parts, sent)
	}
	if message.Role == llm.Assistant {
		return wire.Object{"role": "model", "parts": parts}
	}
	return wire.Object{"role": "user", "parts": parts}
}
