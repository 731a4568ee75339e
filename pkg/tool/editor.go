package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"aide/pkg/editor"
	"aide/pkg/permit"
	"aide/pkg/text"
	"aide/pkg/workspace"
)

// place is something that the editor or a language server says of a row. Path is empty where there is no file.
type place struct {
	Path string `msgpack:"path"`
	Row  int    `msgpack:"row"`
	Text string `msgpack:"text"`
}

func places(ctx context.Context, lua editor.Lua, kind string) (found []place, err error) {
	err = lua.Call(ctx, "inspect.places", map[string]string{"kind": kind}, &found)
	return found, err
}

// describe lists places. Of those in a file that needs consent, it gives only where they are.
func (env *Env) describe(ctx context.Context, found []place) string {
	var lines []string
	for _, p := range found {
		file, err := env.Gate.Project.Resolve(p.Path)
		switch {
		case p.Path == "":
			lines = append(lines, p.Text)
		case err != nil || env.Gate.Send(ctx, file, permit.Automatic) != nil:
			lines = append(lines, fmt.Sprintf("%s:%d [withheld; read_file asks the user]", file.Name, p.Row+1))
		default:
			lines = append(lines, fmt.Sprintf("%s:%d: %s", file.Name, p.Row+1, strings.TrimSpace(p.Text)))
		}
	}
	return env.list(lines, "None.", "ask for less")
}

type editorArgs struct {
	Kind  string `json:"kind" need:"" enum:"state buffer selection diagnostics quickfix loclist open"`
	Path  string `json:"path"`
	Line  int    `json:"line"`
	Where string `json:"where" enum:"window split vsplit tab"`
}

func useEditor(ctx context.Context, env *Env, args editorArgs) (Result, error) {
	switch args.Kind {
	case "open":
		return env.open(ctx, args)
	case "buffer", "selection":
		return env.current(ctx, args.Kind)
	}
	found, err := places(ctx, env.Files.Lua, args.Kind)
	if err != nil {
		return Result{}, err
	}
	if args.Path != "" {
		only, err := env.Gate.Project.Resolve(args.Path)
		if err != nil {
			return Result{}, err
		}
		found = slices.DeleteFunc(found, func(p place) bool {
			file, _ := env.Gate.Project.Resolve(p.Path)
			return file.Abs != only.Abs
		})
	}
	return Result{env.describe(ctx, found), "Editor: " + args.Kind}, nil
}

// current gives the user's buffer, or what was last selected in it.
func (env *Env) current(ctx context.Context, kind string) (Result, error) {
	var now struct {
		Buffer   editor.Buffer `msgpack:"buffer"`
		First    int           `msgpack:"first"`
		Selected []string      `msgpack:"selected"`
	}
	if err := env.Files.Lua.Call(ctx, "inspect.current", nil, &now); err != nil {
		return Result{}, err
	}
	name, lines, first := "[No Name]", now.Buffer.Lines(), 1
	switch {
	case now.Buffer.Path != "" && kind == "buffer":
		result, err := readFile(ctx, env, readArgs{Path: now.Buffer.Path})
		result.Text = result.Summary + "\n" + result.Text
		return result, err
	case now.Buffer.Path != "":
		file, err := env.readable(ctx, now.Buffer.Path)
		if name = file.Name; err != nil {
			return Result{}, err
		}
	case now.Buffer.Name != "" || now.Buffer.Buftype != "" || now.Buffer.TooLarge: // a list or a preview can show a secret
		return Result{}, errors.New("the buffer shows no file of the project; ask the user to select and send its text")
	}
	if kind == "selection" {
		if lines, first = now.Selected, now.First+1; len(lines) == 0 {
			return Result{}, errors.New("nothing has been selected in " + name)
		}
	}
	body, shown := env.numbered(lines, first)
	if shown < len(lines) {
		body += fmt.Sprintf("[%d more lines]", len(lines)-shown)
	}
	return Result{name + "\n" + body, "Editor: " + kind}, nil
}

func (env *Env) open(ctx context.Context, args editorArgs) (Result, error) {
	file, v, err := env.view(ctx, args.Path)
	if err != nil {
		return Result{}, err
	}
	doc, err := env.Files.Load(ctx, workspace.Ref{Path: cmp.Or(v.Doc.Path, file.Abs)})
	if err != nil {
		return Result{}, err
	}
	row := text.Follow(max(args.Line-1, 0), text.Diff(v.Lines, text.Bare(doc.Lines)))
	err = env.Files.Lua.Call(ctx, "window.show", map[string]any{"buf": doc.Buf, "row": row, "where": cmp.Or(args.Where, "window")}, nil)
	return Result{"Opened.", "Open " + file.Name}, err
}
