package syntax

import (
	"regexp"
	"strings"
	"sync"
)

// quote is a kind of string or comment. One with no close runs to the end of the line.
type quote struct {
	open, close string
	// after, if set, lists the characters that may come before it, as for a regexp literal.
	after string
	// long may span lines; raw has no escapes; a heredoc ends at the word that follows its open.
	long, raw, comment, heredoc bool
}

// lineClass says what a line starts with.
type lineClass uint8

const (
	codeLine lineClass = iota
	blankLine
	commentLine
	quotedLine // within a string that began on an earlier line
	directiveLine
)

var heredocWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^-? ?['"\\]?([A-Za-z_]\w+)`) })

// classify tells code from comments and long strings, a hundred times faster than a parse.
func (l *language) classify(lines []string) []lineClass {
	var opens [256]bool
	for _, q := range l.quotes {
		opens[q.open[0]] = true
	}
	classes := make([]lineClass, len(lines))
	var within *quote
	for row, line := range lines {
		first := indentOf(line)
		at := first
		switch {
		case within != nil:
			classes[row] = quotedLine
			if within.comment {
				classes[row] = commentLine
			}
			if at = within.end(line, at); at < 0 {
				continue
			}
			within = nil
		case first == len(line):
			classes[row] = blankLine
		case l.directives && (line[first] == '#' || row > 0 && classes[row-1] == directiveLine && strings.HasSuffix(lines[row-1], `\`)):
			classes[row] = directiveLine
		}
		for ; at < len(line) && within == nil; at++ {
			if !opens[line[at]] {
				continue
			}
			q := l.quoteAt(line, at)
			if q == nil {
				continue
			}
			end := q.end(line, at+len(q.open))
			if q.comment && at == first && (end < 0 || end == len(line)) {
				classes[row] = commentLine
			}
			if end >= 0 {
				at = end - 1
			} else if q.long {
				within = q
			}
		}
	}
	return classes
}

func (l *language) quoteAt(line string, at int) *quote {
	for i := range l.quotes {
		q := &l.quotes[i]
		if q.open[0] != line[at] || !strings.HasPrefix(line[at:], q.open) {
			continue
		}
		if q.after != "" {
			if before := strings.TrimSpace(line[:at]); before != "" && !strings.Contains(q.after, before[len(before)-1:]) {
				continue
			}
		}
		if !q.heredoc {
			return q
		}
		if word := heredocWord().FindStringSubmatch(line[at+len(q.open):]); word != nil && !strings.HasSuffix(line[:at], "<") {
			return &quote{open: q.open, close: word[1], long: true, heredoc: true}
		}
	}
	return nil
}

// end is the offset after the quote's close, or -1 if the line does not close it.
func (q *quote) end(line string, from int) int {
	switch {
	case q.close == "", q.heredoc && strings.TrimSpace(line) == q.close:
		return len(line)
	case q.heredoc:
		return -1
	}
	for at := from; at < len(line); at++ {
		if line[at] == '\\' && !q.raw && !q.comment {
			at++
		} else if line[at] == q.close[0] && strings.HasPrefix(line[at:], q.close) {
			return at + len(q.close)
		}
	}
	return -1
}

func indentOf(line string) int {
	at := 0
	for at < len(line) && (line[at] == ' ' || line[at] == '\t') {
		at++
	}
	return at
}

// firstWord splits a line after its leading letters, digits and underscores.
func firstWord(line string) (word, rest string) {
	at := 0
	for at < len(line) && (line[at] == '_' || line[at]|0x20 >= 'a' && line[at]|0x20 <= 'z' || line[at] >= '0' && line[at] <= '9') {
		at++
	}
	return line[:at], line[at:]
}
