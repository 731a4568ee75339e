// Package prompt lays out what is sent, and fits it to a budget.
package prompt

import (
	"slices"
	"strings"

	"aide/pkg/llm"
	"aide/pkg/text"
)

// Part is a labelled piece of a message. Its text is data, and goes in a fence that it cannot close.
type Part struct {
	Tag, Label string
	Text       string
	Language   string
	// Keep says how much of it may go when the budget is short.
	Keep Keep
}

// Keep is the part of a Part that matters most.
type Keep int

// The ways to shorten a part.
const (
	Head Keep = iota
	Tail
	// Whole parts are the user's own, and are neither cut nor counted.
	Whole
)

func (p Part) String() string {
	open := "<" + p.Tag + ">"
	if p.Label != "" {
		open = "<" + p.Tag + " " + strings.ReplaceAll(text.Visible(p.Label), "\n", " ") + ">"
	}
	return open + "\n" + text.Fenced(p.Text, p.Language) + "\n</" + p.Tag + ">"
}

// Fit shares a budget of tokens among the parts, in their order: small ones stay whole, and large ones are cut alike.
func Fit(parts []Part, budget int) []Part {
	parts = slices.DeleteFunc(slices.Clone(parts), func(p Part) bool { return p.Keep != Whole && text.Blank(p.Text) })
	var flexible []*Part
	for i := range parts {
		if parts[i].Keep != Whole {
			flexible = append(flexible, &parts[i])
		}
	}
	slices.SortStableFunc(flexible, func(a, b *Part) int { return len(a.Text) - len(b.Text) })
	for i, part := range flexible {
		share := max(budget, 0) / (len(flexible) - i)
		if tokens := llm.Tokens(len(part.Text)); tokens > share {
			part.Text = shorten(part.Text, len(part.Text)*share/tokens, part.Keep)
		}
		budget -= llm.Tokens(len(part.Text))
	}
	return slices.DeleteFunc(parts, func(p Part) bool { return p.Keep != Whole && p.Text == "" })
}

// shorten cuts between lines where it can.
func shorten(content string, bytes int, keep Keep) string {
	if bytes == 0 {
		return ""
	}
	if keep == Tail {
		content = content[len(content)-bytes:]
		return "…" + strings.ToValidUTF8(content[max(strings.IndexByte(content, '\n'), 0):], "")
	}
	content = content[:bytes]
	if end := strings.LastIndexByte(content, '\n'); end >= 0 {
		content = content[:end+1]
	}
	return strings.ToValidUTF8(content, "") + "…"
}

// Join lays out parts and plain texts as paragraphs.
func Join(parts []Part, texts ...string) string {
	var all []string
	for _, part := range parts {
		all = append(all, part.String())
	}
	return strings.Join(slices.DeleteFunc(append(all, texts...), text.Blank), "\n\n")
}

// Split cuts a text between lines into pieces within a budget of tokens. A line longer than that is shortened.
func Split(content string, budget int) (pieces []string) {
	var piece strings.Builder
	for line := range strings.Lines(content) {
		if tokens := llm.Tokens(len(line)); tokens > budget {
			line = shorten(line, len(line)*budget/tokens, Head) + "\n"
		}
		if piece.Len() > 0 && llm.Tokens(piece.Len()+len(line)) > budget {
			pieces = append(pieces, strings.TrimSuffix(piece.String(), "\n"))
			piece.Reset()
		}
		piece.WriteString(line)
	}
	return append(pieces, strings.TrimSuffix(piece.String(), "\n"))
}
