package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"aide/pkg/change"
	"aide/pkg/editor"
	"aide/pkg/workspace"
)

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
