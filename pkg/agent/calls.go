package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"aide/pkg/llm"
	"aide/pkg/permit"
	"aide/pkg/session"
	"aide/pkg/text"
	"aide/pkg/tool"
	"aide/pkg/turn"
)

const (
	// mostParallel bounds the reads that run at once.
	mostParallel = 8
	// A call that comes this often, with nothing new between, gets a warning and then ends the rounds.
	warnRepeats, stopRepeats = 3, 4
)

// rounds runs the calls of one turn.
type rounds struct {
	*turn.Turn
	model   llm.Info
	tools   []tool.Tool
	redact  func(string) string
	asText  bool
	done    int
	repeats map[string]int
	noticed []string
	// over says why the model must now answer without tools, if it must.
	over string
}

func (r *rounds) has(call *llm.Call, effect permit.Effect) bool {
	return slices.ContainsFunc(r.tools, func(t tool.Tool) bool { return t.Name == call.Name && t.Effect == effect })
}

// run answers one reply's calls in order. Reads that follow each other run together.
func (r *rounds) run(ctx context.Context, calls []*llm.Call) error {
	if r.done++; r.done >= r.Env.Config.Tools.MaxRounds {
		r.over = fmt.Sprintf("the limit of %s was reached (tools.max_rounds)", text.Count(r.done, "round"))
	}
	for len(calls) > 0 && ctx.Err() == nil {
		together := 1
		for together < min(len(calls), mostParallel) && r.has(calls[0], permit.Read) && r.has(calls[together], permit.Read) {
			together++
		}
		r.Emit(turn.Working{Title: calls[0].Name})
		entry := session.Entry{Message: llm.Message{Role: llm.ToolRole, Parts: make([]llm.Part, together)}, Notes: make([]string, together)}
		var running sync.WaitGroup
		for i, call := range calls[:together] {
			running.Go(func() { entry.Parts[i], entry.Notes[i] = r.call(ctx, call) })
		}
		running.Wait()
		for i, call := range calls[:together] {
			r.count(call, &entry.Parts[i])
		}
		if calls = calls[together:]; len(calls) == 0 && ctx.Err() == nil {
			r.conclude(ctx, &entry.Parts[together-1])
		}
		r.Emit(turn.Added{Entry: entry})
	}
	return ctx.Err()
}

func (r *rounds) call(ctx context.Context, call *llm.Call) (part llm.Part, summary string) {
	result, err := tool.Call(ctx, r.Env, r.tools, call.Name, call.Arguments)
	switch {
	case err == nil:
	case ctx.Err() != nil:
		result = tool.Result{Text: "cancelled", Summary: call.Name + ": cancelled"}
	default:
		result = tool.Result{Text: "Error: " + err.Error(), Summary: call.Name + ": " + text.Lines(err.Error())[0]}
	}
	if r.has(call, permit.Run) { // a file's text stays exact, as edits must match it
		result.Text, result.Summary = r.redact(result.Text), r.redact(result.Summary)
	}
	return llm.Result(call, result.Text, err != nil), text.Visible(result.Summary)
}

// count notices a model that goes in circles. A call or a result that is new ends every circle.
func (r *rounds) count(call *llm.Call, result *llm.Part) {
	var arguments any = call.Arguments
	_ = json.Unmarshal([]byte(call.Arguments), &arguments) // so that order and spacing do not count
	key := fmt.Sprint(call.Name, arguments, result.Text)
	if r.repeats[key] == 0 {
		for other := range r.repeats {
			r.repeats[other] = 1
		}
	}
	switch r.repeats[key]++; r.repeats[key] {
	case warnRepeats:
		result.Text += "\n[You keep repeating this call, and nothing has changed. Do something else, or answer.]"
	case stopRepeats:
		r.over = "the model kept repeating " + call.Name
	}
}

// conclude adds to a round's last result what the model should know before its next reply.
func (r *rounds) conclude(ctx context.Context, last *llm.Part) {
	last.Text = text.Join(append([]string{last.Text}, r.Env.News(ctx, false)...))
	if r.over != "" {
		last.Text += "\n[No more tool calls. Answer with what you have, and say what is left to do.]"
	}
}

// notice tells the user a thing once in a turn.
func (r *rounds) notice(message string) {
	if !slices.Contains(r.noticed, message) {
		r.noticed = append(r.noticed, message)
		r.Emit(turn.Notice(message))
	}
}
