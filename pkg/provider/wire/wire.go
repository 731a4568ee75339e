// Package wire holds what the protocols share: their interface, the shaping of a
// history, the framing of a response and the assembly of a reply. It does no networking.
package wire

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"

	"aide/pkg/config"
	"aide/pkg/llm"
)

// Wire is one protocol.
type Wire interface {
	// Path is the endpoint, below the versioned base URL.
	Path(options *Options) string
	// Body takes a request that has been through Prepare.
	Body(options *Options, request llm.Request) Object
	// Decoder returns a reader of one reply's events. An unstreamed reply is a single event.
	Decoder(reply *Builder) func(event []byte) error
}

// Options are the user's settings for one model, with what is known of it and of its vendor.
type Options struct {
	config.Provider
	Dialect
	ModelID   string
	Origin    string
	Streaming bool
	Window    int // in tokens; 0 when unknown
	MaxOutput int // the catalogue's longest reply; 0 when unknown
}

// Dialect is how a vendor departs from plain Chat Completions.
type Dialect struct {
	// LimitField names the reply's limit where that is not max_tokens.
	LimitField string
	// Reasoning gives the fields for `thinking` and `effort` where reasoning_effort alone will not do.
	Reasoning func(thinking *config.Thinking, effort string) Object
	// NeedsReasoning means that where tools are in play each turn must carry reasoning_content, even if empty.
	NeedsReasoning bool
	// NoStreamOptions means that usage comes unasked.
	NoStreamOptions bool
	// StrictTurns means call ids of nine letters or digits, and no user message right after a result.
	StrictTurns bool
	// CachedModels is the prefix of the models that cache a prompt only when asked to.
	CachedModels string
}

// Object is a JSON object.
type Object = map[string]any

// Set adds a field unless its value is zero or empty. A dotted path makes the objects on its way.
func Set(object Object, path string, value any) {
	v := reflect.ValueOf(value)
	if !v.IsValid() || v.IsZero() || (v.Kind() == reflect.Map || v.Kind() == reflect.Slice) && v.Len() == 0 {
		return
	}
	name, rest, nested := strings.Cut(path, ".")
	if !nested {
		object[name] = value
		return
	}
	inner, ok := object[name].(Object)
	if !ok {
		inner = Object{}
		object[name] = inner
	}
	Set(inner, rest, value)
}

// Merge lays extra over object, field by field. It shares no object with extra.
func Merge(object, extra Object) {
	for name, value := range extra {
		if fields, ok := value.(Object); ok {
			inner, ok := object[name].(Object)
			if !ok {
				inner = Object{}
			}
			Merge(inner, fields)
			value = inner
		}
		object[name] = value
	}
}

func remove(object Object, path string) {
	if name, rest, nested := strings.Cut(path, "."); !nested {
		delete(object, name)
	} else if inner, ok := object[name].(Object); ok {
		remove(inner, rest)
	}
}

// Encode builds the bytes of a prepared request, with the user's additions and removals.
func Encode(wire Wire, options *Options, request llm.Request) ([]byte, error) {
	body := wire.Body(options, request)
	Merge(body, options.ExtraBody)
	for _, path := range options.Omit {
		remove(body, path)
	}
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(body)
	return encoded.Bytes(), err
}

// Schema constrains a reply to an object with one string field.
func Schema(field string) Object {
	return Object{
		"type": "object", "properties": Object{field: Object{"type": "string"}},
		"required": []string{field}, "additionalProperties": false,
	}
}

// Present reports whether a field was there, and neither null nor empty.
func Present(field json.RawMessage) bool {
	return string(field) != "null" && len(bytes.Trim(field, `{}[]"`+whitespace)) > 0
}

// Loose is a field that some servers send as a string and others as bare JSON.
type Loose string

// UnmarshalJSON keeps a string's value, or any other JSON as text.
func (l *Loose) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || data[0] == 'n' {
		return json.Unmarshal(data, (*string)(l))
	}
	*l = Loose(data)
	return nil
}
