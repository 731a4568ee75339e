package engine

import (
	"fmt"
	"slices"

	"aide/pkg/change"
	"aide/pkg/editor"
	"aide/pkg/markdown"
	"aide/pkg/text"
	"aide/pkg/view"
	"aide/pkg/workspace"
)

// drawing is some of a buffer's hunks. The first of a series replaces all that was drawn.
type drawing struct {
	Buf   int         `msgpack:"buf"`
	Tick  int         `msgpack:"tick"`
	First bool        `msgpack:"first"`
	Last  bool        `msgpack:"last"`
	Hunks []view.Hunk `msgpack:"hunks"`
}

// drawHunks is as many as the editor draws without a stall.
const drawHunks = 200

// draw shows in a buffer, if it is loaded, every hunk that waits there.
func (e *Engine) draw(ref workspace.Ref) {
	doc, err := e.files.Peek(e.ctx, ref)
	if err != nil || doc.Buf == 0 {
		return
	}
	var hunks []view.Hunk
	for _, it := range e.waiting {
		for _, known := range []workspace.Ref{{Buf: doc.Buf}, {Path: doc.Path}} {
			if !slices.Contains(it.refs, known) {
				continue
			}
			for _, placed := range it.changes.Place(known, doc) {
				hunks = append(hunks, view.DrawHunk(it.id, placed, doc))
			}
		}
	}
	slices.SortStableFunc(hunks, func(a, b view.Hunk) int { return a.Start - b.Start })
	for from := 0; from == 0 || from < len(hunks); from += drawHunks {
		to := min(from+drawHunks, len(hunks))
		e.lua.Send("review.draw", drawing{doc.Buf, doc.Tick, from == 0, to == len(hunks), hunks[from:to]})
	}
}

// followBuffer keeps a range edit with its buffer when that is renamed, and reports whether it was.
func (e *Engine) followBuffer(it *item) bool {
	var path string
	return it.request != nil && e.lua.Call(e.ctx, "buffer.path", workspace.Ref{Buf: it.request.Subject.Buf}, &path) == nil &&
		path != "" && it.changes.Follow(path)
}

// redraw follows the user's typing, and their opening or renaming of a file that has hunks.
func (e *Engine) redraw(in editor.Input) error {
	for _, it := range slices.Clone(e.waiting) {
		if it.request != nil && it.request.Subject.Buf == in.Buffer.Buf && e.followBuffer(it) {
			it.changes.Journal(e.store)
			e.settle(it, it.refs)
		}
	}
	e.draw(workspace.Ref{Buf: in.Buffer.Buf})
	return nil
}

var answerKeys = []view.Key{{Name: "accept", Label: "accept", Op: "accept_at"}, {Name: "reject", Label: "reject", Op: "reject_at"}}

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
		e.lua.Send("panel.close", map[string]string{"name": "changes"})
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
			describe(&panel.Page, it.question)
			continue
		}
		panel.Line(it.changes.Title, "Heading")
		for _, ref := range it.refs {
			e.listFile(&panel, it, ref)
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

func (e *Engine) listFile(panel *view.Panel, it *item, ref workspace.Ref) {
	doc, all, err := e.placed(it, ref)
	if len(all) == 0 {
		return
	}
	added, removed := 0, 0
	for _, placed := range all {
		added, removed = added+len(placed.Lines), removed+placed.End-placed.Start
	}
	name := text.Visible(all[0].Name)
	line := fmt.Sprintf("%s  +%d -%d  %s", name, added, removed, text.Count(len(all), "hunk"))
	panel.About(editor.Spot{Item: it.id, File: all[0].File})
	panel.Marked(line, markdown.Whole(name, "File").With(len(name), len(line), "Dim"))
	if err != nil {
		panel.Line(err.Error(), "Warn")
	}
	if doc.Missing && all[0].Op == change.Create {
		doc.Lines = nil
	}
	shift := 0
	for _, placed := range all {
		panel.About(editor.Spot{Item: it.id, File: placed.File, Hunk: placed.Hunk, Conflict: placed.Fingerprint})
		if operation := view.Operation(placed); operation != "" {
			panel.Line(text.Visible(operation), "Warn")
		}
		if placed.Conflict {
			panel.Line("conflict: accepting this replaces what you changed", "Conflict")
		}
		if placed.Op != change.Move && !doc.Binary {
			panel.Diff(text.UnifiedFrom(doc.Lines, []text.Edit{placed.Edit}, 3, shift))
		}
		shift += placed.Growth()
	}
}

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
