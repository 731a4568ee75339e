package syntax

import (
	"strings"

	"aide/pkg/text"
)

// headings gives Markdown's sections, each up to the next heading of its level or higher.
func headings(lines []string) []Symbol {
	var symbols []Symbol
	var open, levels []int
	var block text.Fence // of the code or front matter that we are in
	for row, line := range lines {
		trimmed := strings.TrimSpace(line)
		level, title, start := 0, "", row
		switch fence, isFence := text.ParseFence(line); {
		case block.Mark != "":
			if isFence && fence.Closes(block) || trimmed == block.Mark {
				block = text.Fence{}
			}
		case isFence:
			block = fence
		case row == 0 && line == "---":
			block.Mark = line
		case strings.HasPrefix(line, "#"):
			if marks, rest, _ := strings.Cut(trimmed, " "); len(marks) <= 6 && strings.Trim(marks, "#") == "" {
				level, title = len(marks), rest
				if bare := strings.TrimRight(rest, "#"); strings.HasSuffix(bare, " ") {
					title = bare
				}
			}
		case len(trimmed) > 1 && row > 0 && (strings.Trim(line, "=") == "" || strings.Trim(line, "-") == ""):
			if word, _ := firstWord(lines[row-1]); word != "" {
				level, title, start = 1+strings.Index("=-", line[:1]), lines[row-1], row-1
			}
		}
		if title = strings.TrimSpace(title); title == "" {
			continue
		}
		for last := len(open) - 1; last >= 0 && levels[last] >= level; last-- {
			symbols[open[last]].End, open, levels = start, open[:last], levels[:last]
		}
		symbols = append(symbols, Symbol{
			Name: title, Kind: Heading, Signature: strings.Repeat("#", level) + " " + title,
			Start: start, End: len(lines), DocStart: start, Depth: len(open),
		})
		open, levels = append(open, len(symbols)-1), append(levels, level)
	}
	return symbols
}
