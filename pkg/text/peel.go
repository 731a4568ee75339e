package text

import (
	"slices"
	"strings"
	"unicode"
)

// peel takes off a reply what models put around it besides a code block, unless the original has the like.
func peel(lines, original []string, prose bool) []string {
	was := Join(original)
	// Where a server's template opens the reasoning, the reply only closes it.
	if end := slices.Index(lines, "</think>"); end >= 0 && !strings.Contains(was+Join(lines[:end]), "think>") &&
		strings.Count(Join(lines[:end]), "```")%2 == 0 && slices.ContainsFunc(lines[end+1:], filled) {
		lines = lines[end+1:]
	}
	lines = trimBlank(lines)
	last := len(lines) - 1
	if last > 0 && lines[0] == "<selection>" && lines[last] == "</selection>" && !strings.Contains(was, "selection>") {
		return lines[1:last]
	}
	if prose {
		return lines
	}
	return unquote(lines, "```")
}

func unquote(lines []string, mark string) []string {
	if len(lines) == 1 {
		inner, began := strings.CutPrefix(strings.TrimSpace(lines[0]), mark)
		if inner, ended := strings.CutSuffix(inner, mark); began && ended && filled(inner) && !strings.Contains(inner, "`") {
			return []string{inner}
		}
	}
	return lines
}

// Unquote reads a reply that is one span of Markdown code, in languages that have no use for a backtick.
func Unquote(reply, original []string, filetype string) []string {
	plain := []string{"python", "lua", "c", "cpp", "cs", "java", "rust", "zig", "dart", "json", "css"}
	if !slices.Contains(plain, filetype) || strings.Contains(Join(original), "`") {
		return reply
	}
	return unquote(reply, "`")
}

// firstStep reports whether a line begins a list of steps, under which code blocks are indented.
func firstStep(line string) bool { return strings.HasPrefix(line, "1. ") }

// isPatchOf reports whether lines are those of the original with the marks of a diff.
func isPatchOf(lines, original []string) bool {
	known := lineSet(original)
	return slices.ContainsFunc(lines, func(line string) bool {
		return len(line) > 1 && strings.ContainsRune("- ", rune(line[0])) && known[line[1:]] && !known[line]
	})
}

// trimContext takes off a reply the lines above and below its place, which some models repeat.
// Brackets and short words alone are no sign of that.
func trimContext(reply, above, place, below []string) []string {
	head := repeated(len(above), len(reply), func(n int) bool {
		return slices.Equal(reply[:n], above[len(above)-n:]) && !slices.Equal(reply[:n], place[:min(n, len(place))])
	})
	if !slices.ContainsFunc(reply[:head], telling) {
		head = 0
	}
	reply = reply[head:]
	tail := repeated(len(below), len(reply), func(n int) bool {
		end := reply[len(reply)-n:]
		return slices.Equal(end, below[:n]) && !slices.Equal(end, place[max(len(place)-n, 0):])
	})
	if head == 0 && !slices.ContainsFunc(below[:tail], telling) {
		tail = 0
	}
	return reply[:len(reply)-tail]
}

// repeated is the most lines that match and leave some of the reply.
func repeated(context, reply int, matches func(int) bool) int {
	n := max(min(context, reply-1), 0)
	for n > 0 && !matches(n) {
		n--
	}
	return n
}

func telling(line string) bool {
	return len(strings.TrimSpace(line)) > 8 && strings.ContainsFunc(line, unicode.IsLetter)
}
