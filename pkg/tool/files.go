package tool

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"aide/pkg/change"
	"aide/pkg/text"
)

type createArgs struct {
	Path    string `json:"path" need:""`
	Content string `json:"content" need:""`
}

func createFile(ctx context.Context, env *Env, args createArgs) (Result, error) {
	file, err := env.writable(ctx, args.Path)
	if err != nil {
		return Result{}, err
	}
	lines := text.Bare(text.Lines(args.Content))
	switch err := env.Changes.Create(ctx, env.Files, file, args.Content); {
	case errors.Is(err, change.ErrExists):
		return env.rewrite(ctx, file, func(v change.View) ([]string, error) {
			if _, whole := env.Memory.knows(file, v.Lines); !whole && !text.Blank(text.Join(v.Lines)) {
				return nil, fmt.Errorf("%w, and you have not read all of it as it is now; read it, or use edit_file", err)
			}
			return lines, nil
		})
	case err != nil:
		return Result{}, err
	}
	env.Memory.saw(file, lines, true)
	env.Memory.wrote(file, lines, lines)
	return env.staged(ctx, fmt.Sprintf("Create %s (+%d)", file.Name, len(lines)), file, change.View{}, lines), nil
}

type fileArgs struct {
	Kind string `json:"kind" need:"" enum:"move delete"`
	Path string `json:"path" need:""`
	To   string `json:"to"`
}

func fileOp(ctx context.Context, env *Env, args fileArgs) (Result, error) {
	file, err := env.writable(ctx, args.Path)
	if err != nil {
		return Result{}, err
	}
	folder, name := filepath.Split(strings.TrimRight(args.Path, "/"))
	if parent, err := env.Gate.Project.Resolve(folder); err == nil {
		if _, err := os.Readlink(filepath.Join(parent.Abs, name)); err == nil {
			return Result{}, fmt.Errorf("%s is a link to %s; use a command to move or delete the link itself", args.Path, file.Name)
		}
	}
	summary := "Delete " + file.Name
	if args.Kind == "delete" {
		err = env.Changes.Delete(ctx, env.Files, file)
	} else if to, refusal := env.writable(ctx, args.To); refusal != nil {
		err = fmt.Errorf("to: %w", refusal)
	} else {
		summary, err = "Move "+file.Name+" to "+to.Name, env.Changes.Move(ctx, env.Files, file, to)
	}
	if err != nil {
		return Result{}, err
	}
	env.Memory.forget(file)
	return env.staged(ctx, summary, file, change.View{}, nil), nil
}
