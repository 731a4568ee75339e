// Package agent runs a turn as a loop of replies and tool calls.
package agent

import (
	"context"
	"errors"
	"fmt"

	"aide/pkg/llm"
	"aide/pkg/prompt"
	"aide/pkg/session"
	"aide/pkg/tool"
	"aide/pkg/turn"
)

// Loop is the runner for a model that aide talks to itself.
type Loop struct {
	llm.Model
	// Redact hides the providers' keys in what a command prints.
	Redact func(string) string
}

// Run implements turn.Runner.
func (l Loop) Run(ctx context.Context, t *turn.Turn) error {
	r := &rounds{Turn: t, redact: l.Redact, model: l.Info(ctx), tools: tool.Offered(t.Env), repeats: map[string]int{}, asText: t.Env.Config.Tools.Calls == "text"}
	if t.Env.Planned {
		t.Env.Gate.RequirePlan()
	}
	for {
		reply, err := l.next(ctx, r)
		if !r.asText && len(r.tools) > 0 && takesNoTools(err) {
			r.asText = true
			continue
		}
		calls := reply.Calls()
		if err == nil && r.over != "" {
			t.Emit(turn.Notice("Stopped early: " + r.over + "."))
		}
		if err != nil || len(r.tools) == 0 || r.over != "" || len(calls) == 0 {
			return err
		}
		if err := r.run(ctx, calls); err != nil {
			return err
		}
		if t.Steer(ctx) {
			clear(r.repeats)
		}
	}
}

func (r *rounds) request(history []llm.Message, asText bool) llm.Request {
	if r.Env.Config.Economy.Rereads {
		history = prompt.Rereads(history)
	}
	request := llm.Request{System: r.Conversation.State().System, Field: r.Field, Messages: r.Restore(history), NoCalls: r.over != "", Background: r.Background}
	for _, offered := range r.tools {
		request.Tools = append(request.Tools, offered.Tool)
	}
	if asText {
		return spellOut(request)
	}
	return request
}

// next gets one reply. When the server finds the request too long, it is made smaller and sent once more.
func (l Loop) next(ctx context.Context, r *rounds) (llm.Message, error) {
	request, err := r.fit(ctx, r.room())
	if err != nil {
		return llm.Message{}, err
	}
	reply, err := l.reply(ctx, r, request)
	if !llm.Is(err, llm.TooLong) || len(reply.Parts) > 0 {
		return reply, err
	}
	fixed := prompt.Size(llm.Request{System: request.System, Tools: request.Tools})
	smaller, failure := r.fit(ctx, (fixed+prompt.Size(request))/2)
	if failure != nil {
		return reply, failure
	}
	if prompt.Size(smaller) >= prompt.Size(request) {
		return reply, err
	}
	return l.reply(ctx, r, smaller)
}

// reply makes one call of the model, and records it however it ends.
func (l Loop) reply(ctx context.Context, r *rounds, request llm.Request) (llm.Message, error) {
	estimate := prompt.Size(request)
	if err := r.Clear(ctx, request, r.corrected(estimate)); err != nil {
		return llm.Message{}, err
	}
	reply, err := l.Stream(ctx, request, func(event llm.Event) {
		switch event.Kind {
		case llm.TextDelta:
			r.Emit(turn.Text(event.Text))
		case llm.ReasoningDelta:
			r.Emit(turn.Reasoning(event.Text))
		case llm.Waiting:
			r.Emit(turn.State(event.Text))
		}
	})
	r.Emit(used(estimate, reply, err))
	r.learn(estimate, reply.Usage.Input)
	if err == nil {
		err = map[llm.Stop]error{llm.CutOff: fmt.Errorf("%w, or raise max_tokens", turn.ErrCutOff), llm.Refused: turn.ErrRefused}[reply.Stop]
	}
	if err == nil {
		liftCalls(&reply.Message, tool.Names(r.tools))
	}
	entry := session.Entry{Message: reply.Message, Broken: turn.Broken(err)}
	entry.Role, entry.Origin = llm.Assistant, r.model.Origin()
	if err == nil || len(entry.Parts) > 0 {
		r.Emit(turn.Added{Entry: entry})
	}
	return reply.Message, err
}

// used estimates what the server did not count. A request that it turned down costs nothing.
func used(estimate int, reply llm.Reply, err error) turn.Used {
	u := turn.Used{Usage: reply.Usage, Err: err}
	answered := len(reply.Message.Parts) > 0
	if u.Input == 0 && (answered || errors.Is(err, context.Canceled)) {
		u.Input, u.Estimated = estimate, true
	}
	if u.Output == 0 && answered {
		u.Output, u.Estimated = reply.Message.Tokens(), true
	}
	return u
}
