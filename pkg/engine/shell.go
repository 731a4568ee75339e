package engine

import (
	"context"
	"strings"

	"aide/pkg/action"
	"aide/pkg/editor"
	"aide/pkg/text"
	"aide/pkg/tool"
	"aide/pkg/turn"
	"aide/pkg/view"
)

// command asks for a shell command, and offers it.
func (e *Engine) command(a action.Action, in editor.Input) error {
	r := e.newRequest(a, in)
	e.runSpinning(r, func() error { return e.offerCommand(in, r.Reply, nil, func(string) {}) })
	return nil
}

// offerCommand makes a command wait, unless the policy lets it run. It should see the edits of
// the thread, which may be nil. Ended gets a word on its end, whether or not it ran.
func (e *Engine) offerCommand(in editor.Input, command string, t *thread, ended func(string)) error {
	var stale []string
	if t != nil {
		stale = e.stale(t)
	}
	question, err := e.pipeline.Load().Weigh(rootOf(in), command, stale)
	switch {
	case err != nil:
		return err
	case question == nil:
		e.execute(in, command, ended)
		return nil
	}
	e.ask(&item{question: *question, thread: t, answered: func(answer editor.Answer) {
		if answer.Yes {
			e.execute(in, answer.Text, ended)
		} else {
			ended("rejected")
		}
	}})
	return nil
}

// execute runs an approved command. Its output shows beside the user's typing, as it comes.
func (e *Engine) execute(in editor.Input, command string, ended func(string)) {
	r, pipeline := e.newRequest(action.Action{Name: "Cmd"}, in), e.pipeline.Load()
	over := false
	show := func(how, output string) {
		panel := view.Panel{Name: "output", Title: text.Clip(command, 60), Show: how, Transient: over}
		panel.Line(text.Visible(strings.TrimRight(output, "\n")), "")
		panel.Send(e.lua)
	}
	r.Show = func(events []turn.Event) {
		if working, ok := events[len(events)-1].(turn.Working); ok {
			e.post(func() {
				if !over { // the last frame can come after the result
					show("refresh", "running; :AICancel stops it\n"+working.Output)
				}
			})
		}
	}
	e.dismissResult()
	show("aside", "running; :AICancel stops it")
	var result tool.Result
	e.occupy(func(ctx context.Context) (err error) {
		result, err = pipeline.RunApproved(ctx, r, command)
		return err
	}, func(err error) {
		over = true
		if e.fail(err); err != nil {
			e.closePanel("output")
			ended(action.Status(err))
			return
		}
		show("aside", result.Text)
		e.resultShown = true
		end := strings.Trim(result.Summary[strings.LastIndexByte(result.Summary, '(')+1:], ")")
		summary := "ran " + text.Clip(command, 30) + " (" + end + ")"
		if ended(end); end == "exit 0" {
			e.inform(summary)
		} else {
			e.warn(summary)
		}
	})
}

// dismissResult takes the last command's output out of the way of what comes next.
func (e *Engine) dismissResult() {
	if e.resultShown {
		e.resultShown = false
		e.closePanel("output")
	}
}
