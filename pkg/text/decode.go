// Package text holds ranges, matching, diffs and merges. It does no I/O.
package text

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode turns a file's bytes into the lines that Neovim has of it, in UTF-8 with LF line ends.
func Decode(data []byte) string { return strings.ReplaceAll(string(Recode(data)), "\r\n", "\n") }

// Recode is Decode, but leaves CRLF, and so copies nothing of most files. As in Neovim, a byte order mark
// names the encoding, and what has none and is not UTF-8 is Latin-1. CR ends lines only where there is no LF.
func Recode(data []byte) []byte {
	if !utf8.Valid(data) || bytes.HasPrefix(data, []byte("\ufeff")) {
		data, _, _ = transform.Bytes(unicode.BOMOverride(charmap.ISO8859_1.NewDecoder()), data) // it replaces, and never fails
	}
	if bytes.IndexByte(data, '\n') < 0 {
		return bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	return data
}

// Buffered is a file's lines as its buffer holds them: where line ends are mixed, with their carriage returns.
func Buffered(data []byte) []string {
	content := string(Recode(data))
	if strings.Count(content, "\r\n") == strings.Count(content, "\n") {
		content = strings.ReplaceAll(content, "\r\n", "\n")
	}
	return Lines(content)
}

// AsMarkdown reads decoded text as its writer meant it, where it need not match a buffer:
// every CR ends a line, and Latin-1's control codes are the quotes and dashes of Windows.
func AsMarkdown(decoded string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return '\n'
		case 0x80 <= r && r < 0xa0:
			return charmap.Windows1252.DecodeByte(byte(r))
		}
		return r
	}, decoded)
}

// Lines splits a file's text as a buffer holds it: a final newline adds no line.
func Lines(text string) []string {
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// Join is the text of some lines, without a final newline.
func Join(lines []string) string { return strings.Join(lines, "\n") }
