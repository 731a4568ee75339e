package index

import (
	"context"
	"slices"
	"strings"

	"github.com/tmc/langchaingo/textsplitter"

	"aide/pkg/syntax"
)

// defaultChunkSize is in bytes.
const defaultChunkSize = 2000

// Chunk is a definition with its comment, a section of prose, or a part of a long one.
type Chunk struct {
	// Symbol is the qualified name or the heading. It is empty outside any.
	Symbol string
	// Start and End are rows, zero-based and half-open.
	Start, End int
	// Text holds those rows, or a part of a row that is longer than a chunk.
	Text string
}

// piece is a chunk with what the index keeps about it.
type piece struct {
	Chunk
	from, to int // in bytes
	// signature is set where a definition or section begins.
	signature, kind string
	// members are the small definitions in it, which get no chunk of their own.
	members []string
}

func isSmall(kind string) bool {
	return kind == syntax.Constant || kind == syntax.Variable || kind == syntax.Declaration
}

// cut gives a source's chunks in order. Together they hold all but its white space.
func cut(ctx context.Context, parser syntax.Parser, filetype, source string, size int) []piece {
	offsets := []int{0} // of each row, then of the end
	for line := range strings.Lines(source) {
		offsets = append(offsets, offsets[len(offsets)-1]+len(line))
	}
	rows := len(offsets) - 1
	rowAt := func(offset int) int {
		next, _ := slices.BinarySearch(offsets, offset+1)
		return next - 1
	}
	owners, members := make([]*syntax.Symbol, rows), map[int][]string{}
	symbols := parser.Outline(ctx, filetype, source)
	for i, symbol := range symbols {
		if isSmall(symbol.Kind) && symbol.End-symbol.Start <= 3 {
			members[symbol.Start] = append(members[symbol.Start], symbol.Name)
			continue
		}
		for row := symbol.DocStart; row < min(symbol.End, rows); row++ {
			owners[row] = &symbols[i]
		}
	}
	var pieces []piece
	for start, end := 0, 0; start < rows; start = end {
		owner := owners[start]
		for end < rows && owners[end] == owner {
			end++
		}
		for _, span := range split(source[offsets[start]:offsets[end]], size) {
			p := piece{from: offsets[start] + span[0], to: offsets[start] + span[1]}
			p.Start, p.End = rowAt(p.from), rowAt(p.to-1)+1
			if strings.TrimSpace(source[offsets[p.Start]:p.from]) == "" {
				p.from = offsets[p.Start]
			}
			p.Text = source[p.from:p.to]
			if owner != nil {
				p.Symbol, p.kind = owner.Name, owner.Kind
				if p.Start <= owner.Start && owner.Start < p.End {
					p.signature = owner.Signature
				}
			}
			for row := p.Start; row < p.End; row++ {
				p.members = append(p.members, members[row]...)
			}
			pieces = append(pieces, p)
		}
	}
	return pieces
}

// split gives the byte spans of a text's parts, cut between paragraphs where it can.
func split(text string, size int) (spans [][2]int) {
	parts := []string{text}
	if len(text) > size {
		splitter := textsplitter.RecursiveCharacter{
			Separators: []string{"\n\n", "\r\n\r\n", "\n", " ", ""}, ChunkSize: size, LenFunc: func(s string) int { return len(s) },
		}
		parts, _ = splitter.SplitText(text) // it has no way to fail
	}
	at := 0
	for _, part := range parts {
		if part = strings.TrimSpace(part); part != "" {
			from := at + strings.Index(text[at:], part)
			at = from + len(part)
			spans = append(spans, [2]int{from, at})
		}
	}
	return spans
}

// lastName is a qualified name's own part.
func lastName(symbol string) string { return symbol[strings.LastIndexByte(symbol, '.')+1:] }
