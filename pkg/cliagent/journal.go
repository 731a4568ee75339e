package cliagent

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"sync"

	"aide/pkg/change"
	"aide/pkg/permit"
	"aide/pkg/project"
	"aide/pkg/text"
	"aide/pkg/turn"
	"aide/pkg/workspace"
)

// journal follows the files that an agent may write, so that its changes reach the buffers and can be undone.
type journal struct {
	lingering context.Context // outlasts a cancel a little
	writing   sync.Mutex
	watched   map[string]*watched
	// ahead is stored before an edit is approved, and emptied once the edit itself is. A crash between leaves it to :AIUndo.
	ahead *change.Set
}

type watched struct {
	project.Path
	before *workspace.Content
	// named says that the agent said it would write here. Any other change may be the user's own save.
	named bool
}

// watchBuffers follows the project's open files, before a step that does not say what it writes.
func (r *run) watchBuffers(state editorState) {
	r.writing.Lock()
	defer r.writing.Unlock()
	for _, file := range state.Files {
		if path, err := r.resolve(file.Path); err == nil && path.Inside && r.watched[path.Abs] == nil {
			if before, err := onDisk(path.Abs); err == nil {
				r.watched[path.Abs] = &watched{Path: path, before: before}
			}
		}
	}
}

// writeAhead stores each file, and any unsaved work in its buffer, before the agent may write it.
func (r *run) writeAhead(ctx context.Context, previews []preview) error {
	r.settle()
	r.writing.Lock()
	defer r.writing.Unlock()
	if r.ahead == nil {
		r.ahead = change.New(r.Conversation.Root, "chat", r.alias+"'s interrupted edit")
		r.ahead.Attribute(change.Source{Model: r.program.Info.Origin(), Message: r.Conversation.Head()})
	}
	for _, p := range previews {
		doc, err := r.Env.Files.Peek(ctx, workspace.Ref{Path: p.Abs})
		if err != nil {
			return err
		}
		if w := r.watched[p.Abs]; w == nil || !w.named {
			r.watched[p.Abs] = &watched{p.Path, p.before, true}
		}
		r.ahead.Record(p.Abs, p.Name, p.before, p.after)
		if saved := text.Lines(textOf(p.before)); doc.Modified {
			r.ahead.Propose(workspace.Ref{Path: p.Abs}, p.Name, saved, text.Diff(saved, doc.Lines))
		}
	}
	r.ahead.Journal(r.Env.Store)
	r.Env.Store.Flush()
	return nil
}

// wroteUnasked takes up an edit of which the agent told only once it was made.
func (r *run) wroteUnasked(edits []fileEdit) {
	r.writing.Lock()
	defer r.writing.Unlock()
	for _, edit := range edits {
		path, err := r.resolve(edit.path)
		if err != nil || r.watched[path.Abs] != nil {
			continue
		}
		if now, err := onDisk(path.Abs); err == nil {
			if before, known := edit.formerly(now); known {
				r.watched[path.Abs] = &watched{path, before, true}
			}
		}
	}
}

// settle records what has changed, and brings it into the buffers. It waits for the end of edits under way.
func (r *run) settle() {
	r.writing.Lock()
	defer r.writing.Unlock()
	editing, running := false, false
	r.locked(func() {
		for _, s := range r.steps {
			editing, running = editing || s.approved && s.effect == permit.Edit, running || s.approved
		}
	})
	if editing || len(r.watched) == 0 {
		return
	}
	state, _ := r.look(r.lingering) // with no editor there are no buffers, and named files are still recorded
	for _, path := range slices.Sorted(maps.Keys(r.watched)) {
		if err := r.settleFile(r.watched[path], state); err != nil && r.lingering.Err() == nil {
			r.Emit(turn.Notice(r.watched[path].Name + " has changed on disk, but not in its buffer: " + err.Error()))
		}
	}
	if r.ahead != nil {
		emptied := change.New(r.ahead.Root, r.ahead.Op, r.ahead.Title)
		emptied.ID, r.ahead = r.ahead.ID, nil
		emptied.Journal(r.Env.Store)
	}
	if !running && !r.unheld() {
		clear(r.watched)
	}
}

func (r *run) settleFile(w *watched, state editorState) error {
	after, err := onDisk(w.Abs)
	before, named := w.before, w.named
	if err != nil {
		return err
	}
	w.before, w.named = after, false
	if (before == nil) == (after == nil) && (after == nil || bytes.Equal(before.Bytes, after.Bytes)) || !named && r.savedByUser(w.Abs, after, state) {
		return nil
	}
	r.Env.Changes.Record(w.Abs, w.Name, before, after)
	r.Env.Changes.Journal(r.Env.Store)
	if after == nil {
		return r.Env.Files.Lua.Call(r.lingering, "buffer.close", workspace.Ref{Path: w.Abs}, nil)
	}
	return workspace.Retry(func() error { return r.merge(w.Path, text.Lines(textOf(before)), text.Lines(textOf(after))) })
}
