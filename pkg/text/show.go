package text

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Cells is how many screen columns a character takes.
func Cells(r rune) int {
	switch {
	case r < 0x300:
		return 1
	case unicode.IsMark(r):
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// Clip puts a text on one line of at most that many columns.
func Clip(text string, columns int) string {
	text = Visible(strings.Join(strings.Fields(text[:min(len(text), columns*16)]), " "))
	used := 0
	for at, r := range text {
		if used += Cells(r); used >= columns && at+len(string(r)) < len(text) {
			return text[:at] + "…"
		}
	}
	return text
}

// LastLine is the last line of a text that is neither blank nor a fence.
func LastLine(text string) string {
	for text != "" {
		at := strings.LastIndexByte(text, '\n')
		line := text[at+1:]
		if _, fence := ParseFence(line); !fence && filled(line) {
			return line
		}
		text = text[:max(at, 0)]
	}
	return ""
}

// Visible spells out the characters that hide or reorder text, such as escapes and direction marks.
func Visible(text string) string {
	hidden := func(r rune) bool {
		return r != '\n' && r != '\t' && (unicode.IsControl(r) || r > 0x7f && unicode.In(r, unicode.Cf, unicode.Zl, unicode.Zp))
	}
	if !strings.ContainsFunc(text, hidden) {
		return text
	}
	var shown strings.Builder
	for _, r := range text {
		if hidden(r) {
			fmt.Fprintf(&shown, "<U+%04X>", r)
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}

// Count writes a number with its noun, as in "1 file" and "2 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
