// Package agent runs a turn as a loop of replies and tool calls.
package agent

import (
	"context"
	"errors"

	"aide/pkg/llm"
	"aide/pkg/prompt"
	"aide/pkg/session"
	"aide/pkg/text"
	"aide/pkg/tool"
	"aide/pkg/turn"
)

// Loop is the runner for a model that aide talks to itself.
type Loop struct{ llm.Model }

// Run implements turn.Runner.
func (l Loop) Run(ctx context.Context, t *turn.Turn) error {
	r := rounds{Turn: t, tools: tool.Offered(t.Env), repeats: map[string]int{}, asText: t.Env.Config.Tools.Calls == "text"}
	if t.Env.Planned {
		t.Env.Gate.RequirePlan()
	}
	for {
		reply, err := l.reply(ctx, t, r.request(), tool.Names(r.tools))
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

func (r *rounds) request() llm.Request {
	request := llm.Request{System: r.Conversation.State().System, Field: r.Field, Messages: r.Conversation.History(), NoCalls: r.over != ""}
	for _, offered := range r.tools {
		request.Tools = append(request.Tools, offered.Tool)
	}
	if r.asText || len(r.tools) == 0 {
		return spellOut(request)
	}
	return request
}

// Why a reply that arrived without a fault is still not whole.
var (
	errCutOff  = errors.New("the reply was cut off at the model's output limit; ask for less at once, or raise max_tokens")
	errRefused = errors.New("the model refused to answer")
)

// reply makes one call of the model, and records it however it ends.
func (l Loop) reply(ctx context.Context, t *turn.Turn, request llm.Request, tools []string) (llm.Message, error) {
	info := l.Info(ctx)
	dropped, err := prompt.FitWindow(&request, info)
	if err != nil {
		return llm.Message{}, err
	}
	if dropped > 0 {
		t.Emit(turn.State("oldest " + text.Count(dropped, "message") + " left out"))
	}
	reply, err := l.Stream(ctx, request, func(event llm.Event) {
		switch event.Kind {
		case llm.TextDelta:
			t.Emit(turn.Text(event.Text))
		case llm.ReasoningDelta:
			t.Emit(turn.Reasoning(event.Text))
		case llm.Waiting:
			t.Emit(turn.State(event.Text))
		}
	})
	t.Emit(used(request, reply, err))
	if err == nil {
		err = map[llm.Stop]error{llm.CutOff: errCutOff, llm.Refused: errRefused}[reply.Stop]
	}
	if err == nil {
		liftCalls(&reply.Message, tools)
	}
	entry := session.Entry{Message: reply.Message}
	entry.Role, entry.Origin = llm.Assistant, info.Origin()
	switch {
	case err == nil:
	case ctx.Err() != nil:
		entry.Broken = "stopped"
	case errors.Is(err, errCutOff):
		entry.Broken = "cut off"
	default:
		entry.Broken = "failed"
	}
	if err == nil || len(entry.Parts) > 0 {
		t.Emit(turn.Added{Entry: entry})
	}
	return reply.Message, err
}

// used estimates what the server did not count. A request that it turned down costs nothing.
func used(request llm.Request, reply llm.Reply, err error) turn.Used {
	u := turn.Used{Usage: reply.Usage, Err: err}
	answered := len(reply.Message.Parts) > 0
	if u.Input == 0 && (answered || errors.Is(err, context.Canceled)) {
		u.Input, u.Estimated = prompt.Size(request), true
	}
	if u.Output == 0 && answered {
		u.Output, u.Estimated = reply.Message.Tokens(), true
	}
	return u
}
