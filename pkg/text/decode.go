// Package text holds ranges, matching, diffs and merges. It does no I/O.
package text

import (
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode turns a file's bytes into UTF-8 text with LF line ends and no byte order mark.
func Decode(data []byte) string {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data) // it replaces, and never fails
	return strings.ReplaceAll(string(decoded), "\r\n", "\n")
}

// Lines splits a file's text as a buffer holds it: a final newline adds no line.
func Lines(text string) []string {
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// Join is the text of some lines, without a final newline.
func Join(lines []string) string { return strings.Join(lines, "\n") }
