package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"aide/pkg/change"
	"aide/pkg/index"
	"aide/pkg/permit"
	"aide/pkg/project"
	"aide/pkg/prompt"
	"aide/pkg/syntax"
	"aide/pkg/text"
)

var errNoPath = errors.New("path is empty")

// readable resolves a path that a model gave, and takes it through the gate.
func (env *Env) readable(ctx context.Context, name string) (project.Path, error) {
	if name == "" {
		return project.Path{}, errNoPath
	}
	file, err := env.Gate.Project.Resolve(name)
	if err != nil {
		return file, err
	}
	return file, env.Gate.Send(ctx, file, permit.Requested)
}

// view gives a file as the model should see it, with unsaved and staged text.
func (env *Env) view(ctx context.Context, name string) (project.Path, change.View, error) {
	file, err := env.readable(ctx, name)
	if err != nil {
		return file, change.View{}, err
	}
	v, err := env.Changes.View(ctx, env.Files, file.Abs)
	if err == nil && v.Missing {
		err = fmt.Errorf("%s does not exist", file.Name)
		if alike, _ := env.Gate.Project.Searchable(ctx, project.Query{Glob: path.Base(file.Name)}); len(alike) > 0 && alike[0] != file.Name {
			err = fmt.Errorf("%w; there is %s", err, strings.Join(alike[:min(len(alike), 5)], ", "))
		}
	}
	return file, v, err
}

type readArgs struct {
	Path      string `json:"path" need:""`
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
	Outline   bool   `json:"outline"`
}

func readFile(ctx context.Context, env *Env, args readArgs) (Result, error) {
	file, v, err := env.view(ctx, args.Path)
	if err != nil {
		return Result{}, err
	}
	if args.Outline {
		var lines []string
		if outline := index.Outline(ctx, env.Parser, filetype(file, v), text.Join(v.Lines)); outline != "" {
			lines = text.Lines(outline)
		}
		return Result{env.list(lines, "It has no definitions; read its lines.", "grep for a name"), "Outline of " + file.Name}, nil
	}
	first, last := max(args.StartLine, 1), min(cmp.Or(max(args.EndLine, 0), len(v.Lines)), len(v.Lines))
	if first > last {
		return Result{}, fmt.Errorf("that range is empty: %s has %s", file.Name, text.Count(len(v.Lines), "line"))
	}
	body, shown := env.numbered(v.Lines[first-1:last], first)
	whole, summary := shown == len(v.Lines), "Read "+file.Name
	env.Memory.saw(file, v.Lines, whole && !strings.Contains(body, clipped))
	if last = first + shown - 1; !whole {
		summary += fmt.Sprintf(":%d-%d", first, last)
	}
	if last < len(v.Lines) {
		body += fmt.Sprintf("%s%d lines in all; go on with start_line=%d]", prompt.GoOn, len(v.Lines), last+1)
	}
	if v.Doc.Outdated {
		body += "[This is the user's unsaved buffer; the file has also changed on disk.]"
	}
	return Result{body, summary}, nil
}

func (env *Env) numbered(lines []string, first int) (body string, shown int) {
	return env.fill(len(lines), func(i int) string { return prompt.Numbered(lines, first, i) })
}

func filetype(file project.Path, v change.View) string {
	return cmp.Or(syntax.Filetype(file.Abs), v.Doc.Filetype)
}
