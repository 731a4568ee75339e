package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"aide/pkg/change"
	"aide/pkg/project"
	"aide/pkg/text"
)

func (env *Env) writable(ctx context.Context, name string) (project.Path, error) {
	if name == "" {
		return project.Path{}, errNoPath
	}
	file, err := env.Gate.Project.Resolve(name)
	if err != nil {
		return file, err
	}
	return file, env.Gate.Write(ctx, file)
}

type substitution struct {
	Old string `json:"old_string"`
	// New is nil where it was left out, which must not read as a deletion.
	New *string `json:"new_string"`
}

type editArgs struct {
	Path       string         `json:"path" need:""`
	Old        string         `json:"old_string"`
	New        *string        `json:"new_string"`
	ReplaceAll bool           `json:"replace_all"`
	Symbol     string         `json:"symbol"`
	StartLine  int            `json:"start_line"`
	EndLine    int            `json:"end_line"`
	Edits      []substitution `json:"edits"`
}

var errNoNew = errors.New("new_string is missing")

func editFile(ctx context.Context, env *Env, args editArgs) (Result, error) {
	file, err := env.writable(ctx, args.Path)
	if err != nil {
		return Result{}, err
	}
	if args.Old != "" {
		args.Edits = slices.Insert(args.Edits, 0, substitution{args.Old, args.New})
	}
	return env.rewrite(ctx, file, func(v change.View) ([]string, error) {
		lines := v.Lines
		if len(args.Edits) == 0 && args.Symbol != "" {
			return env.replaceSymbol(ctx, file, filetype(file, v), lines, args)
		}
		if len(args.Edits) == 0 {
			return env.replaceLines(file, lines, args)
		}
		for i, edit := range args.Edits {
			if err = errNoNew; edit.New != nil {
				lines, err = text.Substitute(lines, edit.Old, *edit.New, args.ReplaceAll)
			}
			if err != nil && len(args.Edits) > 1 {
				return nil, fmt.Errorf("no edit was made, since in edit %d %w", i+1, err)
			}
		}
		return lines, err
	})
}

func (env *Env) replaceLines(file project.Path, lines []string, args editArgs) ([]string, error) {
	last := cmp.Or(args.EndLine, args.StartLine)
	switch current, _ := env.Memory.knows(file, lines); {
	case args.StartLine == 0:
		return nil, errors.New("give old_string, symbol, start_line or edits; create_file makes a new file")
	case args.New == nil:
		return nil, errNoNew
	case !current:
		return nil, fmt.Errorf("%s has changed since you read it, or you have not; read it, or give old_string", file.Name)
	case args.StartLine < 1 || last < args.StartLine || last > len(lines):
		return nil, fmt.Errorf("that range is not in %s, which has %s", file.Name, text.Count(len(lines), "line"))
	}
	edit := text.Edit{Start: args.StartLine - 1, End: last}
	if *args.New != "" {
		edit.Lines = text.Retab(text.Bare(text.Lines(*args.New)), lines)
	}
	return text.Lines(text.Join(text.Apply(lines, []text.Edit{edit})) + "\n"), nil
}

// keepsNumbers reports whether an edit's lines begin as a read shows them, in place of lines that have no bar.
func keepsNumbers(lines []string, e text.Edit) bool {
	for i, line := range e.Lines {
		if line != "" && !strings.HasPrefix(line, strconv.Itoa(e.Start+i+1)+"|") {
			return false
		}
	}
	was := text.Join(lines[e.Start:e.End])
	return !text.Blank(text.Join(e.Lines)) && !text.Blank(was) && !strings.Contains(was, "|")
}

// stage stages what edit makes of a file, unless that has a placeholder for code.
func (env *Env) stage(ctx context.Context, file project.Path, edit func(change.View) ([]string, error)) (before change.View, edits []text.Edit, err error) {
	var after []string
	err = env.Changes.Rewrite(ctx, env.Files, file, func(v change.View) (_ []string, err error) {
		if after, err = edit(v); err != nil {
			return nil, err
		}
		before, edits = v, text.Diff(v.Lines, after)
		if slices.ContainsFunc(edits, func(e text.Edit) bool { return text.Elided(v.Lines[e.Start:e.End], e.Lines) }) {
			return nil, errors.New("a placeholder stands in place of code, so nothing was changed; write all of the text")
		}
		if slices.ContainsFunc(edits, func(e text.Edit) bool { return keepsNumbers(v.Lines, e) }) {
			return nil, errors.New("the new text has the line numbers of a read, so nothing was changed; leave them out")
		}
		return after, nil
	})
	if err == nil {
		env.Memory.wrote(file, before.Lines, after)
	}
	return before, edits, err
}

// rewrite stages one file's edit, and announces it.
func (env *Env) rewrite(ctx context.Context, file project.Path, edit func(change.View) ([]string, error)) (Result, error) {
	before, edits, err := env.stage(ctx, file, edit)
	if err != nil {
		return Result{}, err
	}
	added, removed := 0, 0
	for _, e := range edits {
		added, removed = added+len(e.Lines), removed+e.End-e.Start
	}
	summary := fmt.Sprintf("Edit %s:%d (+%d -%d)", file.Name, edits[0].Start+1, added, removed)
	return env.staged(ctx, summary, file, before, text.Apply(before.Lines, edits)), nil
}

// staged announces a change, and tells the model of the syntax errors that it added.
func (env *Env) staged(ctx context.Context, summary string, file project.Path, before change.View, after []string) Result {
	env.Staged()
	result := Result{summary + ": staged.", summary}
	if env.Changes.Count(change.Pending) == 0 {
		result.Text = summary + ": done."
	}
	if after == nil {
		return result
	}
	problems := env.Parser.AddedErrors(ctx, filetype(file, before), text.Join(before.Lines)+"\n", text.Join(after)+"\n")
	if len(problems) > 0 {
		result.Text += " It adds syntax errors; fix them:"
		result.Summary += ", with " + text.Count(len(problems), "syntax error")
	}
	for _, problem := range problems {
		result.Text += fmt.Sprintf("\n%s:%d: %s", file.Name, problem.Row+1, problem.Message)
	}
	return result
}
