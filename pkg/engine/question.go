package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"aide/pkg/editor"
	"aide/pkg/text"
	"aide/pkg/view"
)

// asker puts a request's questions to the user as waiting items. The thread may be nil.
func (e *Engine) asker(t *thread) editor.Asker {
	return func(ctx context.Context, question editor.Question) (editor.Answer, error) {
		reply := make(chan editor.Answer, 1)
		it := &item{thread: t, question: question, answered: func(answer editor.Answer) { reply <- answer }}
		e.post(func() { e.ask(it) })
		select {
		case answer := <-reply:
			return answer, nil
		case <-ctx.Done():
			e.post(func() { e.withdraw(it) })
			return editor.Answer{}, ctx.Err()
		}
	}
}

func (e *Engine) ask(it *item) {
	it.id = e.nextID()
	e.waiting = append(e.waiting, it)
	if it.thread != nil {
		it.thread.state = "waiting for you"
		e.paint(it.thread)
	}
	if e.showQuestion("aside"); it.plan != nil {
		e.showPlan(it.plan, "aside")
	}
	e.store.Flush() // the turn so far must outlive a crash during the wait
	e.inform(it.question.Title + " (" + acceptCommand(it.kind()) + " or :AIReject)")
	e.event("AideReviewReady", it.eventData())
}

func acceptCommand(kind editor.Kind) string {
	if kind == editor.Command || kind == editor.Consent {
		return ":AIRun"
	}
	return ":AIApply"
}

func (e *Engine) withdraw(it *item) {
	e.remove(it)
	if it.thread != nil && it.thread.job != nil {
		it.thread.state = "thinking"
		e.paint(it.thread)
	}
	e.showQuestion("aside")
}

// shownQuestion is what the approval window holds.
type shownQuestion struct {
	Item int    `msgpack:"item"`
	Text string `msgpack:"text"`
	// Whole says that all of it was on the screen at once.
	Whole bool `msgpack:"whole"`
}

// readBack takes over the user's edits to a question's body.
func (e *Engine) readBack(it *item) (shown shownQuestion) {
	if e.lua.Call(e.ctx, "panel.question", nil, &shown) != nil || shown.Item != it.id {
		return shownQuestion{}
	}
	if it.question.Editable && shown.Text != text.Visible(it.question.Body) {
		it.question.Body = shown.Text
	}
	return shown
}

func (e *Engine) answerQuestion(it *item, answer editor.Answer) error {
	if answer.Yes {
		e.readBack(it)
		if answer.Text = it.question.Body; it.question.Editable && text.Blank(answer.Text) {
			return errors.New("its text is empty; write some, or reject it")
		}
	}
	e.withdraw(it)
	if it.answered(answer); !answer.Yes {
		e.event("AideRejected", it.eventData())
	} else if it.kind() != editor.Commit { // which git has yet to make
		e.event("AideApplied", it.eventData())
	}
	return nil
}

// approve answers a command or a request for consent, but none that the user cannot have read.
func (e *Engine) approve(in editor.Input, way editor.Way) error {
	it, err := e.pick(in, "command or request for consent", editor.Command, editor.Consent)
	switch {
	case it == nil:
		return err
	case way != "" && !slices.Contains(it.question.Ways, way):
		return fmt.Errorf("%q is not offered here; use :AIRun or :AIReject", way)
	case in.At.Item != it.id && !e.readBack(it).Whole:
		e.focusQuestion(it)
		e.warn("not all of it was on the screen; read it, and approve it here")
		return nil
	case way == editor.Save:
		if err := e.freshen(it.thread); err != nil {
			return err
		}
	}
	return e.answerQuestion(it, editor.Answer{Yes: true, Way: way})
}

func (e *Engine) runCommand(in editor.Input) error {
	return e.approve(in, editor.Way(strings.TrimSpace(in.Text)))
}

func (e *Engine) approveAlways(in editor.Input) error { return e.approve(in, editor.Always) }

func (e *Engine) questions() []*item {
	return slices.DeleteFunc(slices.Clone(e.waiting), func(it *item) bool { return it.changes != nil || it.plan != nil })
}

// focusQuestion brings a question to the front, and the cursor to it.
func (e *Engine) focusQuestion(it *item) {
	if it.plan != nil {
		e.closePanel("changes")
		e.showPlan(it.plan, "focus")
		return
	}
	e.readBack(e.questions()[0])
	e.remove(it)
	e.waiting = slices.Insert(e.waiting, 0, it)
	e.closePanel("changes")
	e.showQuestion("focus")
}

var wayLabels = map[editor.Way]string{editor.Always: "allow for this chat", editor.Save: "accept, save and run"}

// showQuestion keeps the first question in view, beside the user's typing.
func (e *Engine) showQuestion(show string) {
	e.showChanges("refresh")
	questions := e.questions()
	if len(questions) == 0 {
		e.closePanel("approval")
		return
	}
	it := questions[0]
	panel := view.Panel{
		Name: "approval", Title: text.Clip(text.Visible(it.question.Title), 60), Show: show, Keys: slices.Clone(answerKeys),
		Question: it.id, Editable: it.question.Editable,
	}
	hints := []string{acceptCommand(it.kind()) + " or :AIReject"}
	if panel.Editable {
		hints[0] += "; you can edit it here first"
	}
	for _, way := range it.question.Ways {
		panel.Keys = append(panel.Keys, view.Key{Name: string(way), Label: string(way), Op: "approve_" + string(way)})
		hints = append(hints, ":AIRun "+string(way)+" to "+wayLabels[way])
	}
	if len(questions) > 1 {
		hints = append(hints, fmt.Sprintf("%d more in :AIChanges", len(questions)-1))
	}
	panel.About(editor.Spot{Item: it.id})
	if panel.Editable {
		panel.Line(text.Visible(it.question.Body), "")
		panel.Under(it.question.Detail, "Warn")
	} else {
		panel.Describe(it.question)
	}
	panel.Under(strings.Join(hints, "\n"), "Dim")
	if e.readBack(it).Item == it.id {
		e.lua.Send("panel.show", &panel) // its text stays, since the user may be typing in it
		return
	}
	panel.Send(e.lua)
}
