package engine

import (
	"slices"

	"aide/pkg/editor"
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
	for first := true; first || len(hunks) > 0; first = false {
		count := drawable(hunks)
		e.lua.Send("review.draw", drawing{doc.Buf, doc.Tick, first, count == len(hunks), hunks[:count]})
		hunks = hunks[count:]
	}
}

// drawable is how many of the hunks go in one drawing.
func drawable(hunks []view.Hunk) int {
	lines := 0
	for i, hunk := range hunks {
		if lines += len(hunk.Lines); i == drawHunks || i > 0 && lines > view.MostFilled {
			return i
		}
	}
	return len(hunks)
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
