// Package turn is the interface between the pipeline and whatever runs a turn: our tool loop, or an external agent.
package turn

import (
	"context"
	"errors"

	"aide/pkg/llm"
	"aide/pkg/session"
	"aide/pkg/tool"
)

// Runner runs whole turns.
type Runner interface {
	// Run answers the conversation's last message. Each message that it makes, a broken
	// one too, is emitted as Added. A nil error means that the last reply is whole.
	Run(ctx context.Context, t *Turn) error
	Info(ctx context.Context) llm.Info
}

// Turn is one request of the user's, with all its tool rounds.
type Turn struct {
	// Conversation has the history, the system prompt and the runner's resume token.
	Conversation *session.Conversation
	// Env has the gate and the change set.
	Env *tool.Env
	// Field is as in llm.Request.
	Field string
	// Steer adds to the conversation whatever the user has said meanwhile, and reports whether there was any.
	Steer func(context.Context) bool
	// Background is as in llm.Request.
	Background bool
	// Clear comes before each call of a model, with its estimated tokens. An error forbids the call.
	Clear func(ctx context.Context, request llm.Request, tokens int) error
	// Compact summarizes all but about that many of the newest tokens. It is nil where summaries are off.
	Compact func(ctx context.Context, keep int) error
	// Restore gives the user's last message the attachments and notes that the history has lost with its older ones.
	Restore func(history []llm.Message) []llm.Message
	// Emit never waits, and is safe for concurrent use.
	Emit func(Event)
}

// ErrBudget is behind each error of a call that a budget stopped.
var ErrBudget = errors.New("stopped by the budget")

// Why a reply that arrived without a fault is still not whole.
var (
	ErrCutOff  = errors.New("the reply was cut off at the model's output limit; ask for less at once")
	ErrRefused = errors.New("the model refused to answer")
)

// Broken is the mark of a reply that ended with this error, as session.Entry keeps it. It is empty for a whole one.
func Broken(err error) string {
	switch {
	case err == nil:
		return ""
	case errors.Is(err, context.Canceled):
		return "stopped"
	case errors.Is(err, ErrCutOff):
		return "cut off"
	}
	return "failed"
}

// Event is something that happened in a turn.
type Event interface{ event() }

// The events that a runner emits.
type (
	// Text is more of a reply.
	Text string
	// Reasoning is more of a model's thoughts.
	Reasoning string
	// State replaces the state that is shown; empty text clears it.
	State string
	// Notice is something that the user should know, and the model need not.
	Notice string
	// Working says that a tool is under way, with the tail of its output so far.
	Working struct{ Title, Output string }
	// Used comes once for each call of a model, before the reply that it wrote.
	Used struct {
		llm.Usage
		Estimated bool
		Err       error
		// Cost is in USD, and is filled in by the pipeline.
		Cost float64
	}
	// Added is a message for the conversation. It is part of the history once Emit returns.
	Added struct{ session.Entry }
)

// Began is the pipeline's own first event: the target is found and the runner chosen.
type Began struct{ Model llm.Info }

func (Text) event()      {}
func (Reasoning) event() {}
func (State) event()     {}
func (Notice) event()    {}
func (Working) event()   {}
func (Used) event()      {}
func (Added) event()     {}
func (Began) event()     {}
