package wire

import (
	"encoding/json"
	"strconv"
	"strings"
)

// fieldFilter streams the decoded value of {"field": "..."}. Text that opens in any
// other way comes from a server that ignored the schema, and passes unchanged.
type fieldFilter struct {
	out func(string)

	state   int
	opening []string // the tokens still expected before the value
	matched int      // bytes of the first of them
	head    strings.Builder
	held    string // an escape that is not yet whole
}

const (
	passing = iota
	beforeValue
	inValue
	afterValue
)

func newFieldFilter(field string, out func(string)) fieldFilter {
	if field == "" {
		return fieldFilter{out: out}
	}
	return fieldFilter{out: out, state: beforeValue, opening: []string{"{", strconv.Quote(field), ":", `"`}}
}

func (f *fieldFilter) write(text string) {
	switch f.state {
	case passing:
		f.out(text)
	case beforeValue:
		f.open(text)
	case inValue:
		f.decode(text)
	}
}

func (f *fieldFilter) open(text string) {
	f.head.WriteString(text)
	for i := range len(text) {
		if f.matched == 0 && strings.IndexByte(whitespace, text[i]) >= 0 {
			continue
		}
		if text[i] != f.opening[0][f.matched] {
			f.state = passing
			f.out(f.head.String())
			return
		}
		if f.matched++; f.matched == len(f.opening[0]) {
			f.opening, f.matched = f.opening[1:], 0
		}
		if len(f.opening) == 0 {
			f.state = inValue
			f.decode(text[i+1:])
			return
		}
	}
}

func (f *fieldFilter) decode(text string) {
	text, f.held = f.held+text, ""
	var value strings.Builder
	for text != "" {
		i := strings.IndexAny(text, `"\`)
		if i < 0 {
			value.WriteString(text)
			break
		}
		value.WriteString(text[:i])
		if text = text[i:]; text[0] == '"' {
			f.state = afterValue
			break
		}
		length := escapeLength(text)
		if length > len(text) {
			f.held = text
			break
		}
		decoded := text[:length] // an escape that JSON lacks stays as written
		_ = json.Unmarshal([]byte(`"`+decoded+`"`), &decoded)
		value.WriteString(decoded)
		text = text[length:]
	}
	f.out(value.String())
}

// escapeLength measures the escape that opens text, taking a surrogate pair as one.
// The length exceeds the text's while that cannot yet be told.
func escapeLength(text string) int {
	const short, unit = len(`\n`), len(`\u0000`)
	if len(text) < short || text[1] != 'u' {
		return short
	}
	first, ok := codeUnit(text)
	if !ok {
		return short
	}
	if len(text) < unit || first < 0xD800 || first > 0xDBFF {
		return unit
	}
	next := text[unit:]
	if second, ok := codeUnit(next); ok && (len(next) < unit || second >= 0xDC00 && second <= 0xDFFF) {
		return 2 * unit
	}
	return unit
}

// codeUnit reads \uXXXX, or reports whether text could still become that.
func codeUnit(text string) (uint64, bool) {
	const blank = `\u0000`
	n := min(len(text), len(blank))
	digits, ok := strings.CutPrefix(text[:n]+blank[n:], `\u`)
	unit, err := strconv.ParseUint(digits, 16, 16)
	return unit, ok && err == nil
}

// flush reports whether the value, if one began, was closed.
func (f *fieldFilter) flush() bool {
	if f.state == beforeValue {
		f.state = passing
		f.out(f.head.String())
		return len(f.opening) > 2 // the field's name had not come
	}
	return f.state != inValue
}
