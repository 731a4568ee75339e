package tool

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

const (
	// noteRoom is what a result may have beyond its bound, for saying how to get the rest.
	noteRoom = 1000
	// longLine is the most bytes that are shown of one line among others.
	longLine = 2000
)

// room is the most bytes of one result: the option, or about a fifth of the model's window.
func (env *Env) room() int {
	if env.Window > 0 {
		return min(env.Config.Tools.MaxResult, env.Window*3/4)
	}
	return env.Config.Tools.MaxResult
}

// head is a text's first bytes, in whole characters.
func head(s string, bytes int) string {
	if len(s) <= bytes {
		return s
	}
	for bytes > 0 && !utf8.RuneStart(s[bytes]) {
		bytes--
	}
	return s[:bytes]
}

// fill joins as many of n lines as there is room for, and says how many those are.
func (env *Env) fill(n int, line func(i int) string) (joined string, shown int) {
	var out strings.Builder
	longest := env.room()
	if n > 1 {
		longest = min(longest, longLine)
	}
	for ; shown < n; shown++ {
		next := line(shown)
		if len(next) > longest {
			next = fmt.Sprintf("%s%s%d bytes]", head(next, longest), clipped, len(next))
		}
		if shown > 0 && out.Len()+len(next) > env.room() {
			break
		}
		out.WriteString(next)
		out.WriteByte('\n')
	}
	return out.String(), shown
}

// clipped marks where a long line was cut.
const clipped = "[…line cut; it has "

// list is fill for lines that are made already, with advice where some are left out.
func (env *Env) list(lines []string, none, advice string) string {
	if len(lines) == 0 {
		return none
	}
	joined, shown := env.fill(len(lines), func(i int) string { return lines[i] })
	if shown < len(lines) {
		joined += fmt.Sprintf("[%d more; %s]", len(lines)-shown, advice)
	}
	return joined
}
