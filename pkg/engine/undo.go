package engine

import (
	"errors"
	"slices"

	"aide/pkg/change"
	"aide/pkg/editor"
)

// keptApplied is how many accepted sets can be undone when the database cannot be used.
const keptApplied = 20

func (e *Engine) remember(set *change.Set) {
	if !set.Reverts {
		e.applied = slices.DeleteFunc(e.applied, func(other *change.Set) bool { return other == set })
		e.applied = append(e.applied[max(len(e.applied)-keptApplied+1, 0):], set)
	}
}

// lastApplied prefers this Neovim's own changes to those in the journal.
func (e *Engine) lastApplied(root string) (*change.Set, error) {
	for _, set := range slices.Backward(e.applied) {
		if set.Count(change.Accepted) > 0 {
			return set, nil
		}
	}
	data, err := e.store.LastApplied(root)
	if err != nil {
		return nil, err
	}
	if data == nil {
		return nil, errors.New("there is no accepted change to undo")
	}
	return change.Decode(data, e.start.Editor)
}

// undo takes back the last accepted set. What has been changed since stays, or waits as a conflict.
func (e *Engine) undo(in editor.Input) error {
	e.adopt(rootOf(in))
	set, err := e.lastApplied(rootOf(in))
	if err != nil {
		return err
	}
	it := e.undoing(set)
	if in.Bang {
		e.present(it)
		return nil
	}
	// Even what conflicts is handed over, so that the next undo reaches the set before.
	set.MarkUndone(it.changes, change.Pending)
	if err = e.accept(it, change.Choice{}); e.item(it.id) != nil {
		e.event("AideReviewReady", it.eventData())
	}
	return err
}

// undoing returns the item that takes back a set. One that waits already makes way for it.
func (e *Engine) undoing(set *change.Set) *item {
	for _, it := range slices.Clone(e.waiting) {
		if it.changes != nil && it.changes.Undoes == set.ID {
			_, err := e.reviewer().Reject(e.ctx, it.changes, change.Choice{})
			e.fail(err)
			e.settle(it, it.refs)
		}
	}
	e.remember(set)
	it := e.enlist(&item{changes: set.Inverse()})
	it.changes.Journal(e.store)
	return it
}

// markUndone tells a set which of its hunks an inverse has taken back.
func (e *Engine) markUndone(inverse *change.Set, outcome change.Outcome) {
	for _, set := range e.applied {
		if set.ID == inverse.Undoes {
			set.MarkUndone(inverse, change.Accepted)
			set.Journal(e.store)
			e.report(set, "undid", outcome)
		}
	}
}
