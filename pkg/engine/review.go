package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"aide/pkg/action"
	"aide/pkg/change"
	"aide/pkg/text"
	"aide/pkg/workspace"
)

func (e *Engine) reviewer() change.Reviewer {
	return change.Reviewer{Files: e.files, Store: e.store, Write: e.config().Safety.Write}
}

// enlist makes a change set wait, unless it does already, and returns its item.
func (e *Engine) enlist(it *item) *item {
	if i := slices.IndexFunc(e.waiting, func(other *item) bool { return other.changes == it.changes }); i >= 0 {
		return e.waiting[i]
	}
	it.id = e.nextID()
	e.waiting = append(e.waiting, it)
	return it
}

// offer shows a change set for review, or under `edits = "auto"` applies all that does not conflict.
func (e *Engine) offer(it *item) error {
	if e.config().Safety.Edits == "off" {
		return action.ErrEditsOff
	}
	it = e.enlist(it)
	e.followBuffer(it)
	it.changes.Journal(e.store)
	var err error
	if e.config().Safety.Edits == "auto" {
		if err = e.accept(it, change.Choice{}); e.item(it.id) == nil {
			return err
		}
	}
	e.present(it)
	return err
}

func (e *Engine) present(it *item) {
	e.settle(it, it.refs)
	e.store.Flush()
	e.inform(fmt.Sprintf("%s to review in %s", text.Count(it.changes.Count(change.Pending), "hunk"), naming(it.changes.Names())))
	e.event("AideReviewReady", it.eventData())
}

func naming(files []string) string {
	if len(files) > 3 {
		return text.Count(len(files), "file")
	}
	return strings.Join(files, ", ")
}

// settle redraws a change set that has changed, and lets it go once nothing in it waits.
func (e *Engine) settle(it *item, drawn []workspace.Ref) {
	if it.refs = it.changes.Waiting(); len(it.refs) == 0 {
		e.remove(it)
	}
	for _, ref := range it.refs {
		if !slices.Contains(drawn, ref) {
			drawn = append(slices.Clip(drawn), ref)
		}
	}
	for _, ref := range drawn {
		e.draw(ref)
	}
	e.showChanges("refresh")
}

// merge applies part of a set, and keeps the books on it.
func (e *Engine) merge(it *item, choice change.Choice) (change.Outcome, error) {
	t := cmp.Or(e.author(it.changes), it.thread)
	if t != nil {
		t.memory.WatchErrors(e.ctx, e.lua)
	}
	outcome, err := e.reviewer().Accept(e.ctx, it.changes, choice)
	for _, ref := range outcome.Edited {
		if ref.Path != "" && (it.changes.Bulk || len(outcome.Unsaved) > 0) {
			e.unsaved = append(e.unsaved, unsaved{ref, t})
		}
	}
	e.unsavedDocs(nil)
	e.markUndone(it.changes, outcome)
	e.settle(it, it.refs)
	if e.store.Flush(); outcome.Hunks == 0 {
		return outcome, err
	}
	if e.config().Safety.Edits != "auto" {
		e.report(it.changes, "accepted", outcome)
	}
	e.remember(it.changes)
	e.event("AideApplied", it.eventData())
	return outcome, err
}

func (e *Engine) accept(it *item, choice change.Choice) error {
	outcome, err := e.merge(it, choice)
	if len(outcome.Unsaved) > 0 {
		warning := "edited but not saved, as you have unsaved work there: " + strings.Join(namesOf(outcome.Unsaved), ", ")
		if keys := e.config().Keys.Panel.Save; len(keys) > 0 {
			warning += " (" + keys[0] + " in :AIChanges saves)"
		}
		e.warn(warning)
	}
	switch {
	case outcome.Conflicts > 0:
		e.warn(fmt.Sprintf("%s with what you typed; resolve it in place or in :AIChanges", text.Count(outcome.Conflicts, "conflict")))
	case outcome.Hunks > 0 && choice.Hunk == 0 && len(outcome.Unsaved) == 0:
		verb := "applied"
		if it.changes.Reverts {
			verb = "undid"
		}
		e.inform(fmt.Sprintf("%s %s in %s", verb, text.Count(outcome.Hunks, "hunk"), naming(outcome.Files)))
	}
	return err
}

func (e *Engine) reject(it *item, choice change.Choice) error {
	outcome, err := e.reviewer().Reject(e.ctx, it.changes, choice)
	e.settle(it, it.refs)
	e.store.Flush()
	if outcome.Hunks > 0 {
		e.report(it.changes, "rejected", outcome)
		e.event("AideRejected", it.eventData())
	}
	return err
}

// submit makes a set wait for review, whatever `safety.edits` says, unless it is empty.
func (e *Engine) submit(set *change.Set) {
	if set.Count(change.Pending) > 0 {
		it := e.enlist(&item{changes: set})
		set.Journal(e.store)
		e.present(it)
	}
}
