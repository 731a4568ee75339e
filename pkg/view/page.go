// Package view makes the text that aide's windows show.
package view

import (
	"slices"
	"strings"

	"aide/pkg/markdown"
	"aide/pkg/text"
)

// Page is highlighted text that grows at its end.
type Page struct {
	lines []string
	marks []markdown.Marks
	folds [][2]int // rows, half-open

	// While open, the last line is unfinished Markdown, and scanner stands before it.
	open    bool
	scanner markdown.Scanner
	dirty   int // no row before this one has changed since the last patch
}

// Len is the number of lines.
func (p *Page) Len() int { return len(p.lines) }

// Cut drops the rows from one on.
func (p *Page) Cut(row int) {
	p.lines, p.marks, p.dirty = p.lines[:row], p.marks[:row], min(p.dirty, row)
	p.folds = slices.DeleteFunc(p.folds, func(fold [2]int) bool { return fold[1] > row })
	p.open, p.scanner = false, markdown.Scanner{}
}

func (p *Page) push(line string, marks markdown.Marks) {
	p.lines, p.marks = append(p.lines, line), append(p.marks, marks)
}

// Markdown continues the Markdown at the page's end.
func (p *Page) Markdown(more string) {
	if last := len(p.lines) - 1; p.open {
		more = p.lines[last] + more
		p.lines, p.marks, p.dirty = p.lines[:last], p.marks[:last], min(p.dirty, last)
	}
	for {
		line, rest, whole := strings.Cut(more, "\n")
		line = strings.TrimSuffix(line, "\r")
		marks, next := p.scanner.Line(line)
		if p.push(line, marks); !whole {
			p.open = true
			return
		}
		p.scanner, more = next, rest
	}
}

// end finishes any Markdown, closing a code block that was left open.
func (p *Page) end() {
	if !p.open {
		return
	}
	_, after := p.scanner.Line(p.lines[len(p.lines)-1])
	row := len(p.lines)
	for row > 0 && text.Blank(p.lines[row-1]) {
		row--
	}
	if p.Cut(row); after.Open.Mark != "" {
		p.Line(after.Open.Mark, "Fence")
	}
}

// Line adds text in one highlight group, or in none.
func (p *Page) Line(content, group string) {
	p.end()
	for line := range strings.SplitSeq(content, "\n") {
		if group == "" {
			p.push(line, "")
		} else {
			p.push(line, markdown.Whole(line, group))
		}
	}
}

// Marked adds one line with its own highlights.
func (p *Page) Marked(line string, marks markdown.Marks) {
	p.end()
	p.push(strings.ReplaceAll(line, "\n", " "), marks)
}

// Gap parts what follows from what went before.
func (p *Page) Gap() {
	if p.end(); len(p.lines) > 0 && p.lines[len(p.lines)-1] != "" {
		p.push("", "")
	}
}

// Fold adds a line with details folded under it.
func (p *Page) Fold(title, group, details string) {
	p.Line("▸ "+text.Clip(title, 200), group)
	if details = strings.TrimRight(details, "\n"); details != "" {
		start := len(p.lines) - 1
		// Indented by four, it is plain text to any Markdown renderer.
		p.Line("    "+strings.ReplaceAll(details, "\n", "\n    "), "")
		p.folds = append(p.folds, [2]int{start, len(p.lines)})
	}
}

// Diff adds the lines of a unified diff.
func (p *Page) Diff(lines []string) {
	groups := map[string]string{"+": "Added", "-": "Removed", "@": "Dim"}
	for _, line := range lines {
		p.Line(text.Visible(line), groups[line[:min(len(line), 1)]])
	}
}
