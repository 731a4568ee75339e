package syntax

import (
	"math"
	"strings"
)

const (
	// smallSource is how many bytes parse in two or three milliseconds.
	smallSource = 12 << 10
	// smallBlock is the number of lines up to which a window takes a block whole.
	smallBlock = 80
)

// window gives the rows to parse for the scopes around a row: the statement that holds it, less the
// blocks that lie away from the row. Every enclosing block keeps its first and last lines.
func (l layout) window(row int) []int {
	var rows []int
	keep := func(from, to int) {
		for ; from < to; from++ {
			if l.classes[from] != directiveLine { // half a conditional would not parse
				rows = append(rows, from)
			}
		}
	}
	var block func(from, to int, nested bool)
	block = func(from, to int, nested bool) {
		if nested && to-from <= smallBlock {
			keep(from, to)
			return
		}
		known, found := l.splits[[2]int{from, to}]
		if !found {
			known.starts, known.level = l.statements(from, to)
			l.splits[[2]int{from, to}] = known
		}
		starts, level := known.starts, known.level
		for i, start := range starts[:len(starts)-1] {
			end := starts[i+1]
			// A block's first statement may hold the rest of its header, and its last says where it ends.
			if wanted := start <= row && row < end || nested && (i == 0 || end == to); !wanted {
				continue
			}
			if end-start <= smallBlock || level == math.MaxInt {
				keep(start, end)
				continue
			}
			for start < end {
				inner := start
				for inner < end && (l.classes[inner] != codeLine || l.levels[inner] > level) {
					inner++
				}
				block(start, inner, true)
				// A long string that opens on this line stays with it.
				for start = min(inner+1, end); start < end && l.classes[start] != codeLine; {
					start++
				}
				keep(inner, start)
			}
		}
	}
	block(0, len(l.lines), false)
	return rows
}

// statements splits some rows at their outermost statements. The last of the starts is to.
// When in doubt it does not split.
func (l layout) statements(from, to int) (starts []int, level int) {
	level = math.MaxInt
	for row := from; row < to && level > 0; row++ {
		if l.classes[row] == codeLine {
			level = min(level, l.levels[row])
		}
	}
	starts = []int{from}
	attached := true // what comes first belongs to the first statement
	ended, margin := false, math.MaxInt
	for row := from; row < to; row++ {
		if l.classes[row] != codeLine || l.levels[row] > level {
			continue
		}
		indent := indentOf(l.lines[row])
		line := l.lines[row][indent:]
		word, _ := firstWord(line)
		isCase := l.byBrackets && (word == "case" || word == "default") // which lies within its switch's brackets
		continued := l.closes[row] || continues(line) && !isCase || indent > margin && !ended
		if !continued {
			if margin = indent; !attached {
				starts = append(starts, row)
			}
		}
		ended = strings.HasSuffix(line, ";") || strings.HasSuffix(line, "}")
		if l.semicolons {
			attached = !strings.ContainsAny(line, ";{}") && !strings.HasSuffix(line, ",")
		} else if !continued {
			attached = line[0] == '@'
		}
	}
	return append(starts, to), level
}

// continues tells whether a line carries on the statement before it at the same indentation.
func continues(line string) bool {
	word, rest := firstWord(line)
	switch word {
	case "":
		return strings.Contains(")]}{>.:?|&", line[:1])
	case "end", "else", "elif", "elseif", "except", "catch", "finally", "until", "where", "case", "default",
		"then", "do", "done", "fi", "esac", "rescue", "ensure", "when", "endif", "endfunction":
		return !strings.HasPrefix(rest, " =")
	case "try":
		return false
	}
	return rest == ":" || strings.HasPrefix(rest, ": //") || strings.HasPrefix(rest, ": /*") || rest == " slots:" // a label
}

// chunks splits the file between top-level statements into parts of about smallSource bytes.
// The last of the starts is the number of lines.
func (l layout) chunks() []int {
	starts, _ := l.statements(0, len(l.lines))
	chunks, size := []int{0}, 0
	for i, start := range starts[:len(starts)-1] {
		next := sizeOf(l.lines[start:starts[i+1]])
		if size > 0 && size+next > smallSource {
			chunks, size = append(chunks, start), 0
		}
		size += next
	}
	return append(chunks, len(l.lines))
}

func sizeOf(lines []string) int {
	size := len(lines)
	for _, line := range lines {
		size += len(line)
	}
	return size
}
