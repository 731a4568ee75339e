package tool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"aide/pkg/change"
	"aide/pkg/project"
	"aide/pkg/text"
	"aide/pkg/workspace"
)

type renameArgs struct {
	Path    string `json:"path" need:""`
	Line    int    `json:"line"`
	Symbol  string `json:"symbol" need:""`
	NewName string `json:"new_name" need:""`
}

// serverEdit is a language server's edit. Its columns count in Encoding.
type serverEdit struct {
	Path     string   `msgpack:"path"`
	From     text.Pos `msgpack:"from"`
	To       text.Pos `msgpack:"to"`
	Text     string   `msgpack:"text"`
	Encoding string   `msgpack:"encoding"`
}

// byteColumn converts a column that counts in an encoding's units.
func byteColumn(line string, units int, encoding string) int {
	if encoding == "utf-8" {
		return min(units, len(line))
	}
	for at, r := range line {
		if units <= 0 {
			return at
		}
		if units--; encoding == "utf-16" && utf16.RuneLen(r) == 2 {
			units--
		}
	}
	return len(line)
}

func applyServerEdits(lines []string, edits []serverEdit) ([]string, error) {
	starts := []int{0}
	for row, line := range lines {
		starts = append(starts, starts[row]+len(line)+1)
	}
	offset := func(p text.Pos, encoding string) int {
		if p.Row < 0 || p.Row >= len(lines) {
			return starts[len(lines)]
		}
		return starts[p.Row] + byteColumn(lines[p.Row], p.Col, encoding)
	}
	slices.SortStableFunc(edits, func(a, b serverEdit) int { return offset(a.From, a.Encoding) - offset(b.From, b.Encoding) })
	var out strings.Builder
	source, next := text.Join(lines)+"\n", 0
	for _, edit := range edits {
		from, to := offset(edit.From, edit.Encoding), offset(edit.To, edit.Encoding)
		if from < next || to < from {
			return nil, errors.New("the server's edits overlap")
		}
		out.WriteString(source[next:from] + edit.Text)
		next = to
	}
	return text.Bare(text.Lines(out.String() + source[next:])), nil
}

// renaming is one file's share of a rename: its text as the server saw it, and as the server would have it.
type renaming struct {
	file          project.Path
	before, after []string
}

// onto makes the rename in a view, except in the lines that are staged, which the server never saw.
func (r renaming) onto(lines []string) []string {
	staged := text.Diff(r.before, lines)
	edits := text.Diff(r.before, r.after)
	if len(r.before) == len(r.after) { // line by line, so that a staged line holds up no neighbour
		edits = nil
		for row, line := range r.after {
			if line != r.before[row] {
				edits = append(edits, text.Edit{Start: row, End: row + 1, Lines: []string{line}})
			}
		}
	}
	var moved []text.Edit
	for _, edit := range edits {
		if !slices.ContainsFunc(staged, func(s text.Edit) bool { return s.Start < edit.End && edit.Start < s.End }) {
			moved = append(moved, text.Shift([]text.Edit{edit}, text.Follow(edit.Start, staged)-edit.Start)...)
		}
	}
	return text.Apply(lines, moved)
}

// renamings takes every file through the gate before any is changed.
func (env *Env) renamings(ctx context.Context, edits []serverEdit) (all []renaming, err error) {
	slices.SortStableFunc(edits, func(a, b serverEdit) int { return strings.Compare(a.Path, b.Path) })
	for len(edits) > 0 {
		count := 1
		for count < len(edits) && edits[count].Path == edits[0].Path {
			count++
		}
		var r renaming
		if r.file, err = env.writable(ctx, edits[0].Path); err != nil {
			return nil, err
		}
		doc, err := env.Files.LoadText(ctx, workspace.Ref{Path: r.file.Abs})
		if err != nil {
			return nil, err
		}
		if v, _ := env.Changes.View(ctx, env.Files, r.file.Abs); v.Missing || !doc.Editable {
			return nil, fmt.Errorf("%s is read-only, or is being moved or deleted", r.file.Name)
		}
		r.before = text.Bare(doc.Lines)
		if r.after, err = applyServerEdits(r.before, edits[:count]); err != nil {
			return nil, err
		}
		all, edits = append(all, r), edits[count:]
	}
	return all, nil
}

func renameSymbol(ctx context.Context, env *Env, args renameArgs) (Result, error) {
	query, err := env.locate(ctx, serverArgs{Kind: "rename", Path: args.Path, Line: args.Line, Symbol: args.Symbol})
	if err != nil {
		return Result{}, err
	}
	var edits []serverEdit
	query.Symbol = args.NewName
	env.Files.CatchUp(ctx) // so that the server sees what is on disk
	if err := env.await(ctx, "lsp.ask", query, &edits); err != nil {
		return Result{}, err
	}
	if len(edits) == 0 {
		return Result{}, errors.New("the server found nothing to rename there; give the line that defines it")
	}
	files, err := env.renamings(ctx, edits)
	if err != nil {
		return Result{}, fmt.Errorf("nothing was renamed: %w", err)
	}
	unseen := env.oldNames(ctx, args.Symbol)
	var names []string
	for _, r := range files {
		if v, err := env.Changes.View(ctx, env.Files, r.file.Abs); err == nil && slices.Equal(r.onto(v.Lines), v.Lines) {
			continue
		}
		if _, _, err := env.stage(ctx, r.file, func(v change.View) ([]string, error) { return r.onto(v.Lines), nil }); err != nil {
			env.Staged()
			return Result{}, fmt.Errorf("the rename stopped after %s: %w", text.Count(len(names), "file"), err)
		}
		names = append(names, r.file.Name)
	}
	summary := fmt.Sprintf("Rename %s to %s (%s)", args.Symbol, args.NewName, text.Count(len(names), "file"))
	result := env.staged(ctx, summary, project.Path{}, change.View{}, nil)
	result.Text += "\n" + env.list(names, "", "grep for the new name")
	if len(unseen) > 0 {
		result.Text += "The server cannot see your staged lines; rename in these yourself:\n" + env.list(unseen, "", "grep for the old name")
	}
	return result, nil
}

// oldNames lists the staged lines that have a symbol's name.
func (env *Env) oldNames(ctx context.Context, symbol string) (found []string) {
	word := wordOf(symbol)
	for _, path := range env.Changes.Staged() {
		file, _ := env.Gate.Project.Resolve(path)
		v, _ := env.Changes.View(ctx, env.Files, path) // what is no text has no lines to find
		for _, edit := range text.Diff(v.Lines, text.Bare(v.Doc.Lines)) {
			for row := edit.Start; row < edit.End; row++ {
				if word.MatchString(v.Lines[row]) {
					found = append(found, fmt.Sprintf("%s:%d:%s", file.Name, row+1, v.Lines[row]))
				}
			}
		}
	}
	return found
}
