package text

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Substitute replaces the one place where old stands, or every place. It looks for the exact text, then
// for whole lines without their trailing space, then for those lines at another indentation.
func Substitute(lines []string, old, replacement string, all bool) ([]string, error) {
	old, replacement = strings.ReplaceAll(old, "\r\n", "\n"), strings.ReplaceAll(replacement, "\r\n", "\n")
	if old == "" {
		return nil, errors.New("the text to replace is empty")
	}
	whole := Join(lines) + "\n"
	search, with := Lines(old), Lines(replacement)
	switch rows := occurrences(whole, old); {
	case len(rows) > 1 && !all:
		return nil, ambiguous(rows)
	case len(rows) == 1 && len(search) == 1 && len(with) > 1 && tooShallow(search[0], lines[rows[0]]):
	case len(rows) > 0:
		// A search that has indentation shows that the model knows the file's.
		if first, rest, several := strings.Cut(replacement, "\n"); several && !slices.ContainsFunc(search, indented) && !strings.Contains(first, "`") {
			replacement = first + "\n" + Join(Retab(strings.Split(rest, "\n"), lines))
		}
		return Lines(strings.ReplaceAll(whole, old, replacement)), nil
	}
	if replacement == "" {
		with = nil
	}
	for _, fit := range []fitter{sameLines, reindented} {
		var edits []Edit
		var rows []int
		for row := 0; row+len(search) <= len(lines) && !Blank(old); row++ {
			if fitted, matches := fit(lines, row, search, with); matches {
				if rows = append(rows, row); len(edits) == 0 || edits[len(edits)-1].End <= row {
					edits = append(edits, Edit{row, row + len(search), fitted})
				}
			}
		}
		if len(rows) > 1 && !all {
			return nil, ambiguous(rows)
		}
		if len(rows) > 0 {
			return Lines(Join(Apply(lines, edits)) + "\n"), nil
		}
	}
	return nil, notFound(lines, search)
}

// tooShallow reports whether a search is a whole line with only some of its indentation, which the replacement's other lines then lack too.
func tooShallow(search, line string) bool {
	return indented(search) && filled(search) && len(Indent(search)) < len(Indent(line)) && strings.TrimSpace(search) == strings.TrimSpace(line)
}

// listedMatches is how many rows an error names.
const listedMatches = 8

// occurrences gives the rows of the first matches, overlapping ones too.
func occurrences(whole, part string) (rows []int) {
	for from := 0; len(rows) < listedMatches; from++ {
		i := strings.Index(whole[from:], part)
		if i < 0 {
			break
		}
		from += i
		rows = append(rows, strings.Count(whole[:from], "\n"))
	}
	return rows
}

func ambiguous(rows []int) error {
	var numbers []string
	for _, row := range rows[:min(len(rows), listedMatches)] {
		numbers = append(numbers, fmt.Sprint(row+1))
	}
	return fmt.Errorf("the text matches more than once, at lines %s; add lines around it, or set replace_all", strings.Join(numbers, ", "))
}

// fitter reports whether search matches at a row, and gives the replacement as it should stand there.
type fitter func(lines []string, row int, search, with []string) ([]string, bool)

func sameLines(lines []string, row int, search, with []string) ([]string, bool) {
	found := lines[row : row+len(search)]
	if !slices.EqualFunc(found, search, func(a, b string) bool { return strings.TrimRight(a, " \t") == strings.TrimRight(b, " \t") }) {
		return nil, false
	}
	return Apply(found, Diff(search, with)), true
}

func reindented(lines []string, row int, search, with []string) ([]string, bool) {
	found := lines[row : row+len(search)]
	if !slices.EqualFunc(found, search, func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }) {
		return nil, false
	}
	style := step(lines)
	for _, tab := range []int{strings.Count(step(slices.Concat(search, with)), " "), strings.Count(style, " "), 4, 2, 8} {
		shift, uniform := commonShift(found, search, tab)
		if tab == 0 || !uniform {
			continue
		}
		edits := Diff(search, with)
		for i := range edits {
			edits[i].Lines = shifted(edits[i].Lines, shift, tab, style == "\t")
		}
		return Apply(found, edits), true
	}
	return nil, false
}

func depth(line string, tab int) int {
	indent := Indent(line)
	return len(indent) + strings.Count(indent, "\t")*(tab-1)
}

// commonShift is the number of columns by which every found line is deeper than the line searched for.
func commonShift(found, search []string, tab int) (shift int, uniform bool) {
	first := slices.IndexFunc(found, filled)
	shift = depth(found[first], tab) - depth(search[first], tab)
	for i, line := range found {
		if filled(line) && depth(line, tab)-depth(search[i], tab) != shift {
			return 0, false
		}
	}
	return shift, true
}

func shifted(lines []string, shift, tab int, tabs bool) []string {
	moved := make([]string, len(lines))
	for i, line := range lines {
		if Blank(line) {
			continue
		}
		indent := strings.Repeat(" ", max(depth(line, tab)+shift, 0))
		if tabs {
			indent = strings.ReplaceAll(indent, strings.Repeat(" ", tab), "\t")
		}
		moved[i] = indent + line[len(Indent(line)):]
	}
	return moved
}

// notFound shows the lines that are most like those searched for.
func notFound(lines, search []string) error {
	search = search[:min(len(search), 12)]
	best, most := 0, 0
	for row := range lines {
		score := 0
		for i := 0; i < len(search) && row+i < len(lines); i++ {
			score += sharedEnds(strings.TrimSpace(lines[row+i]), strings.TrimSpace(search[i]))
		}
		if score > most {
			best, most = row, score
		}
	}
	if most < 3 {
		return errors.New("the text was not found; read the file again")
	}
	return fmt.Errorf("the text was not found; the nearest is at line %d:\n%s", best+1, Join(lines[best:min(best+len(search), len(lines))]))
}

// sharedEnds counts the bytes with which two lines both begin or both end.
func sharedEnds(a, b string) int {
	head, tail, shorter := 0, 0, min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head + tail
}
