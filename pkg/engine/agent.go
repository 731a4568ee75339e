package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"aide/pkg/action"
	"aide/pkg/change"
	"aide/pkg/editor"
	"aide/pkg/permit"
	"aide/pkg/session"
	"aide/pkg/text"
	"aide/pkg/workspace"
)

// equip gives a thread's request what its tools need. It goes on with the thread's change set, if that still waits.
func (e *Engine) equip(t *thread, r *action.Request) {
	r.Ask, r.Memory, r.Grants, r.News = e.asker(t), &t.memory, &t.grants, r.ToolNews
	if r.Tools&permit.Edit == 0 {
		return
	}
	e.adopt(r.Conversation.Root)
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

// unsaved is a file whose buffer holds accepted edits that are not on disk.
type unsaved struct {
	ref    workspace.Ref
	thread *thread // whose edits they are, if any
}

// unsavedDocs lists those of one thread, or with nil all, and forgets those that have been saved.
func (e *Engine) unsavedDocs(t *thread) (docs []workspace.Doc) {
	e.unsaved = slices.DeleteFunc(e.unsaved, func(u unsaved) bool {
		doc, err := e.files.Peek(e.ctx, u.ref)
		listed := slices.ContainsFunc(docs, func(other workspace.Doc) bool { return other.Buf == doc.Buf })
		if doc.Modified && !listed && (t == nil || u.thread == t) {
			docs = append(docs, doc)
		}
		return err != nil || !doc.Modified
	})
	return docs
}

func namesOf(docs []workspace.Doc) (names []string) {
	for _, doc := range docs {
		names = append(names, doc.Name)
	}
	return names
}

func (e *Engine) setsOf(t *thread) []*item {
	return slices.DeleteFunc(slices.Clone(e.waiting), func(it *item) bool { return it.changes == nil || it.thread != t })
}

// stale names the files in which a command would not see a thread's edits.
func (e *Engine) stale(t *thread) (names []string) {
	docs := e.unsavedDocs(t)
	for _, it := range e.setsOf(t) {
		names = append(names, it.changes.Names()...)
		for _, ref := range it.changes.Waiting() {
			if doc, _ := e.files.Peek(e.ctx, ref); doc.Modified {
				docs = append(docs, doc)
			}
		}
	}
	for _, doc := range docs {
		names = slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(doc.Path, "/"+name) })
		names = append(names, doc.Name+" (unsaved buffer)")
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// freshen accepts and saves a thread's edits, for a command that should see them.
func (e *Engine) freshen(t *thread) error {
	for _, it := range e.setsOf(t) {
		if _, err := e.merge(it, change.Choice{}); err != nil {
			return err
		}
	}
	if len(e.setsOf(t)) > 0 {
		return errors.New("the command still waits, since an edit conflicts with what you typed; resolve it in place or in :AIChanges")
	}
	return e.save(e.unsavedDocs(t))
}

func (e *Engine) save(docs []workspace.Doc) error {
	for _, doc := range docs {
		if doc.Outdated {
			return fmt.Errorf("%s has changed on disk too; compare and save it yourself", doc.Name)
		}
		if err := e.files.Save(e.ctx, doc.Buf); err != nil {
			return fmt.Errorf("%s: %w", doc.Name, err)
		}
	}
	if len(docs) > 0 {
		e.inform("saved " + strings.Join(namesOf(docs), ", "))
	}
	return nil
}

// saveAt is the key that saves: before the command under the cursor, else the buffers that are listed.
func (e *Engine) saveAt(in editor.Input) error {
	if it := e.item(in.At.Item); it != nil && it.changes == nil {
		return e.approve(in, editor.Save)
	}
	defer e.showChanges("refresh")
	return e.save(e.unsavedDocs(nil))
}
