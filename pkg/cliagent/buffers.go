package cliagent

import (
	"context"
	"slices"

	"aide/pkg/project"
	"aide/pkg/text"
	"aide/pkg/turn"
	"aide/pkg/workspace"
)

// editorState is what Neovim has open.
type editorState struct {
	Cwd   string `msgpack:"cwd"`
	Files []struct {
		Path     string `msgpack:"path"`
		Modified bool   `msgpack:"modified"`
		Buf      int    `msgpack:"buf"`
	} `msgpack:"files"`
}

func (r *run) look(ctx context.Context) (state editorState, err error) {
	err = r.Env.Files.Lua.Call(ctx, "disk.state", nil, &state)
	return state, err
}

func (r *run) unsaved() (names []string) {
	for _, file := range r.editor.Files {
		if path, err := r.resolve(file.Path); err == nil && file.Modified && path.Inside {
			names = append(names, path.Name)
		}
	}
	return names
}

// savedByUser reports whether Neovim already knows a file as it is on disk.
func (r *run) savedByUser(path string, now *workspace.Content, state editorState) bool {
	for _, file := range state.Files {
		if file.Path != path || now == nil {
			continue
		}
		if file.Modified {
			doc, err := r.Env.Files.Peek(r.lingering, workspace.Ref{Path: path})
			return err == nil && !doc.Outdated
		}
		doc, err := r.Env.Files.Peek(r.lingering, workspace.Ref{Buf: file.Buf}) // by number, it is not reloaded first
		return err == nil && slices.Equal(doc.Lines, text.Lines(textOf(now)))
	}
	return false
}

// merge brings a change on disk into the file's buffer. Where it meets unsaved work, it waits as a conflict.
func (r *run) merge(path project.Path, before, after []string) error {
	ref := workspace.Ref{Path: path.Abs}
	doc, err := r.Env.Files.Peek(r.lingering, ref)
	if err != nil || doc.Buf == 0 || !doc.Modified && !doc.Missing && slices.Equal(doc.Lines, after) {
		return err
	}
	var clean, conflicts []text.Edit
	if edits := text.Diff(before, after); doc.Modified {
		for _, region := range text.Merge(before, edits, doc.Lines) {
			if region.Conflict {
				conflicts = append(conflicts, edits[region.First:region.Last+1]...)
			} else {
				clean = append(clean, region.Edit)
			}
		}
	}
	var done bool
	if err := r.Env.Files.Lua.Call(r.lingering, "disk.merge", object{"buf": doc.Buf, "tick": doc.Tick, "edits": clean}, &done); err != nil {
		return err
	} else if !done {
		return workspace.ErrMoved
	}
	if len(conflicts) > 0 {
		r.Env.Changes.Propose(ref, path.Name, before, conflicts)
		r.Env.Staged()
		r.Emit(turn.Notice(r.alias + " changed lines of " + path.Name + " that you changed too. Yours stay, and its own wait as a conflict."))
	}
	return nil
}
