package index

import (
	"context"
	"fmt"
	"strings"

	"aide/pkg/syntax"
)

// maxListed is how many names of constants and variables in a row an outline spells out.
const maxListed = 4

// Outline lists a source's definitions, each as its first line's number (from 1) and its signature, indented by depth.
// Constants and variables in a row share a line. It is empty if there are no definitions.
func Outline(ctx context.Context, parser syntax.Parser, filetype, source string) string {
	var out strings.Builder
	symbols := parser.Outline(ctx, filetype, source)
	isValue := func(s syntax.Symbol) bool { return s.Kind == syntax.Constant || s.Kind == syntax.Variable }
	for len(symbols) > 0 {
		first := symbols[0]
		var names []string
		for _, s := range symbols {
			if !isValue(s) || s.Depth != first.Depth {
				break
			}
			names = append(names, lastName(s.Name))
		}
		line := first.Signature
		if len(names) > maxListed {
			line = fmt.Sprintf("%s and %d more", strings.Join(names[:maxListed], ", "), len(names)-maxListed)
		} else if len(names) > 0 {
			line = strings.Join(names, ", ")
		}
		fmt.Fprintf(&out, "%s%d %s\n", strings.Repeat(" ", first.Depth), first.Start+1, line)
		symbols = symbols[max(len(names), 1):]
	}
	return out.String()
}

// Best gives at most top chunks of a source that bear on a question, best first. There are none if no word matches.
func Best(ctx context.Context, parser syntax.Parser, filetype, source, question string, top int) []Chunk {
	if top <= 0 {
		return nil
	}
	d, probes := describe(file{}, cut(ctx, parser, filetype, source, defaultChunkSize)), probesFor(question)
	chunks := findIn([]*document{d}, probes)
	var best []Chunk
	for _, id := range rank(probes, chunks, top, func(int64) bool { return true }) {
		best = append(best, d.pieces[id.place()].Chunk)
	}
	return best
}
