package action

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"aide/pkg/llm"
	"aide/pkg/permit"
	"aide/pkg/prompt"
	"aide/pkg/syntax"
	"aide/pkg/text"
)

// Source is a set of kinds of context.
type Source uint

// The kinds of context, and the usual sets of them.
const (
	Imports Source = 1 << iota
	Signatures
	Around
	// Place tells a conversation which file the user is in.
	Place
	// Symbols is what a language server knows of the subject's names.
	Symbols
	Diagnostics
	// Nearby is a few lines on each side, to settle what a passage means.
	Nearby
	// Search is the project's code that best matches the user's text.
	Search
	Diff
	// Layout is the project's list of files, and the start of its README.
	Layout

	Code = Imports | Signatures | Around | Symbols
)

type source struct {
	bit  Source
	name string
	// large sources share a budget of their own, and need no subject.
	large  bool
	gather func(context.Context, *Request) ([]prompt.Part, error)
}

// sources are in the order of the message.
var sources = []source{
	{Search, "search", true, search},
	{Diff, "diff", true, uncommitted},
	{Layout, "layout", true, layout},
	{Place, "place", true, place},
	{Symbols, "lsp", false, symbols},
	{Imports, "imports", false, imports},
	{Signatures, "signatures", false, signatures},
	{Around, "around", false, around},
	{Nearby, "nearby", false, around},
	{Diagnostics, "diagnostics", false, diagnostics},
}

// gather returns the context of a request, with its subject in the middle.
func (r *Request) gather(ctx context.Context) ([]prompt.Part, error) {
	var large, parts []prompt.Part
	for _, source := range sources {
		if r.Context&source.bit == 0 || r.Subject.None && !source.large {
			continue
		}
		more, err := source.gather(ctx, r)
		if err != nil {
			return nil, err
		}
		if source.large {
			large = append(large, more...)
		} else {
			parts = append(parts, more...)
		}
	}
	after := slices.IndexFunc(parts, func(p prompt.Part) bool { return p.Tag == "after" || p.Tag == "problems" })
	if after < 0 {
		after = len(parts)
	}
	parts = slices.Insert(parts, after, r.Subject.parts()...)
	parts = prompt.Fit(parts, min(r.Config.Context.Budget, prompt.Room(r.model.Window)/4))
	return slices.Concat(prompt.Fit(large, r.largeBudget()), parts, r.given), nil
}

func (r *Request) nearby() (start, end int) {
	s, lines := r.Subject, r.Config.Context.Lines
	if r.Context&Nearby != 0 {
		lines = r.language.ContextLines
	}
	return max(s.Range.Start-lines, 0), min(s.Range.End+lines, len(s.Lines))
}

func around(_ context.Context, r *Request) ([]prompt.Part, error) {
	s := r.Subject
	start, end := r.nearby()
	return []prompt.Part{
		{Tag: "before", Text: text.Join(s.Lines[start:s.Range.Start]), Keep: prompt.Tail},
		{Tag: "after", Text: text.Join(s.Lines[s.Range.End:end])},
	}, nil
}

func imports(_ context.Context, r *Request) ([]prompt.Part, error) {
	if !r.Config.Context.Scope {
		return nil, nil
	}
	above := r.Subject.Lines[:r.Subject.Range.Start]
	start, _ := r.nearby()
	if start == 0 && r.Context&Around != 0 && llm.Tokens(len(text.Join(above))) < r.Config.Context.Budget/8 {
		return nil, nil // they are all among the lines before
	}
	return []prompt.Part{{Tag: "imports", Text: text.Join(syntax.Imports(above))}}, nil
}

func signatures(ctx context.Context, r *Request) ([]prompt.Part, error) {
	s := r.Subject
	if !r.Config.Context.Scope {
		return nil, nil
	}
	scopes := s.scopes
	if scopes == nil {
		scopes = r.Parser().Scopes(ctx, s.Filetype, s.Lines, min(s.Range.Start, len(s.Lines)-1))
	}
	var enclosing []string
	for _, scope := range scopes {
		if scope.Start < s.Range.Start {
			enclosing = append(enclosing, scope.Signature)
		}
	}
	return []prompt.Part{{Tag: "enclosing", Text: text.Join(enclosing), Keep: prompt.Tail}}, nil
}

func place(ctx context.Context, r *Request) ([]prompt.Part, error) {
	s := r.Subject
	if !s.None || s.Path == "" || !r.mayMention(ctx, s) {
		return nil, nil
	}
	return []prompt.Part{{Tag: "cursor", Text: fmt.Sprintf("%s:%d", s.Title(), r.Input.Cursor.Row+1)}}, nil
}

func (r *Request) mayMention(ctx context.Context, s *Subject) bool {
	return r.gate.Send(ctx, s.File, permit.Automatic) == nil
}

// layout lists a project's shallowest files first, so that a cut loses the deepest.
func layout(ctx context.Context, r *Request) ([]prompt.Part, error) {
	const mostTokens, mostInFolder = 6000, 25
	notes := r.Notes(ctx, r.Conversation.Root)
	names, err := notes.Project.Files(ctx)
	if err != nil {
		return nil, err
	}
	var parts []prompt.Part
	listed := map[string]int{}
	names = slices.DeleteFunc(names, func(name string) bool {
		folder := name[:strings.LastIndexByte(name, '/')+1]
		listed[folder]++
		return folder != "" && listed[folder] > mostInFolder
	})
	slices.SortStableFunc(names, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	for _, name := range names {
		if isReadme := strings.HasPrefix(strings.ToLower(name), "readme"); isReadme || slices.Contains([]string{"go.mod", "package.json", "Cargo.toml", "pyproject.toml", "Makefile"}, name) {
			if file := notes.File(name); file.Skipped == nil {
				parts = append(parts, prompt.Part{Tag: "file", Label: name, Text: file.Text})
			}
		}
	}
	return prompt.Fit(append(parts, prompt.Part{Tag: "files", Text: text.Join(names)}), mostTokens), nil
}
