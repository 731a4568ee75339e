package llm

import "context"

// Model streams one reply.
type Model interface {
	// Stream calls emit, which must not block, from the calling goroutine. On an error,
	// a cancel included, the Reply still holds what arrived. A nil error means that
	// the server itself marked the reply as ended.
	Stream(ctx context.Context, request Request, emit func(Event)) (Reply, error)
	// Info may ask the server on its first call.
	Info(ctx context.Context) Info
}

// Request is everything that a model sees.
type Request struct {
	System   string
	Messages []Message
	Tools    []Tool
	// NoCalls forbids calls while the tools stay listed, which keeps the cached prefix.
	NoCalls bool
	// Field names the JSON field that holds the answer where decoding is constrained.
	// Events and the reply carry the decoded text either way.
	Field string
	// Background work yields a one-slot server to the user's own requests.
	Background bool
}

// Reply is a model's answer to a Request.
type Reply struct {
	Message Message
	Stop    Stop
	Usage   Usage
}

// Stop is why a reply ended. Whether it calls tools shows in its parts alone.
type Stop string

// The reasons for which a reply ends.
const (
	Finished Stop = "finished"
	CutOff   Stop = "cut_off"
	Refused  Stop = "refused"
)

// Event is a piece of a reply under way.
type Event struct {
	Kind EventKind
	Text string
}

// EventKind tells what an Event's text is.
type EventKind int

// The kinds of event.
const (
	TextDelta EventKind = iota
	ReasoningDelta
	// Waiting replaces the state shown, as in "rate limited, retry in 3 s". Empty text clears it.
	Waiting
)

// Info describes a model as it is configured.
type Info struct {
	Provider string // the alias
	Model    string
	Window   int    // in tokens; 0 when unknown
	Price    *Price // nil when unknown; zero for local and subscription use
	NoImages bool   // set only when the model is known to take none
}

// Origin names the provider and model together.
func (i Info) Origin() string { return i.Provider + "/" + i.Model }
