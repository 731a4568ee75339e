package tool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"aide/pkg/project"
	"aide/pkg/syntax"
	"aide/pkg/text"
)

// mostNamed bounds the definitions that an error lists.
const mostNamed = 30

// definition finds the one symbol of a name, which may leave out its owners. A row inside one picks among several.
func definition(symbols []syntax.Symbol, name string, row int) (syntax.Symbol, error) {
	name = strings.NewReplacer("::", ".", ":", ".", "(", "", ")", "", "*", "").Replace(name)
	var exact, partial []syntax.Symbol
	for _, s := range symbols {
		switch {
		case row >= 0 && (row < s.DocStart || row >= s.End):
		case s.Name == name:
			exact = append(exact, s)
		case strings.HasSuffix(s.Name, "."+name):
			partial = append(partial, s)
		}
	}
	if exact == nil {
		exact = partial
	}
	list := func(symbols []syntax.Symbol) string {
		var names []string
		for _, s := range symbols[:min(len(symbols), mostNamed)] {
			names = append(names, fmt.Sprintf("%s (line %d)", s.Name, s.Start+1))
		}
		return strings.Join(names, ", ")
	}
	switch {
	case len(exact) == 1:
		return exact[0], nil
	case len(exact) > 1:
		return syntax.Symbol{}, fmt.Errorf("several definitions fit: %s; give the full name, or its line too", list(exact))
	case len(symbols) == 0:
		return syntax.Symbol{}, errors.New("no definitions are known in this file; give old_string")
	}
	return syntax.Symbol{}, fmt.Errorf("%s is not defined there; there are %s", name, list(symbols))
}

// replaceSymbol puts new text in place of a definition. Its comment stays unless the text brings its own.
func (env *Env) replaceSymbol(ctx context.Context, file project.Path, language string, lines []string, args editArgs) ([]string, error) {
	if args.New == nil {
		return nil, errNoNew
	}
	symbols := env.Parser.Outline(ctx, language, text.Join(lines))
	s, err := definition(symbols, args.Symbol, args.StartLine-1)
	if err != nil {
		return nil, err
	}
	if env.Memory.outdated(file, lines) {
		return nil, fmt.Errorf("%s has changed since you read it; read lines %d-%d first", file.Name, s.DocStart+1, s.End)
	}
	if slices.ContainsFunc(symbols, func(other syntax.Symbol) bool {
		return other != s && other.Depth <= s.Depth && (other.Start == s.Start || other.End == s.End && other.Start >= s.Start || other.End == s.Start+1)
	}) {
		return nil, fmt.Errorf("%s shares a line with other code; give old_string", s.Name)
	}
	edit := text.Edit{Start: s.DocStart, End: s.End}
	if !text.Blank(*args.New) {
		edit.Lines = text.Bare(text.Lines(strings.Trim(*args.New, "\r\n")))
		if !commented(edit.Lines, lines[s.DocStart:s.Start]) {
			edit.Start = s.Start
		}
		if decorates(lines[s.Start]) && !slices.ContainsFunc(edit.Lines, decorates) {
			return nil, fmt.Errorf("that would drop %s; include it, or remove it by old_string", strings.TrimSpace(lines[s.Start]))
		}
		rows := text.Range{Start: edit.Start, End: edit.End}
		edit.Lines = text.Fit(edit.Lines, lines, rows, rows)
	}
	return text.Lines(text.Join(text.Apply(lines, []text.Edit{edit})) + "\n"), nil
}

// commented reports whether new lines open with a comment in the manner of the old one.
func commented(lines, comment []string) bool {
	return len(comment) > 0 && !decorates(lines[0]) && strings.HasPrefix(strings.TrimSpace(lines[0]), head(strings.TrimSpace(comment[0]), 1))
}

func decorates(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "@") || strings.HasPrefix(line, "#[")
}
