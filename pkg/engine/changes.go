package engine

import (
	"cmp"
	"fmt"
	"slices"

	"aide/pkg/change"
	"aide/pkg/editor"
	"aide/pkg/text"
	"aide/pkg/view"
	"aide/pkg/workspace"
)

func (e *Engine) listChanges(in editor.Input) error {
	if e.adopt(rootOf(in)); len(e.waiting)+len(e.unsavedDocs(nil)) == 0 {
		e.inform("nothing is waiting")
		return nil
	}
	e.showChanges("focus")
	if in.At.Item != 0 {
		e.lua.Send("panel.reveal", map[string]any{"name": "changes", "item": in.At.Item})
	}
	return nil
}

// showChanges lists all that waits, with each change set as a unified diff.
func (e *Engine) showChanges(show string) {
	if show == "refresh" {
		var open bool
		if e.lua.Call(e.ctx, "panel.is_open", map[string]string{"name": "changes"}, &open) != nil || !open {
			return
		}
	}
	unsaved := e.unsavedDocs(nil)
	if len(e.waiting)+len(unsaved) == 0 {
		e.closePanel("changes")
		return
	}
	panel := view.Panel{Name: "changes", Title: "Waiting for you", Show: show, Keys: append(slices.Clone(answerKeys),
		view.Key{Name: "open", Label: "open", Op: "open_at"}, view.Key{Name: "quickfix", Label: "quickfix", Op: "quickfix"},
		view.Key{Name: "save", Label: "save", Op: "approve_save"},
	)}
	for _, it := range e.waiting {
		panel.Gap()
		panel.About(editor.Spot{Item: it.id})
		if it.changes == nil {
			panel.Line(text.Visible(it.question.Title), "Heading")
			e.readBack(it)
			panel.Describe(it.question)
			continue
		}
		panel.Line(it.changes.Title, "Heading")
		for _, ref := range it.refs {
			doc, hunks, err := e.placed(it, ref)
			panel.File(it.id, doc, hunks, err)
		}
	}
	if len(unsaved) > 0 {
		panel.Gap()
		panel.About(editor.Spot{Item: -1}) // no item, so that no answer here reaches one
		panel.Line("Edited, but not saved", "Heading")
		panel.Line(text.Visible(text.Join(namesOf(unsaved))), "File")
	}
	panel.Send(e.lua)
}

// placed gives a file of a set, or what the set expects of it when that cannot be read, and its hunks.
func (e *Engine) placed(it *item, ref workspace.Ref) (workspace.Doc, []change.Placed, error) {
	doc, err := e.files.ReadAny(e.ctx, ref)
	if err != nil {
		doc = it.changes.Assumed(ref)
	}
	return doc, it.changes.Place(ref, doc), err
}

// openAt goes to the hunk, file or question under the cursor.
func (e *Engine) openAt(in editor.Input) error {
	it := e.item(in.At.Item)
	if it == nil {
		return nil
	}
	if it.changes == nil {
		e.focusQuestion(it)
	}
	for _, ref := range it.refs {
		_, all, _ := e.placed(it, ref)
		for _, hunk := range all {
			if hunk.File != cmp.Or(in.At.File, hunk.File) || hunk.Hunk != cmp.Or(in.At.Hunk, hunk.Hunk) {
				continue
			}
			doc, err := e.files.Load(e.ctx, ref)
			if err != nil {
				return err
			}
			e.closePanel("changes")
			e.lua.Send("window.show", map[string]any{"buf": doc.Buf, "row": hunk.Start, "where": "window", "focus": true})
			return nil
		}
	}
	return nil
}

// fillQuickfix lists every waiting hunk.
func (e *Engine) fillQuickfix(editor.Input) error {
	var entries []map[string]any
	for _, it := range e.waiting {
		for _, ref := range it.refs {
			_, all, _ := e.placed(it, ref)
			for _, hunk := range all {
				what := cmp.Or(view.Operation(hunk), fmt.Sprintf("+%d -%d", len(hunk.Lines), hunk.End-hunk.Start))
				entry := map[string]any{"bufnr": ref.Buf, "lnum": hunk.Start + 1, "text": what + " " + it.changes.Title}
				if ref.Path != "" {
					entry["filename"] = ref.Path
					delete(entry, "bufnr")
				}
				entries = append(entries, entry)
			}
		}
	}
	e.closePanel("changes")
	e.lua.Send("window.quickfix", map[string]any{"title": "aide: waiting hunks", "items": entries})
	return nil
}
