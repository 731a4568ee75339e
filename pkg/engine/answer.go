package engine

import (
	"slices"

	"aide/pkg/action"
	"aide/pkg/editor"
	"aide/pkg/llm"
	"aide/pkg/turn"
)

// keptAnswers is how many answers the float can step through. All of them stay stored.
const keptAnswers = 20

// answer shows a spinner on the range until there is something to read, and then the float.
func (e *Engine) answer(a action.Action, in editor.Input) error {
	t, r := &thread{pane: answerPane}, e.newRequest(a, in)
	var s spinner
	opened := false
	e.converse(t, r, func(events []turn.Event) {
		if events == nil && a.Locations {
			e.listLocations(r)
		}
		switch {
		case opened:
		case slices.ContainsFunc(events, readable):
			opened, in.Range = true, &r.Subject.Range
			if !r.Subject.None {
				t.selection = &in
			}
			e.stopSpinner(&s)
			e.openAnswer(t, in)
		case events == nil:
			e.stopSpinner(&s)
		default:
			e.spin(&s, r, events)
		}
	})
	return nil
}

func readable(event turn.Event) bool {
	added, isMessage := event.(turn.Added)
	_, isText := event.(turn.Text)
	return isText || isMessage && added.Role == llm.Assistant && len(added.Calls()) == 0
}

func (e *Engine) openAnswer(t *thread, in editor.Input) {
	if before := e.threads[answerPane]; before != nil && before.job != nil {
		e.inform("the earlier answer goes on; step to it from the float")
	}
	e.answers = append(e.answers[max(len(e.answers)-keptAnswers+1, 0):], t)
	// The window comes first, so that one closed at the sight of the text stays closed.
	e.lua.Send("chat.answer", map[string]any{"buf": in.Buffer.Buf, "tick": in.Buffer.Tick, "cursor": in.Cursor})
	e.display(t)
}

func stepAnswer(by int) func(*Engine, editor.Input) error {
	return func(e *Engine, _ editor.Input) error {
		if count := len(e.answers); count > 0 {
			e.display(e.answers[(slices.Index(e.answers, e.threads[answerPane])+by+count)%count])
		}
		return nil
	}
}
