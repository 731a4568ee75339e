package action

import (
	"context"
	"errors"
	"slices"
	"time"

	"aide/pkg/editor"
	"aide/pkg/syntax"
	"aide/pkg/text"
	"aide/pkg/workspace"
)

// Target is what an action works on when it is given no range.
type Target string

// The targets.
const (
	// Selection is the given range alone.
	Selection Target = "selection"
	// Scope is the function or class around the cursor, else the paragraph.
	Scope Target = "scope"
	// Cursor is the place for new text.
	Cursor Target = "cursor"
	// Paragraph is the lines between blank ones.
	Paragraph Target = "paragraph"
	// Buffer is all of the buffer.
	Buffer Target = "buffer"
	// Diagnostic is the scope of the diagnostic nearest the cursor.
	Diagnostic Target = "diagnostic"
	// EachDiagnostic is the scope of each of the buffer's diagnostics.
	EachDiagnostic Target = "diagnostics"
	// EachQuickfix is the scope of each entry of the quickfix list.
	EachQuickfix Target = "quickfix"
	// Changes is a git diff.
	Changes Target = "diff"
	// Nothing takes no text of the buffer, even when given a range.
	Nothing Target = "none"
)

type target struct {
	reads    bool // whether it needs the buffer's text
	problems bool // whether it needs a diagnostic
	// find is nil where the buffer has no part in it.
	find func(*Pipeline, context.Context, *Subject, editor.Input) error
	// each runs the requests of a target that can need several, which then takes only one output.
	each func(context.Context, *Request) error
	only Output
}

// targets is a function, since its rows lead back to it.
func targets() map[Target]target {
	return map[Target]target{
		Selection:      {find: func(_ *Pipeline, _ context.Context, s *Subject, _ editor.Input) error { s.None = true; return nil }},
		Scope:          {reads: true, find: (*Pipeline).findScope},
		Cursor:         {reads: true, find: (*Pipeline).findCursor},
		Paragraph:      {reads: true, find: (*Pipeline).findParagraph},
		Buffer:         {reads: true, find: (*Pipeline).findBuffer},
		Diagnostic:     {reads: true, problems: true, find: (*Pipeline).findDiagnostic},
		EachDiagnostic: {reads: true, problems: true, find: (*Pipeline).findBuffer, each: eachDiagnostic, only: Edit},
		EachQuickfix:   {each: eachQuickfix, only: Edit},
		Changes:        {each: eachBatch, only: Answer},
		Nothing:        {},
	}
}

// Find resolves what a command works on.
func (p *Pipeline) Find(ctx context.Context, root string, want Target, in editor.Input) (*Subject, error) {
	return p.findIn(ctx, root, want, in, &Subject{Buffer: in.Buffer, Lines: in.Buffer.Lines()})
}

// findIn completes a subject that has its buffer and lines.
func (p *Pipeline) findIn(ctx context.Context, root string, want Target, in editor.Input, s *Subject) (*Subject, error) {
	if in.Buffer.TooLarge {
		return nil, workspace.ErrTooLarge
	}
	var err error
	if s.Path != "" {
		if s.File, err = p.Project(root).Resolve(s.Path); err != nil {
			return nil, err
		}
	}
	if find := targets()[want].find; find == nil {
		s.None = true
	} else if in.Range != nil {
		s.Range = *in.Range
	} else if err := find(p, ctx, s, in); err != nil {
		return nil, err
	}
	s.Place, s.Placement = s.Range, "place_replace"
	prefix, suffix := s.Range.Margins(s.Lines)
	switch {
	case want == Cursor && in.Range == nil:
		s.Placement = "place_insert"
	case s.None:
	case want == Cursor || in.Bang:
		s.Place, s.Placement = s.Range.Beside(s.Lines, p.Config.Edit.Bang == "after"), "place_"+p.Config.Edit.Bang
	case s.Range.Block:
		s.Placement = "place_block"
	case !text.Blank(prefix + suffix):
		s.Placement = "place_inline"
	}
	return s, nil
}

// lspPatience is how long a request waits for a language server.
const lspPatience = 400 * time.Millisecond

func (p *Pipeline) findScope(ctx context.Context, s *Subject, in editor.Input) error {
	for _, strategy := range p.Config.Context.RangeStrategy {
		if strategy == "lsp" {
			s.scopes = p.symbolsAround(ctx, s, in.Cursor.Row)
		} else {
			s.scopes = p.Parser().Scopes(ctx, s.Filetype, s.Lines, in.Cursor.Row)
		}
		if len(s.scopes) > 0 {
			inner := s.scopes[len(s.scopes)-1]
			s.Range = text.Range{Start: inner.Start, End: inner.End}
			return nil
		}
	}
	s.Range = text.Paragraph(s.Lines, in.Cursor.Row)
	return nil
}

// symbolsAround asks the buffer's language server for the functions and classes around a row, outermost first.
func (p *Pipeline) symbolsAround(ctx context.Context, s *Subject, row int) (scopes []syntax.Scope) {
	ctx, cancel := context.WithTimeout(ctx, lspPatience)
	defer cancel()
	var symbols []struct {
		Kind  string `msgpack:"kind"`
		Start int    `msgpack:"start"`
		End   int    `msgpack:"stop"`
	}
	if p.Lua.Stream(ctx, "scope.symbols", map[string]int{"buf": s.Buf, "tick": s.Tick}, nil, &symbols) != nil {
		return nil
	}
	kinds := []string{"Function", "Method", "Constructor", "Class", "Struct", "Interface", "Enum"}
	for _, symbol := range symbols {
		if symbol.Start <= row && row < symbol.End && symbol.End <= len(s.Lines) && slices.Contains(kinds, symbol.Kind) {
			scopes = append(scopes, syntax.Scope{Start: symbol.Start, End: symbol.End, Signature: s.Lines[symbol.Start]})
		}
	}
	slices.SortStableFunc(scopes, func(a, b syntax.Scope) int { return (b.End - b.Start) - (a.End - a.Start) })
	return scopes
}

func (*Pipeline) findParagraph(_ context.Context, s *Subject, in editor.Input) error {
	s.Range = text.Paragraph(s.Lines, in.Cursor.Row)
	return nil
}

func (*Pipeline) findBuffer(_ context.Context, s *Subject, _ editor.Input) error {
	s.Range = text.Range{End: len(s.Lines)}
	return nil
}

func (p *Pipeline) findDiagnostic(ctx context.Context, s *Subject, in editor.Input) error {
	if len(in.Diagnostics) == 0 {
		return errNoDiagnostic
	}
	distance := func(d editor.Problem) int { return max(d.Row-in.Cursor.Row, in.Cursor.Row-d.Row) }
	s.cursor.Row = slices.MinFunc(in.Diagnostics, func(a, b editor.Problem) int { return distance(a) - distance(b) }).Row
	in.Cursor = s.cursor
	return p.findScope(ctx, s, in)
}

// findCursor fills a blank line, adds whole lines above one whose start the cursor is on, and is exact elsewhere.
func (*Pipeline) findCursor(_ context.Context, s *Subject, in editor.Input) error {
	at, line := in.Cursor, s.Lines[in.Cursor.Row]
	switch {
	case text.Blank(line):
		s.Range = text.Range{Start: at.Row, End: at.Row + 1}
	case at.Col <= len(text.Indent(line)):
		s.Range = text.Range{Start: at.Row, End: at.Row}
	case at.Col < len(line) && text.Blank(line[at.Col:]): // Normal mode cannot stand after the last space
		s.Range = text.At(text.Pos{Row: at.Row, Col: len(line)})
	default:
		s.Range = text.At(at)
	}
	return nil
}

var (
	errNothingThere = errors.New("there is no text here; select some, or put the cursor on it")
	errNoDiagnostic = errors.New("there is no diagnostic here")
)
