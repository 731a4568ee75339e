package engine

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"aide/pkg/action"
	"aide/pkg/change"
	"aide/pkg/editor"
	"aide/pkg/workspace"
)

// item waits for the user: a change set, or a question.
type item struct {
	id     int
	thread *thread // the conversation that it came from, if any

	changes  *change.Set
	refs     []workspace.Ref // the files in which it is drawn
	request  *action.Request // of a range edit, for refining it
	refining bool
	// While it grows, it is drawn again no sooner than restsUntil; due says that this is planned.
	restsUntil time.Time
	due        bool

	question editor.Question
	answered func(editor.Answer) // runs on the loop
	plan     *agenda             // of :AIAgent, which has a window of its own
}

func (it *item) kind() editor.Kind {
	if it.changes != nil {
		return editor.Change
	}
	return it.question.Kind
}

func (it *item) eventData() map[string]any {
	data := map[string]any{"id": it.id, "kind": string(it.kind())}
	if it.changes != nil {
		data["op"] = it.changes.Op
	}
	return data
}

func (e *Engine) item(id int) *item {
	if i := slices.IndexFunc(e.waiting, func(it *item) bool { return it.id == id }); i >= 0 {
		return e.waiting[i]
	}
	return nil
}

func (e *Engine) remove(it *item) {
	e.waiting = slices.DeleteFunc(e.waiting, func(other *item) bool { return other == it })
}

// pick finds the item that a command answers: the one under the cursor, else the only one of its kinds.
// With several it lists them, and returns nil.
func (e *Engine) pick(in editor.Input, what string, kinds ...editor.Kind) (*item, error) {
	e.adopt(rootOf(in))
	fitting := slices.DeleteFunc(slices.Clone(e.waiting), func(it *item) bool {
		return len(kinds) > 0 && !slices.Contains(kinds, it.kind())
	})
	if len(fitting) == 0 {
		return nil, errors.New("no " + what + " is waiting")
	}
	if at := e.item(in.At.Item); slices.Contains(fitting, at) {
		return at, nil
	}
	if near := slices.DeleteFunc(slices.Clone(fitting), func(it *item) bool { return !e.underCursor(it, in) }); len(near) == 1 {
		return near[0], nil
	}
	if len(fitting) == 1 {
		return fitting[0], nil
	}
	e.inform(fmt.Sprintf("%d items are waiting; choose one", len(fitting)))
	e.showChanges("focus")
	return nil, nil
}

// underCursor reports whether the cursor is in the range, or the conversation, that an item came from.
func (e *Engine) underCursor(it *item, in editor.Input) bool {
	if in.Pane != "" {
		return it.thread != nil && it.thread == e.threads[in.Pane]
	}
	if it.request == nil || it.request.Subject.Buf != in.Buffer.Buf {
		return false
	}
	doc, err := e.files.Peek(e.ctx, workspace.Ref{Buf: in.Buffer.Buf})
	start, end := rowsNow(it.request.Subject, doc)
	return err == nil && start <= in.Cursor.Row && in.Cursor.Row < end
}

// answerItem accepts or rejects an item, or the chosen part of a change set.
func (e *Engine) answerItem(it *item, yes bool, choice change.Choice) error {
	switch {
	case it == nil:
		return nil
	case it.changes == nil:
		return e.answerQuestion(it, editor.Answer{Yes: yes})
	case yes:
		return e.accept(it, choice)
	}
	return e.reject(it, choice)
}

func (e *Engine) apply(in editor.Input) error {
	if !in.Bang {
		it, err := e.pick(in, "change, commit or plan", editor.Change, editor.Commit, editor.Plan)
		return errors.Join(err, e.answerItem(it, true, change.Choice{}))
	}
	e.adopt(rootOf(in))
	sets := slices.DeleteFunc(slices.Clone(e.waiting), func(it *item) bool { return it.changes == nil })
	if len(sets) == 0 {
		return errors.New("no change is waiting")
	}
	var failures []error
	for _, it := range sets {
		failures = append(failures, e.accept(it, change.Choice{}))
	}
	return errors.Join(failures...)
}

func (e *Engine) refuse(in editor.Input) error {
	it, err := e.pick(in, "item")
	return errors.Join(err, e.answerItem(it, false, change.Choice{}))
}

// answerAt is a key that answers what the cursor is on, down to one hunk.
func answerAt(yes, both bool) func(*Engine, editor.Input) error {
	return func(e *Engine, in editor.Input) error {
		if in.At.Item != 0 {
			return e.answerItem(e.item(in.At.Item), yes, change.Choice{Spot: in.At, Both: both})
		}
		it, err := e.pick(in, "item")
		if it != nil && yes && acceptCommand(it.kind()) == ":AIRun" {
			return e.approve(in, "")
		}
		return errors.Join(err, e.answerItem(it, yes, change.Choice{}))
	}
}

func (e *Engine) setsOf(t *thread) []*item {
	return slices.DeleteFunc(slices.Clone(e.waiting), func(it *item) bool { return it.changes == nil || it.thread != t })
}
