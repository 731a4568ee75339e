package engine

import (
	"aide/pkg/action"
	"aide/pkg/editor"
	"aide/pkg/turn"
)

const showPane = "show"

// show adds a turn to the split, after any that is under way.
func (e *Engine) show(a action.Action, in editor.Input) error {
	t := e.thread(editor.Input{Pane: showPane})
	if t.job != nil {
		e.unshown = append(e.unshown, func() { e.fail(e.show(a, in)) })
		return nil
	}
	r := e.newRequest(a, in)
	if t.conversation != nil && t.conversation.Root == r.Conversation.Root {
		r.Conversation = t.conversation
	}
	e.converse(t, r, func(events []turn.Event) {
		if events != nil {
			return
		}
		if r.Subject != nil && !r.Subject.None {
			in.Range, t.selection = &r.Subject.Range, &in
		}
		for _, next := range e.unshown {
			e.afterwards(next)
		}
		e.unshown = nil
	})
	return nil
}

func (e *Engine) resetShow(editor.Input) error {
	e.unshown = nil
	e.replaceThread(&thread{pane: showPane})
	return nil
}
