package engine

import (
	"aide/pkg/action"
	"aide/pkg/change"
	"aide/pkg/editor"
	"aide/pkg/text"
	"aide/pkg/turn"
)

func (e *Engine) implement(a action.Action, in editor.Input) error {
	e.work(&thread{pane: answerPane}, e.newRequest(a, in))
	return nil
}

// work runs a turn that should end in a change set, out of sight. A reply that comes with none is shown.
func (e *Engine) work(t *thread, r *action.Request) {
	var s spinner
	e.converse(t, r, func(events []turn.Event) {
		if events != nil {
			e.spin(&s, r, events)
			return
		}
		e.stopSpinner(&s)
		if !t.staged && r.Changes.Count(change.Accepted) == 0 && !text.Blank(r.Reply) {
			e.openAnswer(t, r.Input)
		}
	})
}
