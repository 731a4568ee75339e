package workspace

import (
	"context"

	"aide/pkg/editor"
	"aide/pkg/project"
)

// UnlikeDisk gives the project's buffers whose lines are not those of their files, but for secrets.
func (w Workspace) UnlikeDisk(ctx context.Context, in *project.Project) (map[project.Path]editor.Buffer, error) {
	var all []editor.Buffer
	err := w.Lua.Call(ctx, "buffer.unsaved", nil, &all)
	buffers := map[project.Path]editor.Buffer{}
	for _, buffer := range all {
		if file, err := in.Resolve(buffer.Path); err == nil && file.Inside && !file.Secret {
			buffers[file] = buffer
		}
	}
	return buffers, err
}

// Overlay gives the text of those buffers, for a project.Query.
func (w Workspace) Overlay(ctx context.Context, in *project.Project) (map[string]string, error) {
	buffers, err := w.UnlikeDisk(ctx, in)
	texts := map[string]string{}
	for file, buffer := range buffers {
		if !buffer.TooLarge {
			texts[file.Abs] = buffer.Text
		}
	}
	return texts, err
}

// CatchUp reloads the clean buffers whose files have changed, and names those that changed on both sides.
func (w Workspace) CatchUp(ctx context.Context) (outdated []string) {
	_ = w.Lua.Call(ctx, "buffer.catch_up_all", nil, &outdated) // each read catches up too
	return outdated
}
