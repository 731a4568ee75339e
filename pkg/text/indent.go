package text

import (
	"slices"
	"strings"
)

// Blank reports whether a text holds only white space.
func Blank(text string) bool { return strings.TrimSpace(text) == "" }

// Indent is a line's leading spaces and tabs.
func Indent(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

func filled(line string) bool { return !Blank(line) }

func indented(line string) bool { return Indent(line) != "" }

// firstFilled returns the first line that is not blank, and the lines after it.
func firstFilled(lines []string) (line string, rest []string) {
	if i := slices.IndexFunc(lines, filled); i >= 0 {
		return lines[i], lines[i+1:]
	}
	return "", nil
}

// shallowest is the least indentation of any line that is not blank.
func shallowest(lines []string) string {
	first, rest := firstFilled(lines)
	least := Indent(first)
	for _, line := range rest {
		if indent := Indent(line); len(indent) < len(least) && filled(line) {
			least = indent
		}
	}
	return least
}

// step is one level of the lines' indentation: a tab, some spaces, or nothing when none is indented.
func step(lines []string) string {
	tabs, spaces, width, previous := 0, 0, 0, 0
	for _, line := range lines {
		indent := Indent(line)
		switch {
		case Blank(line) || strings.HasPrefix(line[len(indent):], "*"): // a block comment aligns by one space
		case strings.HasPrefix(indent, "\t"):
			tabs++
		default:
			if gap := max(len(indent)-previous, previous-len(indent)); gap > 1 && (width == 0 || gap < width) {
				width = gap
			}
			previous, spaces = len(indent), spaces+min(len(indent), 1)
		}
	}
	switch {
	case tabs > 0 && tabs >= spaces:
		return "\t"
	case width > 4 && width%4 == 0: // two levels at once
		width = 4
	}
	return strings.Repeat(" ", width)
}

// restyle turns tabs into spaces or the reverse, as the place has it. Lines that stand there already are kept.
func restyle(lines, place []string, to string) []string {
	from := step(lines)
	if from == "" || to == "" || (from == "\t") == (to == "\t") {
		return lines
	}
	kept := lineSet(place)
	restyled := slices.Clone(lines)
	for i, line := range lines {
		if indent := Indent(line); !kept[line] {
			restyled[i] = strings.ReplaceAll(indent, from, to) + line[len(indent):]
		}
	}
	return restyled
}

// Retab indents new lines with tabs for a file that has only those, unless they show a reason for their spaces.
func Retab(lines, file []string) []string {
	spaced := func(line string) bool { return strings.HasPrefix(line, "  ") && filled(line) }
	deliberate := func(line string) bool {
		return strings.HasPrefix(line, "\t") || strings.Contains(line, "`") || strings.Contains(line, `"""`)
	}
	if step(file) != "\t" || slices.ContainsFunc(file, spaced) || slices.ContainsFunc(lines, deliberate) {
		return lines
	}
	return restyle(lines, nil, "\t")
}

func lineSet(lines []string) map[string]bool {
	set := make(map[string]bool, len(lines))
	for _, line := range lines {
		set[line] = true
	}
	return set
}

// reindent swaps the indentation that all lines share for another.
func reindent(lines []string, to string) []string {
	from, moved := shallowest(lines), slices.Clone(lines)
	for i, line := range lines {
		if filled(line) {
			moved[i] = to + line[len(from):]
		}
	}
	return moved
}

func opensBlock(line string) bool {
	line = strings.TrimSpace(line)
	return line != "" && strings.ContainsRune(":{([", rune(line[len(line)-1])) ||
		strings.HasSuffix(line, " then") || strings.HasSuffix(line, " do") ||
		strings.HasSuffix(line, ")") && strings.Contains(line, "function") && !strings.Contains(line, " end")
}

// Fit indents a reply for the range that it replaces. Lines added next to a range are fitted like it.
func Fit(reply, lines []string, r, like Range) []string {
	if r.Block {
		return reply
	}
	place := lines[like.Start:like.End]
	level := step(place)
	if level == "" {
		const nearby = 200
		level = step(lines[max(r.Start-nearby, 0):min(r.End+nearby, len(lines))])
	}
	reply = restyle(reply, place, level)
	prefix, _ := r.Margins(lines)
	switch {
	case filled(prefix):
		return fitMidLine(reply, lines[r.Start], len(prefix), r.Of(lines)[0] == "")
	case !slices.ContainsFunc(place, filled):
		reply = fitGap(reply, lines[:r.Start], lines[r.End:], level)
	default:
		reply = fitLines(reply, place)
	}
	return append([]string{strings.TrimPrefix(reply[0], prefix)}, reply[1:]...)
}

func fitLines(reply, place []string) []string {
	first, rest := firstFilled(reply)
	was, wasRest := firstFilled(place)
	if Indent(first) == Indent(was) {
		return reply
	}
	// Some models strip their reply, which takes the indentation off its first line alone.
	if Indent(first) == "" && len(rest) > 0 && opensBlock(first) == opensBlock(was) &&
		shallowest(rest) == shallowest(wasRest) && shallowest(rest) != "" {
		return append([]string{Indent(was) + reply[0]}, reply[1:]...)
	}
	fitted := reindent(reply, shallowest(place))
	if slices.Equal(fitted, place) && shallowest(reply) != "" {
		return reply // indentation was the whole change
	}
	return fitted
}

// fitMidLine fits a reply whose first line goes on from some text.
func fitMidLine(reply []string, line string, col int, inserting bool) []string {
	first, rest := reply[0], reply[1:]
	if spaced := Indent(line[col:]) != ""; !spaced && (!inserting || Blank(line[col-1:col])) {
		first = strings.TrimLeft(first, " \t")
	}
	if base := Indent(line); len(shallowest(rest)) < len(base) {
		rest = reindent(rest, base+shallowest(rest))
	}
	return append([]string{first}, rest...)
}

// fitGap fits new lines between others, and keeps any depth that is possible there.
func fitGap(reply, above, below []string, level string) []string {
	previous := ""
	for _, line := range slices.Backward(above) {
		if previous = line; filled(line) {
			break
		}
	}
	next, _ := firstFilled(below)
	least, most := Indent(next), Indent(previous)
	switch {
	case len(least) > len(most):
		most = least
	case opensBlock(previous):
		if level == "" {
			return reply
		}
		least, most = most+level, most+level
	case strings.IndexAny(strings.TrimSpace(next), "})]") == 0 || strings.TrimSpace(next) == "end":
		least = most
	}
	if depth := len(shallowest(reply)); len(least) <= depth && depth <= len(most) {
		return reply
	}
	return reindent(reply, most)
}
