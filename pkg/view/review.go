package view

import (
	"strings"

	"aide/pkg/change"
	"aide/pkg/editor"
	"aide/pkg/text"
	"aide/pkg/workspace"
)

// Chunk is some virtual text and its highlight group.
type Chunk [2]string

// Hunk is a proposal as it is drawn over a buffer: the rows that go, and virtual lines after them.
type Hunk struct {
	Spot  editor.Spot `msgpack:"spot"`
	Start int         `msgpack:"start"`
	End   int         `msgpack:"stop"`
	Words [][3]int    `msgpack:"words"` // row, from, to
	Lines [][]Chunk   `msgpack:"lines"`
	Label string      `msgpack:"label"`
}

// mostWords bounds the rows of a hunk whose changed words are marked.
const mostWords = 400

// MostFilled is how many virtual lines the editor takes at once without a stall, when they are filled to the window's edge.
// Most of that time goes to the spaces, so a longer hunk is coloured only as far as its text.
const MostFilled = 1500

// DrawHunk makes a placed hunk of a waiting item ready to draw.
func DrawHunk(item int, placed change.Placed, doc workspace.Doc) Hunk {
	hunk := Hunk{
		Spot:  editor.Spot{Item: item, File: placed.File, Hunk: placed.Hunk, Conflict: placed.Fingerprint},
		Start: placed.Start, End: placed.End, Label: Operation(placed),
	}
	proposed := make([]string, len(placed.Lines))
	for i, line := range placed.Lines {
		proposed[i] = text.Visible(line)
	}
	var removed, added []text.Span
	if placed.End-placed.Start+len(proposed) <= mostWords {
		removed, added = text.ChangedWords(doc.Lines[placed.Start:placed.End], proposed)
	}
	for _, span := range removed {
		hunk.Words = append(hunk.Words, [3]int{placed.Start + span.Row, span.From, span.To})
	}
	for row, line := range proposed {
		var chunks []Chunk
		at := 0
		for ; len(added) > 0 && added[0].Row == row; added = added[1:] {
			chunks = append(chunks, Chunk{line[at:added[0].From], "AideNew"}, Chunk{line[added[0].From:added[0].To], "AideNewWord"})
			at = added[0].To
		}
		hunk.Lines = append(hunk.Lines, wrap(append(chunks, Chunk{line[at:], "AideNew"}), "AideNew", max(doc.Width, 20), max(doc.Tabstop, 1))...)
	}
	if len(hunk.Lines) > MostFilled {
		for _, line := range hunk.Lines {
			fill := &line[len(line)-1][0]
			*fill = (*fill)[:min(len(*fill), 1)]
		}
	}
	return hunk
}

// Operation says what is done to a file, where that is more than an edit.
func Operation(placed change.Placed) string {
	return map[change.Op]string{change.Create: "new file", change.Delete: "delete file", change.Move: "move to " + placed.To}[placed.Op]
}

// wrap breaks a virtual line, which Neovim would cut at the window's edge, and fills each piece to that edge.
func wrap(chunks []Chunk, fill string, width, tabstop int) [][]Chunk {
	var lines [][]Chunk
	var line []Chunk
	used := 0
	finish := func() {
		lines = append(lines, append(line, Chunk{strings.Repeat(" ", max(width-used, 0)), fill}))
		line, used = nil, 0
	}
	for _, chunk := range chunks {
		var piece strings.Builder
		for _, r := range chunk[0] {
			glyph, cells := string(r), text.Cells(r)
			if r == '\t' {
				cells = tabstop - used%tabstop
				glyph = strings.Repeat(" ", cells)
			}
			if used+cells > width {
				line = append(line, Chunk{piece.String(), chunk[1]})
				piece.Reset()
				finish()
			}
			piece.WriteString(glyph)
			used += cells
		}
		line = append(line, Chunk{piece.String(), chunk[1]})
	}
	finish()
	return lines
}
