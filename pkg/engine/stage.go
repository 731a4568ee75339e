package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"aide/pkg/action"
	"aide/pkg/change"
	"aide/pkg/permit"
	"aide/pkg/session"
	"aide/pkg/text"
)

// equip gives a thread's request what its tools need. It goes on with the thread's change set, if that still waits.
func (e *Engine) equip(t *thread, r *action.Request) {
	r.Ask, r.Memory, r.Grants, r.News = e.asker(t), &t.memory, &t.grants, r.ToolNews
	if r.Tools&permit.Edit == 0 {
		return
	}
	if t.begun() { // a first message has no set, and need not wait for the database
		e.adopt(r.Conversation.Root)
	}
	for _, it := range e.waiting {
		if it.changes != nil && it.changes.Bulk && t.asked(it.changes) {
			it.thread, r.Changes = t, it.changes
		}
	}
	t.staged = false
	r.Staged = func() { e.loop.Do(func() { e.stage(t, r.Changes) }) }
	r.Stale = func(context.Context) (names []string) {
		e.loop.Do(func() { names = e.stale(t) })
		return names
	}
}

// asked reports whether a set came from the thread's conversation, perhaps before a restart.
func (t *thread) asked(set *change.Set) bool {
	if t.conversation == nil {
		return false
	}
	entries := t.conversation.Entries()
	return set.From(func(id string) bool {
		return slices.ContainsFunc(entries, func(entry session.Entry) bool { return entry.ID == id })
	})
}

// author is the thread, on show or of the plan, that asked for a set, or nil.
func (e *Engine) author(set *change.Set) *thread {
	for _, t := range e.threads {
		if t.asked(set) {
			return t
		}
	}
	if e.plan != nil && e.plan.thread.asked(set) {
		return e.plan.thread
	}
	return nil
}

// stage journals and draws a set that is still growing. It is announced when the turn ends.
func (e *Engine) stage(t *thread, set *change.Set) {
	t.staged = true
	it := e.enlist(&item{changes: set, thread: t})
	if e.config().Safety.Edits == "auto" {
		set.Journal(e.store)
		e.fail(e.accept(it, change.Choice{}))
	} else {
		e.settleSoon(it)
	}
	e.tellStatus()
}

// settleSoon journals and draws a whole set, but no more than a fifth of the time, so that many edits take linear time.
func (e *Engine) settleSoon(it *item) {
	if rest := time.Until(it.restsUntil); rest > 0 {
		if !it.due {
			it.due = true
			time.AfterFunc(rest, func() {
				e.post(func() {
					if it.due = false; e.item(it.id) != nil {
						e.settleSoon(it)
					}
				})
			})
		}
		return
	}
	began := time.Now()
	it.changes.Journal(e.store)
	e.settle(it, it.refs)
	it.restsUntil = time.Now().Add(4 * time.Since(began))
}

// report keeps for a set's model what became of some of its hunks.
func (e *Engine) report(set *change.Set, verb string, outcome change.Outcome) {
	t := e.author(set)
	if t == nil || outcome.Hunks == 0 {
		return
	}
	news := fmt.Sprintf("The user %s %s of yours in %s", verb, text.Count(outcome.Hunks, "hunk"), strings.Join(outcome.Files, ", "))
	if waiting := set.Count(change.Pending); waiting > 0 {
		news += fmt.Sprintf("; %d not yet reviewed", waiting)
	}
	t.memory.Tell(news + ".")
}
