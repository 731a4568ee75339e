package text

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Bare is some lines as a model gives them back: without the carriage returns that a buffer
// keeps where a file's line ends are mixed, and with U+FFFD for each byte that is not UTF-8.
func Bare(lines []string) []string {
	bare := make([]string, len(lines))
	for i, line := range lines {
		if bare[i] = strings.TrimSuffix(line, "\r"); !utf8.ValidString(line) {
			bare[i] = string([]rune(bare[i]))
		}
	}
	return bare
}

// KeepEnds gives an edited version of Bare(lines) their line ends, and unchanged lines their bytes.
// A new line ends as the one in its place did.
func KeepEnds(lines, edited []string) []string {
	edits := Diff(Bare(lines), edited)
	for i, edit := range edits {
		edits[i].Lines = slices.Clone(edit.Lines)
		for row := range edit.Lines {
			if like := max(min(edit.Start+row, edit.End-1), 0); strings.HasSuffix(lines[like], "\r") {
				edits[i].Lines[row] += "\r"
			}
		}
	}
	return Apply(lines, edits)
}
