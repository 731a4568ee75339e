package engine

import (
	"cmp"
	"fmt"

	"aide/pkg/change"
	"aide/pkg/editor"
	"aide/pkg/view"
	"aide/pkg/workspace"
)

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
			e.lua.Send("panel.close", map[string]string{"name": "changes"})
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
	e.lua.Send("panel.close", map[string]string{"name": "changes"})
	e.lua.Send("window.quickfix", map[string]any{"title": "aide: waiting hunks", "items": entries})
	return nil
}
