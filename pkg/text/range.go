package text

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Pos is a zero-based row and byte column.
type Pos struct {
	Row int `msgpack:"row"`
	Col int `msgpack:"col"`
}

// Range is the rows Start to End, half-open. With no Cols it covers them whole,
// and may be empty: a place between two lines.
type Range struct {
	Start int `msgpack:"start"`
	End   int `msgpack:"stop"`
	// Cols holds the selected bytes of each row, half-open.
	Cols  [][2]int `msgpack:"cols"`
	Block bool     `msgpack:"block"`
}

// At is the empty range at a position.
func At(p Pos) Range {
	return Range{Start: p.Row, End: p.Row + 1, Cols: [][2]int{{p.Col, p.Col}}}
}

// Linewise reports whether the range covers its rows whole.
func (r Range) Linewise() bool { return len(r.Cols) == 0 }

// split cuts one row of the range at its columns, clamped and widened to whole characters.
func (r Range) split(lines []string, row int) (before, inside, after string) {
	line := lines[row]
	if r.Linewise() {
		return "", line, ""
	}
	cols := r.Cols[row-r.Start]
	from := min(max(cols[0], 0), len(line))
	to := min(max(cols[1], from), len(line))
	for from > 0 && from < len(line) && !utf8.RuneStart(line[from]) {
		from--
	}
	for to < len(line) && !utf8.RuneStart(line[to]) {
		to++
	}
	return line[:from], line[from:to], line[to:]
}

// Of returns the selected text, by row.
func (r Range) Of(lines []string) []string {
	selected := make([]string, 0, r.End-r.Start)
	for row := r.Start; row < r.End; row++ {
		_, inside, _ := r.split(lines, row)
		selected = append(selected, inside)
	}
	return selected
}

// Margins returns the text before the range on its first row, and after it on its last.
func (r Range) Margins(lines []string) (prefix, suffix string) {
	if r.Start == r.End {
		return "", ""
	}
	prefix, _, _ = r.split(lines, r.Start)
	_, _, suffix = r.split(lines, r.End-1)
	return prefix, suffix
}

// Beside is the empty range just after r, or just before it.
func (r Range) Beside(lines []string, after bool) Range {
	if r.Linewise() {
		if after {
			return Range{Start: r.End, End: r.End}
		}
		return Range{Start: r.Start, End: r.Start}
	}
	edges := make([][2]int, len(r.Cols))
	for i := range edges {
		before, inside, _ := r.split(lines, r.Start+i)
		col := len(before)
		if after {
			col += len(inside)
		}
		edges[i] = [2]int{col, col}
	}
	switch {
	case r.Block:
		return Range{Start: r.Start, End: r.End, Cols: edges, Block: true}
	case after:
		return At(Pos{r.End - 1, edges[len(edges)-1][0]})
	default:
		return At(Pos{r.Start, edges[0][0]})
	}
}

// Replace returns the range's rows with the selected text replaced.
func (r Range) Replace(lines, with []string) ([]string, error) {
	rows := slices.Clone(with)
	if !r.Block {
		prefix, suffix := r.Margins(lines)
		rows[0] = prefix + rows[0]
		rows[len(rows)-1] += suffix
		return r.keepBytes(lines, rows), nil
	}
	if len(rows) != r.End-r.Start {
		return nil, fmt.Errorf("the block has %d lines but the reply has %d", r.End-r.Start, len(rows))
	}
	for i := range rows {
		before, _, after := r.split(lines, r.Start+i)
		rows[i] = before + rows[i] + after
	}
	return r.keepBytes(lines, rows), nil
}

// keepBytes restores what no reply can hold: stray carriage returns, and bytes that are not UTF-8.
func (r Range) keepBytes(lines, rows []string) []string {
	replaced := lines[r.Start:r.End]
	if slices.Equal(Bare(replaced), replaced) || !utf8.ValidString(Join(rows)) { // such bytes are the margins' own
		return rows
	}
	return KeepEnds(replaced, Bare(rows))
}

// Paragraph is the run of non-blank lines around a row, or that row when it is blank.
func Paragraph(lines []string, row int) Range {
	r := Range{Start: row, End: row + 1}
	if Blank(lines[row]) {
		return r
	}
	for r.Start > 0 && !Blank(lines[r.Start-1]) {
		r.Start--
	}
	for r.End < len(lines) && !Blank(lines[r.End]) {
		r.End++
	}
	return r
}

// TrimEcho takes off a reply the text around the range, which some models repeat.
// Short margins stay, since a bracket or a quote may well be meant.
func (r Range) TrimEcho(lines, reply []string) []string {
	if r.Linewise() {
		return trimContext(reply, lines[:r.Start], r.Of(lines), lines[r.End:])
	}
	prefix, suffix := r.Margins(lines)
	prefix = strings.TrimLeft(prefix, " \t")
	if r.Block || len(strings.TrimSpace(prefix+suffix)) < 4 || prefix != "" && strings.HasPrefix(Join(r.Of(lines)), prefix) {
		return reply
	}
	inner, began := strings.CutPrefix(strings.TrimLeft(Join(reply), " \t"), prefix)
	inner, ended := strings.CutSuffix(inner, suffix)
	if !began || !ended {
		return reply
	}
	return strings.Split(inner, "\n")
}

// FindLine returns the one row that holds a text's first line, at whatever indentation.
func FindLine(lines []string, text string) (row int, found bool) {
	first, _ := firstFilled(Lines(text))
	same := func(line string) bool { return strings.TrimSpace(line) == strings.TrimSpace(first) }
	row = slices.IndexFunc(lines, same)
	return row, row >= 0 && !slices.ContainsFunc(lines[row+1:], same)
}
