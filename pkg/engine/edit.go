package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"aide/pkg/action"
	"aide/pkg/change"
	"aide/pkg/editor"
	"aide/pkg/text"
	"aide/pkg/turn"
)

func (e *Engine) edit(a action.Action, in editor.Input) error {
	if len(in.Places) > 0 {
		a.Target = action.EachQuickfix
	}
	e.runEdit(e.newRequest(a, in), nil)
	return nil
}

// retryPlaces takes up what the last bulk edit left undone, in the same change set while that waits.
func (e *Engine) retryPlaces(in editor.Input) error {
	earlier := e.unfinished
	if earlier == nil {
		return errors.New("no bulk edit has left places undone")
	}
	r := e.newRequest(earlier.Action, earlier.Input)
	r.Input.Op, r.Input.Provider, r.Input.Model = in.Op, cmp.Or(in.Provider, r.Input.Provider), cmp.Or(in.Model, r.Input.Model)
	r.Target, r.Left, r.Changes.Bulk = action.EachQuickfix, earlier.Left, earlier.Changes.Bulk
	if earlier.Changes.Count(change.Pending) > 0 {
		r.Changes = earlier.Changes
	}
	e.unfinished = nil
	e.runEdit(r, nil)
	return nil
}

// runEdit runs a request whose reply is a proposal. It takes the place of an earlier one only once it is whole.
func (e *Engine) runEdit(r *action.Request, replaces *item) {
	var s spinner
	e.run(r, func(events []turn.Event) { e.spin(&s, r, events) }, func(err error) error {
		e.stopSpinner(&s)
		if replaces != nil {
			replaces.refining = false
		}
		if len(r.Left) > 0 {
			e.unfinished = r
		}
		if errors.Is(err, context.Canceled) && r.Many() && r.Changes.Count(change.Pending) > 0 {
			e.fail(e.offer(&item{changes: r.Changes}))
			if len(r.Left) > 0 {
				e.inform(fmt.Sprintf("kept what had finished; :AIEditRetry does the other %s", text.Count(len(r.Left), "place")))
			}
		}
		if err != nil {
			return fmt.Errorf("nothing was changed: %w", err)
		}
		if replaces != nil && e.item(replaces.id) != nil {
			_, err = e.reviewer().Reject(e.ctx, replaces.changes, change.Choice{})
			e.settle(replaces, replaces.refs)
		}
		switch none := r.Changes.Count(change.Pending) == 0; {
		case none && r.Subject.None:
			e.inform("the model proposes no change")
			return err
		case none:
			e.inform("the model proposes no change to " + r.Subject.Label())
			return err
		case r.Many(): // each place had its own conversation
			return e.offer(&item{changes: r.Changes})
		}
		return errors.Join(err, e.offer(&item{changes: r.Changes, request: r}))
	})
}

// refine asks for another version of the proposal under the cursor.
func (e *Engine) refine(in editor.Input) error {
	it := e.item(in.At.Item)
	switch {
	case it == nil || it.changes == nil:
		return errors.New("no change waits here")
	case it.thread != nil && it.thread.job == nil && it.thread.last != nil && it.thread.last.Output == action.Work:
		e.work(it.thread, e.followUp(it.thread.last, in))
		return nil
	case it.thread != nil:
		return e.say(it.thread, in)
	case it.request == nil:
		return errors.New("this change has no conversation to go on with; reject it, and ask again")
	case it.refining:
		return errors.New("another version is already under way")
	}
	it.refining = true
	e.runEdit(e.followUp(it.request, in), it)
	return nil
}
