package text

import (
	"errors"
	"slices"
	"strings"
)

// Why a reply is no replacement text.
var (
	ErrEmpty     = errors.New("the reply was empty")
	ErrUnclosed  = errors.New("the reply ends inside its code block")
	ErrAmbiguous = errors.New("the reply holds several code blocks")
	ErrPatch     = errors.New("the reply is a diff, and not the new text")
	ErrElided    = errors.New("the reply has a placeholder in place of code")
)

// Fence is a line that opens or closes a Markdown code block.
type Fence struct{ Mark, Info string }

// ParseFence reads a fence at any indentation.
func ParseFence(line string) (Fence, bool) {
	line = strings.TrimLeft(line, " \t")
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return Fence{}, false
	}
	info := strings.TrimLeft(line, line[:1])
	return Fence{line[:len(line)-len(info)], strings.TrimSpace(info)}, !strings.Contains(info, line[:1])
}

// Closes reports whether f ends the block that open began.
func (f Fence) Closes(open Fence) bool { return f.Info == "" && strings.HasPrefix(f.Mark, open.Mark) }

// After returns the block that is open after a line, where f was before it. The zero Fence stands for none.
func (f Fence) After(line string) (open Fence, isFence bool) {
	fence, isFence := ParseFence(line)
	switch {
	case isFence && f.Mark == "":
		return fence, true
	case isFence && fence.Closes(f):
		return Fence{}, true
	}
	return f, isFence
}

// Fenced wraps a text in a fence longer than any run of backticks inside it.
func Fenced(body, language string) string {
	mark := "```"
	for strings.Contains(body, mark) {
		mark += "`"
	}
	return mark + language + "\n" + body + "\n" + mark
}

// Extract returns the replacement in a reply: all of it, or its one code block.
// The original tells a wrapper from fences that belong to the text, as does prose, which says that any may.
func Extract(reply string, original []string, prose bool) ([]string, error) {
	lines := peel(Lines(strings.ReplaceAll(reply, "\r\n", "\n")), original, prose)
	body, err := unwrap(trimBlank(lines), original, prose)
	switch {
	case err != nil:
		return nil, err
	case body == nil:
		body = trimBlank(lines)
	}
	if !slices.ContainsFunc(body, filled) {
		return nil, ErrEmpty
	}
	return body, nil
}

func trimBlank(lines []string) []string {
	for len(lines) > 0 && Blank(lines[0]) {
		lines = lines[1:]
	}
	for len(lines) > 0 && Blank(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// KeepEdges gives a replacement the blank lines that began and ended the original, which replies lose.
func KeepEdges(body, original []string) []string {
	lead := slices.IndexFunc(original, filled)
	if lead < 0 {
		return body
	}
	tail := original[lead+len(trimBlank(original)):]
	if filled(body[0]) {
		body = slices.Concat(original[:lead], body)
	}
	if filled(body[len(body)-1]) {
		body = slices.Concat(body, tail)
	}
	return body
}

// unwrap returns nil for a reply that has no wrapper.
func unwrap(lines, original []string, prose bool) ([]string, error) {
	var open Fence
	var rows []int // the first fence, and those like it
	for row, line := range lines {
		fence, ok := ParseFence(line)
		switch {
		case !ok:
		case rows == nil && (row == 0 || Indent(line) == "" || !prose && firstStep(lines[0])):
			open, rows = fence, []int{row}
		case rows != nil && strings.HasPrefix(fence.Mark, open.Mark) && len(Indent(line)) <= len(Indent(lines[rows[0]])):
			rows = append(rows, row)
		}
	}
	if rows == nil {
		return nil, nil
	}
	first, last := rows[0], rows[len(rows)-1]
	closing, _ := ParseFence(lines[last])
	closed := last > first && closing.Closes(open)
	outside := lines[:first]
	if closed {
		outside = slices.Concat(outside, lines[last+1:])
	}
	hadFences := slices.ContainsFunc(original, func(line string) bool { _, ok := ParseFence(line); return ok })
	wraps := first == 0 && closed
	if len(rows) > 2 { // a label closes no block, so it opens one inside this
		next, _ := ParseFence(lines[rows[1]])
		wraps = wraps || next.Info != ""
	}
	switch {
	case (first > 0 || prose || hadFences) && isContent(lines[first], wraps, outside, original, prose):
		return nil, nil
	case !closed:
		return nil, ErrUnclosed
	case len(rows) > 2 && !prose && !hadFences:
		return nil, ErrAmbiguous
	case open.Info == "diff" && !prose && isPatchOf(lines[first+1:last], original):
		return nil, ErrPatch
	}
	return lines[first+1 : last], nil
}

// isContent reports whether a reply's first fence is part of the replacement. Wraps says that it stands as a wrapper would.
func isContent(line string, wraps bool, outside, original []string, prose bool) bool {
	open, _ := ParseFence(line)
	known := lineSet(original)
	for _, other := range outside {
		if filled(other) && known[other] || !prose && (strings.Contains(other, `"""`) || strings.HasPrefix(other, "/*")) {
			return true
		}
	}
	began, _ := firstFilled(original)
	if own, ok := ParseFence(began); ok && own.Mark == open.Mark && (line == began || !proseLabel(open.Info)) {
		return true
	}
	// After some text, a fence that the original has too opens one of the text's own blocks.
	return prose && (!proseLabel(open.Info) || known[line] && len(outside) > 0 && !wraps)
}

func proseLabel(info string) bool {
	info, _, _ = strings.Cut(strings.ToLower(info), " ")
	return info == "" || Prose(info) || slices.Contains([]string{"md", "txt", "plaintext"}, info)
}

// Prose reports whether files of a type are text in which a fence may stand.
func Prose(filetype string) bool {
	return slices.Contains([]string{"markdown", "text", "rmd", "quarto", "mdx", "gitcommit", "vimwiki", "rst", "asciidoc"}, filetype)
}
