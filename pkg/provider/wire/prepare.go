package wire

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"aide/pkg/llm"
)

const (
	maxNameLength  = 64
	maxIDLength    = 40
	strictIDLength = 9
)

// Prepare returns a copy of the request that any server accepts. Reasoning and opaque data
// of other origins are gone, no message is empty, neighbours differ in role, tool names and
// call ids are portable and unique, arguments are JSON objects, and schemas are objects with properties.
func Prepare(options *Options, request llm.Request) (llm.Request, error) {
	tools := request.Tools
	request.Tools = nil
	for _, tool := range tools {
		schema, err := portableSchema(tool.Parameters)
		if err != nil {
			return request, fmt.Errorf("the schema of tool %s is not a JSON object: %w", tool.Name, err)
		}
		tool.Name, tool.Parameters = portableName(tool.Name), schema
		if !slices.ContainsFunc(request.Tools, func(other llm.Tool) bool { return other.Name == tool.Name }) {
			request.Tools = append(request.Tools, tool)
		}
	}
	history := request.Messages
	request.Messages = make([]llm.Message, 0, len(history))
	ids := callIDs{sentAs: map[string]string{}, taken: map[string]bool{}}
	for _, message := range history {
		message.Parts = portableParts(options, message, ids)
		last := len(request.Messages) - 1
		switch {
		case len(message.Parts) == 0:
		case last >= 0 && request.Messages[last].Role == message.Role:
			request.Messages[last].Parts = append(request.Messages[last].Parts, message.Parts...)
			request.Messages[last].Origin = message.Origin
		default:
			request.Messages = append(request.Messages, message)
		}
	}
	return request, nil
}

// portableParts returns nothing for a message that holds only reasoning.
func portableParts(options *Options, message llm.Message, ids callIDs) []llm.Part {
	own, said := message.Origin == options.Origin, false
	parts := make([]llm.Part, 0, len(message.Parts))
	for _, part := range message.Parts {
		if !own {
			part.Opaque = nil
		}
		blank := part.Kind == llm.TextPart && strings.TrimSpace(part.Text) == ""
		if blank && part.Opaque == nil || part.Kind == llm.ReasoningPart && !own {
			continue
		}
		if call := part.Call; call != nil {
			if part.Kind == llm.CallPart {
				ids.assign(call.ID, own || portableID(call.ID, options.StrictTurns))
			}
			part.Call = llm.NewCall(ids.sentAs[call.ID], portableName(call.Name), portableArguments(call.Arguments))
		}
		said = said || !blank && part.Kind != llm.ReasoningPart
		parts = append(parts, part)
	}
	if !said {
		return nil
	}
	return parts
}

// callIDs gives each call of a history the id under which it and its result are sent.
// One can come twice where a server reused it while its first use did not fit the window.
type callIDs struct {
	sentAs map[string]string
	taken  map[string]bool
}

func (c callIDs) assign(id string, usable bool) {
	sent := id
	for !usable || c.taken[sent] {
		sent, usable = digest(sent), true
	}
	c.sentAs[id], c.taken[sent] = sent, true
}

// Text joins a message's texts. Those of a user were written apart, and stay apart.
func Text(message llm.Message) string {
	var texts []string
	for _, part := range message.Parts {
		if part.Kind == llm.TextPart {
			texts = append(texts, part.Text)
		}
	}
	if message.Role == llm.User {
		return strings.Join(texts, "\n\n")
	}
	return strings.Join(texts, "")
}

func unportable(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '_' && r != '-'
}

func portableID(id string, strict bool) bool {
	if strict && (len(id) != strictIDLength || strings.ContainsAny(id, "_-")) {
		return false
	}
	return id != "" && len(id) <= maxIDLength && !strings.ContainsFunc(id, unportable)
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])[:strictIDLength]
}

// portableName depends on the name alone, so that a cached prefix stays the same.
func portableName(name string) string {
	if name != "" && name[0] >= 'A' && len(name) <= maxNameLength && !strings.ContainsFunc(name, unportable) {
		return name
	}
	stem := "_" + strings.Join(strings.FieldsFunc(name, unportable), "_")
	return stem[:min(len(stem), maxNameLength-strictIDLength-1)] + "_" + digest(name)
}

func portableArguments(arguments string) string {
	if strings.HasPrefix(strings.TrimSpace(arguments), "{") && json.Valid([]byte(arguments)) {
		return arguments
	}
	return "{}"
}

func portableSchema(parameters any) (map[string]json.RawMessage, error) {
	encoded, err := json.Marshal(parameters)
	if err != nil {
		return nil, err
	}
	var given map[string]json.RawMessage
	if err := json.Unmarshal(encoded, &given); err != nil {
		return nil, err
	}
	maps.DeleteFunc(given, func(name string, value json.RawMessage) bool {
		return name == "$schema" || !Present(value)
	})
	schema := map[string]json.RawMessage{"type": []byte(`"object"`), "properties": []byte(`{}`)}
	maps.Copy(schema, given)
	return schema, nil
}
