// Package markdown highlights Markdown one line at a time, so that a growing reply costs only its new lines.
package markdown

import (
	"strconv"
	"strings"

	"aide/pkg/text"
)

// Marks are a line's highlights, as "from:to:Group" items parted by spaces, where Group
// follows "Aide" and "Hide" conceals. A line of code is "=language" instead, and Lua highlights it.
// They are a string because Lua reads them only when the line comes into view.
type Marks string

// Whole marks all of a line.
func Whole(line, group string) Marks { return Marks("").With(0, len(line), group) }

// With adds a highlight.
func (m Marks) With(from, to int, group string) Marks {
	if from >= to {
		return m
	}
	return m + Marks(strconv.Itoa(from)+":"+strconv.Itoa(to)+":"+group+" ")
}

// Scanner remembers whether a code block is open. Its zero value begins a text.
type Scanner struct{ Open text.Fence }

// Line returns a line's marks, and the scanner for the next line.
func (s Scanner) Line(line string) (Marks, Scanner) {
	switch open, _ := s.Open.After(line); {
	case open != s.Open:
		return Whole(line, "Fence"), Scanner{open}
	case open.Mark == "":
		return prose(line), s
	}
	language, _, _ := strings.Cut(strings.ReplaceAll(s.Open.Info, ":", " "), " ")
	return Marks("=" + strings.ToLower(language)), s
}

func prose(line string) Marks {
	start := len(text.Indent(line))
	rest := line[start:]
	word, _, spaced := strings.Cut(rest, " ")
	var marks Marks
	switch {
	case spaced && len(word) <= 6 && strings.Trim(word, "#") == "":
		marks = Whole(line, "Heading").With(start, start+len(word)+1, "Hide")
	case strings.HasPrefix(rest, ">"):
		marks = Whole(line, "Quote")
	case len(rest) >= 3 && strings.Trim(rest, "-=|: ") == "":
		return Whole(line, "Fence")
	case spaced && bullet(word):
		marks, start = marks.With(start, start+len(word), "Bullet"), start+len(word)
	}
	return marks + inline(line, start)
}

func bullet(word string) bool {
	number := strings.TrimLeft(word, "0123456789")
	return word == "-" || word == "*" || word == "+" || number != word && (number == "." || number == ")")
}

// longestSpan bounds the search for a closing mark, which keeps a huge line linear.
const longestSpan = 1000

func inline(line string, at int) (marks Marks) {
	for count := 0; count < 500; count++ {
		next := strings.IndexAny(line[at:], "`*_[\\")
		if next < 0 {
			break
		}
		at += next
		rest := line[at:min(at+longestSpan, len(line))]
		run := rest[:len(rest)-len(strings.TrimLeft(rest, rest[:1]))]
		length := len(run)
		switch rest[0] {
		case '\\':
			length = min(2, len(rest))
		case '[':
			if label, target, ok := strings.Cut(rest, "]("); ok && !strings.Contains(label, "]") && strings.Contains(target, ")") {
				length = len(label) + 3 + strings.Index(target, ")")
				marks = marks.With(at+1, at+len(label), "Link").With(at+len(label)+1, at+length, "Dim")
			}
		default:
			inside, after, closed := strings.Cut(rest[len(run):], run)
			if group := emphasis(line[:at], run, inside, after); closed && group != "" {
				length += len(inside) + len(run)
				marks = marks.With(at, at+length, group).With(at, at+len(run), "Hide").With(at+length-len(run), at+length, "Hide")
			}
		}
		at += length
	}
	return marks
}

// emphasis names the group of a span, or none where its marks are arithmetic or part of a name.
func emphasis(before, run, inside, after string) string {
	wordy := func(edge string) bool { return edge != "" && !strings.ContainsAny(edge, " \t([\"'.,:;!?)]") }
	switch {
	case inside == "":
		return ""
	case run[0] == '`':
		return "Code"
	case inside != strings.TrimSpace(inside) || run == "__":
		return ""
	case len(run) > 1:
		return "Bold"
	case wordy(before[max(len(before)-1, 0):]) || wordy(after[:min(len(after), 1)]):
		return ""
	}
	return "Italic"
}
