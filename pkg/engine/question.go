package engine

import (
	"context"
	"fmt"
	"slices"

	"aide/pkg/editor"
	"aide/pkg/text"
	"aide/pkg/view"
)

// asker puts a request's questions to the user as waiting items. The thread may be nil.
func (e *Engine) asker(t *thread) editor.Asker {
	return func(ctx context.Context, question editor.Question) (editor.Answer, error) {
		it := &item{thread: t, question: question, reply: make(chan editor.Answer, 1)}
		e.post(func() { e.ask(it) })
		select {
		case answer := <-it.reply:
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
	e.showQuestion()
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
	e.showQuestion()
}

func (e *Engine) answerQuestion(it *item, answer editor.Answer) {
	e.withdraw(it)
	it.reply <- answer
	e.event(map[bool]string{true: "AideApplied", false: "AideRejected"}[answer.Yes], it.eventData())
}

// showQuestion keeps the oldest question in view, beside the user's typing.
func (e *Engine) showQuestion() {
	e.showChanges("refresh")
	questions := slices.DeleteFunc(slices.Clone(e.waiting), func(it *item) bool { return it.changes != nil })
	if len(questions) == 0 {
		e.lua.Send("panel.close", map[string]string{"name": "approval"})
		return
	}
	it := questions[0]
	panel := view.Panel{Name: "approval", Title: text.Clip(it.question.Title, 70), Show: "aside", Keys: answerKeys}
	panel.About(editor.Spot{Item: it.id})
	describe(&panel.Page, it.question)
	hint := acceptCommand(it.kind()) + " or :AIReject"
	if len(questions) > 1 {
		hint += fmt.Sprintf("; %d more in :AIChanges", len(questions)-1)
	}
	panel.Line(hint, "Dim")
	panel.Send(e.lua)
}

func describe(page *view.Page, question editor.Question) {
	if question.Diff {
		page.Diff(text.Lines(question.Body))
	} else {
		page.Line(text.Visible(question.Body), "")
	}
}
