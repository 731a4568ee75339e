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
	// char holds one character, which tells it from a Rust lifetime.
	char bool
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

// layout is a file's rough structure, by which a part of it can be parsed alone.
type layout struct {
	*language
	lines   []string
	classes []lineClass
	// levels say how deep each line of code lies: in brackets where those hold blocks and balance, else by indentation.
	levels     []int
	byBrackets bool
	// closes marks the lines that close a bracket from an earlier line.
	closes []bool
	// splits keeps the statements of each block that a window has looked into.
	splits map[[2]int]split
}

type split struct {
	starts []int
	level  int
}

// layout scans for comments, strings and brackets, a hundred times faster than a parse.
func (l *language) layout(lines []string) layout {
	s := scanner{language: l, balanced: true}
	for _, q := range l.quotes {
		s.stops[q.open[0]] = true
	}
	for _, bracket := range "([{}])" {
		s.stops[bracket] = true
	}
	out := layout{language: l, lines: lines, classes: make([]lineClass, len(lines)), levels: make([]int, len(lines)), closes: make([]bool, len(lines))}
	out.splits = map[[2]int]split{}
	for row, line := range lines {
		depth := s.depth
		out.classes[row], out.levels[row] = s.scan(line)
		out.closes[row] = out.levels[row] < depth
	}
	if out.byBrackets = l.braces && s.balanced && s.depth == 0; !out.byBrackets {
		for row, line := range lines {
			out.levels[row] = indentOf(line)
		}
	}
	return out
}

// scanner carries from one line to the next what is open.
type scanner struct {
	*language
	stops        [256]bool
	within       *quote
	depth        int
	balanced     bool
	inDirective  bool
	conditionals []int // the depth at each open #if
}

// scan gives a line's class, and the least depth of brackets along it.
func (s *scanner) scan(line string) (class lineClass, level int) {
	first := indentOf(line)
	at, level := first, s.depth
	switch {
	case s.within != nil:
		if class = quotedLine; s.within.comment {
			class = commentLine
		}
		if at = s.within.end(line, at); at < 0 {
			return class, level
		}
		s.within = nil
	case s.inDirective || s.directives && strings.HasPrefix(line[first:], "#"):
		class = directiveLine
		s.directive(line[first:])
	case first == len(line):
		class = blankLine
	case s.directives && line[0] == '_' && strings.Trim(line, "_ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "":
		class = directiveLine // a bare macro, such as __BEGIN_DECLS
	}
	for ; at < len(line) && s.within == nil; at++ {
		if !s.stops[line[at]] {
			continue
		}
		if q := s.quoteAt(line, at); q != nil {
			end := q.end(line, at+len(q.open))
			if q.comment && at == first && class == codeLine && (end < 0 || end == len(line)) {
				class = commentLine
			}
			if end >= 0 {
				at = end - 1
			} else if q.long {
				s.within = q
			}
		} else if class != directiveLine {
			switch line[at] {
			case '(', '[', '{':
				s.depth++
			case ')', ']', '}':
				s.depth--
				level, s.balanced = min(level, s.depth), s.balanced && s.depth >= 0
			}
		}
	}
	return class, level
}

// directive starts each branch of a conditional at the same depth, since each may open the same block.
func (s *scanner) directive(line string) {
	word, _ := firstWord(strings.TrimLeft(line, "# \t"))
	switch last := len(s.conditionals) - 1; {
	case s.inDirective:
	case strings.HasPrefix(word, "if"):
		s.conditionals = append(s.conditionals, s.depth)
	case strings.HasPrefix(word, "el") && last >= 0:
		s.depth = s.conditionals[last]
	case word == "endif" && last >= 0:
		s.conditionals = s.conditionals[:last]
	}
	s.inDirective = strings.HasSuffix(line, `\`)
}

func (l *language) quoteAt(line string, at int) *quote {
	for i := range l.quotes {
		q := &l.quotes[i]
		if q.open[0] != line[at] || !strings.HasPrefix(line[at:], q.open) {
			continue
		}
		if rest := line[at+1:]; q.char && !strings.HasPrefix(rest, `\`) && (len(rest) < 2 || rest[1] != q.close[0]) {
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
