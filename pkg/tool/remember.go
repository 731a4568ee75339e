package tool

import (
	"context"
	"slices"

	"aide/pkg/change"
	"aide/pkg/memory"
	"aide/pkg/project"
	"aide/pkg/text"
	"aide/pkg/workspace"
)

const rememberTool = "remember"

func remember(ctx context.Context, env *Env, args struct {
	Category string `json:"category" need:""`
	Note     string `json:"note" need:""`
},
) (Result, error) {
	note := memory.Fact(args.Category, args.Note)
	if args.Category == "decision" {
		note = memory.Decision(args.Note)
	}
	file, err := env.writable(ctx, note.File)
	if err == nil {
		err = Revise(ctx, env.Files, env.Changes, file, note.Add)
	}
	if err != nil {
		return Result{}, err
	}
	return env.staged(ctx, "Note in "+note.File, file, change.View{}, nil), nil
}

// Revise stages what edit makes of a file's lines, which are none when it does not exist yet.
func Revise(ctx context.Context, files workspace.Workspace, changes *change.Set, file project.Path, edit func([]string) ([]string, error)) error {
	now, err := changes.View(ctx, files, file.Abs)
	if err != nil {
		return err
	}
	lines, err := edit(now.Lines)
	switch {
	case err != nil || slices.Equal(lines, now.Lines):
		return err
	case now.Missing:
		return changes.Create(ctx, files, file, text.Join(lines)+"\n")
	}
	return changes.Rewrite(ctx, files, file, func(v change.View) ([]string, error) { return edit(v.Lines) })
}
