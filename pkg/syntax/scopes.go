package syntax

import (
	"context"
	"slices"

	"aide/pkg/text"
)

// mediumSource is the size up to which a file is parsed whole when its window has errors, which the cuts may have caused.
const mediumSource = 80 << 10

// Scope is a function or class. Rows are zero-based and half-open, and include decorators and `export`.
type Scope struct {
	Start, End int
	Signature  string
}

// Scopes gives the functions and classes around a row, outermost first, or none where there is no parser.
// Of a large file it parses only a window.
func (p Parser) Scopes(ctx context.Context, filetype string, lines []string, row int) []Scope {
	return p.Scoper(filetype, lines).At(ctx, row)
}

// Scoper gives the scopes at many rows of a file, which it scans only once. It is for one goroutine.
type Scoper struct {
	parser   Parser
	filetype string
	size     int
	layout   layout // of a small file, only its language and lines
}

// Scoper prepares for Scopes at any number of rows.
func (p Parser) Scoper(filetype string, lines []string) Scoper {
	s := Scoper{p, filetype, sizeOf(lines), layout{language: languageOf(filetype), lines: lines}}
	if s.size > smallSource {
		s.layout = languageOf(filetype).layout(lines)
	}
	return s
}

// At is Parser.Scopes.
func (s Scoper) At(ctx context.Context, row int) []Scope {
	p, l, filetype, lines := s.parser, s.layout.language, s.filetype, s.layout.lines
	if row < 0 || row >= len(lines) {
		return nil
	}
	if s.size <= smallSource {
		scopes, _ := p.scopesIn(ctx, l, filetype, lines, row)
		return scopes
	}
	rows := s.layout.window(row)
	window := make([]string, len(rows))
	for i, kept := range rows {
		window[i] = lines[kept]
	}
	at, _ := slices.BinarySearch(rows, row)
	found, broken := p.scopesIn(ctx, l, filetype, window, at)
	if broken && l.grammar != nil && s.size <= mediumSource {
		scopes, _ := p.scopesIn(ctx, l, filetype, lines, row)
		return scopes
	}
	var scopes []Scope
	for _, scope := range found {
		scope.Start, scope.End = rows[scope.Start], rows[min(scope.End, len(rows))-1]+1
		if scope.Start <= row && row < scope.End {
			scopes = append(scopes, scope)
		}
	}
	return scopes
}

func (p Parser) scopesIn(ctx context.Context, l *language, filetype string, lines []string, row int) (scopes []Scope, broken bool) {
	if row >= len(lines) {
		return nil, false
	}
	symbols, broken := p.find(ctx, l, request{Filetype: filetype, Source: text.Join(lines), Focus: "row", Row: row, Reach: 1})
	for _, symbol := range symbols {
		if listed("function method class struct interface enum impl", symbol.Kind) {
			scopes = append(scopes, Scope{symbol.Start, symbol.End, symbol.Signature})
		}
	}
	return scopes, broken
}

// find gives the symbols around the request's row, and whether the source has errors.
// The symbols are nil only where there is no parser.
func (p Parser) find(ctx context.Context, l *language, r request) (symbols []Symbol, broken bool) {
	f := finder{language: l, source: r.Source + "\n", row: r.Row}
	p.parse(ctx, l, r, func(root *node) {
		f.found, broken = []Symbol{}, root.HasError
		f.visitChildren(root, place{outer: root, top: true})
	})
	return f.found, broken
}
