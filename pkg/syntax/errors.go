package syntax

import (
	"context"
	"slices"
	"strings"

	"aide/pkg/text"
)

const (
	maxProblems = 10
	maxExcerpt  = 60
)

// Problem is a syntax error at a zero-based row.
type Problem struct {
	Row     int
	Message string
}

// fault is a problem with what identifies it across an edit.
type fault struct {
	Problem
	line               string
	startByte, endByte int
}

// AddedErrors gives the first few syntax errors that an edit added. Those that were there before
// are not its doing, and may be gaps in the grammar. With no parser there are none.
func (p Parser) AddedErrors(ctx context.Context, filetype, before, after string) []Problem {
	if before == after || listed("markdown help text", filetype) {
		return nil
	}
	l := languageOf(filetype)
	old, edited, offset := text.Lines(before), text.Lines(after), 0
	if l.grammar == nil {
		var tail int
		offset, tail = l.layout(old).untouched(edited)
		old, edited = old[offset:len(old)-tail], edited[offset:len(edited)-tail]
	}
	added, _ := p.faults(ctx, l, filetype, edited)
	if len(added) == 0 {
		return nil
	}
	known, parsed := p.faults(ctx, l, filetype, old)
	if !parsed {
		return nil
	}
	// Errors on unchanged lines pair up first, so that the one reported is the new one.
	added, known = cancelPairs(added, known, func(f fault) string { return f.Message + f.line })
	added, _ = cancelPairs(added, known, func(f fault) string { return f.Message })
	var problems []Problem
	for i, f := range added {
		holdsNext := i+1 < len(added) && added[i+1].startByte < f.endByte // which is the more exact
		if f.Row += offset; !holdsNext && len(problems) < maxProblems && !slices.Contains(problems, f.Problem) {
			problems = append(problems, f.Problem)
		}
	}
	return problems
}

// untouched counts the lines, in whole chunks at each end of the file, that an edit left alone.
func (l layout) untouched(edited []string) (head, tail int) {
	common := min(len(l.lines), len(edited))
	first, last := 0, 0
	for first < common && l.lines[first] == edited[first] {
		first++
	}
	for last < common-first && l.lines[len(l.lines)-1-last] == edited[len(edited)-1-last] {
		last++
	}
	for _, start := range l.chunks() {
		if start < first {
			head = start
		} else if start > len(l.lines)-last {
			return head, len(l.lines) - start
		}
	}
	return head, 0
}

func (p Parser) faults(ctx context.Context, l *language, filetype string, lines []string) (faults []fault, parsed bool) {
	source := text.Join(lines)
	var visit func(n *node)
	visit = func(n *node) {
		row := min(n.Start, len(lines)-1)
		f := fault{Problem{Row: row}, strings.TrimSpace(lines[row]), n.StartByte, n.EndByte}
		switch {
		case n.Missing:
			f.Message = "missing `" + n.Type + "`"
		case n.Type == "ERROR" || !slices.ContainsFunc(n.children(), func(child *node) bool { return child.HasError }):
			excerpt, _, several := strings.Cut(strings.TrimSpace(n.text(source)), "\n")
			f.Message = "syntax error at `"
			if several {
				f.Message = "syntax error in the lines from `"
			}
			f.Message += strings.ToValidUTF8(excerpt[:min(len(excerpt), maxExcerpt)], "") + "`"
		}
		if f.Message != "" {
			faults = append(faults, f)
		}
		for _, child := range n.children() {
			if child.HasError {
				visit(child)
			}
		}
	}
	parsed = p.parse(ctx, l, request{Filetype: filetype, Source: source, Focus: "errors"}, func(root *node) {
		if root.HasError {
			visit(root)
		}
	})
	return faults, parsed
}

// cancelPairs removes from both lists the faults that pair up by key.
func cancelPairs(a, b []fault, key func(fault) string) (restA, restB []fault) {
	without := func(from, others []fault) []fault {
		counts := map[string]int{}
		for _, f := range others {
			counts[key(f)]++
		}
		return slices.DeleteFunc(slices.Clone(from), func(f fault) bool {
			counts[key(f)]--
			return counts[key(f)] >= 0
		})
	}
	return without(a, b), without(b, a)
}
