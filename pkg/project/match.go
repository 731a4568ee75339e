package project

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"aide/pkg/text"
)

const (
	maxMatchText = 300
	maxNeedles   = 32
	// commonBytes are those of source code, the most frequent first.
	commonBytes = " \te0t,rnaiso.xl/c)(udpf1m\"g=h2_:vb{}yw"
)

// pattern is a regexp with needles, one of which is in every match. Looking for those first is
// far faster than running the regexp on every line.
type pattern struct {
	regexp  *regexp.Regexp
	needles []needle
	// folded needles are in lower case, and are looked for in a lower-case copy of the text.
	folded bool
}

type needle struct {
	text   []byte
	rarest int // the offset of the byte to scan for
}

func compile(source string) (*pattern, error) {
	if source == "" {
		return nil, errors.New("the pattern is empty")
	}
	compiled, err := regexp.Compile(source)
	if err != nil {
		return nil, fmt.Errorf("the pattern is not valid RE2: %w", err)
	}
	tree, _ := syntax.Parse(source, syntax.Perl) // it has just compiled
	p := &pattern{regexp: compiled}
	for _, literal := range p.required(tree) {
		n := needle{text: []byte(literal)}
		if p.folded {
			n.text = lowerASCII(nil, n.text)
		}
		for i, b := range n.text {
			if uint(strings.IndexByte(commonBytes, b)) > uint(strings.IndexByte(commonBytes, n.text[n.rarest])) {
				n.rarest = i
			}
		}
		p.needles = append(p.needles, n)
	}
	return p, nil
}

// required gives strings of which every match holds one, or none if it knows of none.
func (p *pattern) required(re *syntax.Regexp) (literals []string) {
	switch re.Op {
	case syntax.OpLiteral:
		fold := re.Flags&syntax.FoldCase != 0
		p.folded = p.folded || fold
		for part := range strings.FieldsFuncSeq(string(re.Rune), func(r rune) bool { return r == utf8.RuneError || fold && r >= utf8.RuneSelf }) {
			literals = better(literals, []string{part})
		}
	case syntax.OpCharClass:
		for span := range slices.Chunk(re.Rune, 2) {
			for r := span[0]; r <= span[1] && len(literals) <= maxNeedles; r++ {
				literals = append(literals, string(r))
			}
		}
	case syntax.OpCapture, syntax.OpPlus, syntax.OpConcat, syntax.OpRepeat:
		for _, sub := range re.Sub {
			if re.Op != syntax.OpRepeat || re.Min > 0 {
				literals = better(literals, p.required(sub))
			}
		}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			branch := p.required(sub)
			if branch == nil {
				return nil
			}
			literals = append(literals, branch...)
		}
	}
	if len(literals) > maxNeedles {
		return nil
	}
	return literals
}

// better is the set of literals that should stop at fewer lines.
func better(a, b []string) []string {
	worth := func(literals []string) int {
		if literals == nil {
			return 0
		}
		shortest := slices.MinFunc(literals, func(x, y string) int { return len(x) - len(y) })
		return 2*maxNeedles*len(shortest) - len(literals)
	}
	if worth(b) > worth(a) {
		return b
	}
	return a
}

// index is the needle's first offset from a place on, or the data's length.
func (n needle) index(data []byte, from int) int {
	for from+len(n.text) <= len(data) {
		skip := bytes.IndexByte(data[from+n.rarest:], n.text[n.rarest])
		if skip < 0 {
			break
		}
		if from += skip; data[from] == n.text[0] && bytes.HasPrefix(data[from:], n.text) {
			return from
		}
		from++
	}
	return len(data)
}

// lowerASCII keeps every offset, and works on eight bytes at a time.
func lowerASCII(buffer, data []byte) []byte {
	const ones = 0x0101010101010101
	buffer = append(append(buffer[:0], data...), make([]byte, 8)...)
	for rest := buffer; len(rest) >= 8; rest = rest[8:] {
		word := binary.LittleEndian.Uint64(rest)
		low := word & (0x7f * ones)
		upper := (low + (0x80-'A')*ones) &^ (low + (0x7f-'Z')*ones) &^ word & (0x80 * ones)
		binary.LittleEndian.PutUint64(rest, word|upper>>2)
	}
	return buffer[:len(data)]
}

// searcher is one goroutine's search, with buffers that it reuses.
type searcher struct {
	*pattern
	max         int
	data, lower []byte
}

func (s *searcher) searchFile(name, abs string) []Match {
	data, err := readBytes(abs, s.data)
	if err != nil {
		return nil // binary, too large or gone
	}
	s.data = data
	return s.search(name, text.Recode(data))
}

// search gives up to one match more than the limit.
func (s *searcher) search(name string, data []byte) []Match {
	haystack := data
	if s.folded {
		s.lower = lowerASCII(s.lower, data)
		haystack = s.lower
	}
	var matches []Match
	next := slices.Repeat([]int{-1}, len(s.needles)) // each needle's next offset
	number, counted := 1, 0
	for start := 0; start < len(data) && (s.max <= 0 || len(matches) <= s.max); {
		if len(next) > 0 {
			for i, n := range s.needles {
				if next[i] < start {
					next[i] = n.index(haystack, start)
				}
			}
			hit := slices.Min(next)
			if hit == len(data) {
				break
			}
			start += bytes.LastIndexByte(data[start:hit], '\n') + 1
		}
		whole, _, _ := bytes.Cut(data[start:], []byte("\n"))
		if line := bytes.TrimSuffix(whole, []byte("\r")); s.regexp.Match(line) {
			number, counted = number+bytes.Count(data[counted:start], []byte("\n")), start
			matches = append(matches, Match{name, number, s.clip(line)})
		}
		start += len(whole) + 1
	}
	return matches
}

func (s *searcher) clip(line []byte) string {
	if len(line) <= maxMatchText {
		return strings.ToValidUTF8(string(line), "\ufffd")
	}
	from := max(0, s.regexp.FindIndex(line)[0]-maxMatchText/3)
	to := min(len(line), from+maxMatchText)
	clipped := strings.ToValidUTF8(string(line[from:to]), "")
	if from > 0 {
		clipped = "…" + clipped
	}
	if to < len(line) {
		clipped += "…"
	}
	return clipped
}
