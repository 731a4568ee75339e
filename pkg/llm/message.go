// Package llm is the vocabulary shared by everything that talks to a model.
// It builds on langchaingo's, and is the only package that imports it for that.
package llm

import (
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/tmc/langchaingo/llms"
)

// Role says who wrote a message.
type Role = llms.ChatMessageType

// The roles of a conversation. The system prompt is a field of Request.
const (
	User      = llms.ChatMessageTypeHuman
	Assistant = llms.ChatMessageTypeAI
	ToolRole  = llms.ChatMessageTypeTool
)

// Tool describes a function that a model may call. Parameters is a JSON schema.
type Tool = llms.FunctionDefinition

// Message is stored as JSON, so its field names are part of the database format.
// A ToolRole message holds the results of all calls of the message before it.
type Message struct {
	Role  Role   `json:"role"`
	Parts []Part `json:"parts"`
	// Origin is the Info.Origin of the model that wrote it. Opaque data goes back only there.
	Origin string `json:"origin,omitempty"`
}

// PartKind tells which fields of a Part are set.
type PartKind string

// The kinds of part.
const (
	TextPart      PartKind = "text"
	ReasoningPart PartKind = "reasoning"
	CallPart      PartKind = "call"
	ResultPart    PartKind = "result"
	ImagePart     PartKind = "image"
)

// Part is one piece of a message, in the order in which it was written.
type Part struct {
	Kind PartKind `json:"kind"`
	// Text is the text, the readable reasoning, or a tool's result.
	Text string `json:"text,omitempty"`
	// Call is the call made, or, without its arguments, the call answered.
	Call   *Call  `json:"call,omitempty"`
	Failed bool   `json:"failed,omitempty"`
	Image  *Image `json:"image,omitempty"`
	// Opaque is what a wire needs to send this part back, such as a signature.
	Opaque json.RawMessage `json:"opaque,omitempty"`
}

// Call is a model's request to run a tool. ID is never empty, and unique in its conversation.
type Call struct {
	ID string `json:"id"`
	llms.FunctionCall
}

// NewCall builds a call. Arguments is JSON text as the model wrote it.
func NewCall(id, name, arguments string) *Call {
	return &Call{ID: id, FunctionCall: llms.FunctionCall{Name: name, Arguments: arguments}}
}

// Image is a picture in a user's message.
type Image struct {
	MIME string `json:"mime"`
	Data []byte `json:"data"`
}

// DataURL gives the picture in the form that OpenAI's APIs take.
func (i *Image) DataURL() string {
	return "data:" + i.MIME + ";base64," + base64.StdEncoding.EncodeToString(i.Data)
}

// Say builds a message of plain text.
func Say(role Role, text string) Message {
	return Message{Role: role, Parts: []Part{{Kind: TextPart, Text: text}}}
}

// Result builds the part that answers a call.
func Result(call *Call, text string, failed bool) Part {
	return Part{Kind: ResultPart, Call: NewCall(call.ID, call.Name, ""), Text: text, Failed: failed}
}

// Text joins the text parts, leaving out reasoning.
func (m Message) Text() string {
	var joined strings.Builder
	for _, part := range m.Parts {
		if part.Kind == TextPart {
			joined.WriteString(part.Text)
		}
	}
	return joined.String()
}

// Calls lists the tool calls that the message makes.
func (m Message) Calls() []*Call {
	var calls []*Call
	for _, part := range m.Parts {
		if part.Kind == CallPart {
			calls = append(calls, part.Call)
		}
	}
	return calls
}
