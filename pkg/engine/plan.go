package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"aide/pkg/action"
	"aide/pkg/editor"
	"aide/pkg/plan"
	"aide/pkg/text"
	"aide/pkg/view"
)

// agenda is the outcome of :AIAgent.
type agenda struct {
	plan.Progress
	asked  editor.Input
	busy   bool    // a command of it waits or runs
	thread *thread // of its edits, so that a step sees those before
}

var planVerbs = []string{"next", "apply", "run", "done", "skip", "show", "reset"}

// makePlan asks for a plan, which then waits.
func (e *Engine) makePlan(a action.Action, in editor.Input) error {
	r := e.newRequest(a, in)
	e.runSpinning(r, func() error {
		p := &agenda{Progress: plan.Begin(r.Steps), asked: in, thread: &thread{pane: answerPane}}
		title := "A plan of " + text.Count(len(p.Steps), "step")
		e.ask(&item{plan: p, question: editor.Question{Kind: editor.Plan, Title: title, Body: plan.Outline(p.Steps)}, answered: func(answer editor.Answer) {
			if !answer.Yes {
				e.closePanel("plan")
				return
			}
			e.plan = p
			panel := e.planPanel(p, "refresh")
			panel.Transient = true
			panel.Send(e.lua)
			e.inform("the plan is accepted; :AIPlan next takes its first step")
		}})
		return nil
	})
	return nil
}

// planMeant is the plan under the cursor, else the newest that waits, else the accepted one. The item is nil for that.
func (e *Engine) planMeant(in editor.Input) (*agenda, *item) {
	if it := e.item(in.At.Item); it != nil && it.plan != nil {
		return it.plan, it
	}
	for _, it := range slices.Backward(e.waiting) {
		if it.plan != nil {
			return it.plan, it
		}
	}
	return e.plan, nil
}

func planKey(verb string) handler {
	return func(e *Engine, in editor.Input) error {
		in.Op, in.Text = "plan", verb
		return e.stepPlan(in)
	}
}

// stepPlan is :AIPlan. To take a step of a plan that waits is to accept it.
func (e *Engine) stepPlan(in editor.Input) error {
	verb := cmp.Or(strings.TrimSpace(in.Text), "show")
	p, waiting := e.planMeant(in)
	switch {
	case !slices.Contains(planVerbs, verb):
		return fmt.Errorf("%q is not one of %s", verb, strings.Join(planVerbs, ", "))
	case p == nil:
		return errors.New("there is no plan; make one with :AIAgent")
	case verb == "show":
		e.showPlan(p, "focus")
		return nil
	case waiting != nil:
		if err := e.answerQuestion(waiting, editor.Answer{Yes: verb != "reset"}); err != nil {
			return err
		}
	}
	switch verb {
	case "reset":
		e.plan = nil
		e.closePanel("plan")
		e.inform("the plan is cleared")
		return nil
	case "done":
		return e.closeStep(p, plan.Done)
	case "skip":
		return e.closeStep(p, plan.Skipped)
	case "apply":
		return e.takeStep(p, plan.EditStep, in)
	case "run":
		return e.takeStep(p, plan.CommandStep, in)
	}
	return e.takeStep(p, "", in)
}

func (e *Engine) closeStep(p *agenda, how string) error {
	index, err := p.Close(how)
	if err != nil {
		return err
	}
	then := "the plan is finished"
	if next := p.Open(""); next >= 0 {
		then = "next: " + text.Clip(p.Steps[next].Title, 32)
	}
	e.showPlan(p, "refresh")
	e.inform(fmt.Sprintf("step %d %s; %s", index+1, how, then))
	return nil
}

// takeStep proposes a step's edits or its command. Neither takes effect without the usual review.
func (e *Engine) takeStep(p *agenda, kind plan.StepKind, in editor.Input) error {
	index := p.Open(kind)
	switch {
	case index < 0:
		return fmt.Errorf("the plan has no %s left", strings.TrimSpace(string(kind)+" step"))
	case p.busy || p.thread.job != nil:
		return errors.New("a step is under way; answer it, wait for it, or use :AICancel")
	case index == p.Active && len(e.setsOf(p.thread)) > 0 && p.Steps[index].Kind == plan.EditStep:
		return fmt.Errorf("the edits of step %d wait; use :AIApply or :AIReject, then :AIPlan done", index+1)
	}
	p.Active = index
	if rootOf(in) != rootOf(p.asked) { // a step belongs to the project that it was planned for
		op := in.Op
		in = p.asked
		in.Op = op
	}
	switch step := p.Steps[index]; step.Kind {
	case plan.NoteStep:
		e.showPlan(p, "focus")
		e.inform(fmt.Sprintf("step %d is yours to do; then use :AIPlan done", index+1))
	case plan.CommandStep:
		e.closePanel("plan")
		err := e.offerCommand(in, step.Command, p.thread, func(end string) {
			p.busy, p.Ends[index] = false, end
			if e.plan == p {
				e.showPlan(p, "refresh")
			}
		})
		p.busy = err == nil
		return err
	case plan.EditStep:
		e.closePanel("plan")
		in.Text, in.Provider, in.Model = p.asked.Text, p.asked.Provider, p.asked.Model
		r := e.newRequest(e.pipeline.Load().ForStep(p.Steps, index), in)
		r.Conversation, r.Changes.Title = cmp.Or(p.thread.conversation, r.Conversation), text.Clip(step.Title, 80)
		e.work(p.thread, r)
	}
	return nil
}

func (e *Engine) showPlan(p *agenda, show string) { e.planPanel(p, show).Send(e.lua) }

func (e *Engine) planPanel(p *agenda, show string) *view.Panel {
	panel := &view.Panel{Name: "plan", Title: "Plan: " + text.Clip(p.asked.Text, 50), Show: show, Keys: []view.Key{
		{Name: "next_step", Label: "next", Op: "plan_next"}, {Name: "edit_step", Label: "edit", Op: "plan_apply"},
		{Name: "run_step", Label: "run", Op: "plan_run"},
		{Name: "done", Label: "done", Op: "plan_done"}, {Name: "skip", Label: "skip", Op: "plan_skip"},
	}}
	if i := slices.IndexFunc(e.waiting, func(it *item) bool { return it.plan == p }); i >= 0 {
		panel.About(editor.Spot{Item: e.waiting[i].id})
		for i := range panel.Keys[1:] { // the footer has no room for every key, and shows none without a label
			panel.Keys[i+1].Label = ""
		}
		panel.Keys = slices.Concat(answerKeys, panel.Keys)
	}
	view.Plan(&panel.Page, &p.Progress)
	return panel
}
