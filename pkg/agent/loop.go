// Package agent runs a turn as a loop of replies and tool calls.
package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"aide/pkg/llm"
	"aide/pkg/prompt"
	"aide/pkg/session"
	"aide/pkg/text"
	"aide/pkg/tool"
	"aide/pkg/turn"
)

// Loop is the runner for a model that aide talks to itself.
type Loop struct{ llm.Model }

const maxRounds = 30

// Run implements turn.Runner.
func (l Loop) Run(ctx context.Context, t *turn.Turn) error {
	tools := tool.Offered(t.Env)
	request := llm.Request{System: t.Conversation.State().System, Field: t.Field}
	for _, offered := range tools {
		request.Tools = append(request.Tools, offered.Tool)
	}
	for round := 1; ; round++ {
		request.Messages, request.NoCalls = t.Conversation.History(), round > maxRounds
		reply, err := l.reply(ctx, t, request)
		if err != nil {
			return err
		}
		calls := reply.Calls()
		if len(tools) == 0 || request.NoCalls || len(calls) == 0 {
			return nil
		}
		for _, call := range calls {
			runCall(ctx, t, tools, call)
		}
		t.Steer(ctx)
	}
}

// Why a reply that arrived without a fault is still not whole.
var (
	errCutOff  = errors.New("the reply was cut off at the model's output limit; ask for less at once, or raise max_tokens")
	errRefused = errors.New("the model refused to answer")
)

// reply makes one call of the model, and records it however it ends.
func (l Loop) reply(ctx context.Context, t *turn.Turn, request llm.Request) (llm.Message, error) {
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

func runCall(ctx context.Context, t *turn.Turn, tools []tool.Tool, call *llm.Call) {
	t.Emit(turn.Working{Title: call.Name})
	result, err := tool.Result{}, fmt.Errorf("there is no tool %q", call.Name)
	if i := slices.IndexFunc(tools, func(offered tool.Tool) bool { return offered.Name == call.Name }); i >= 0 {
		result, err = tools[i].Run(ctx, t.Env, json.RawMessage(call.Arguments))
	}
	if err != nil {
		result = tool.Result{Text: err.Error(), Summary: call.Name + ": " + err.Error()}
	}
	t.Emit(turn.Added{Entry: session.Entry{
		Message: llm.Message{Role: llm.ToolRole, Parts: []llm.Part{llm.Result(call, result.Text, err != nil)}},
		Notes:   []string{result.Summary},
	}})
}
