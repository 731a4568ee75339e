package text

import (
	"slices"
	"sort"

	"github.com/hexops/gotextdiff/myers"
)

// Edit replaces the rows Start to End, half-open, with Lines.
type Edit struct {
	Start int      `msgpack:"start"`
	End   int      `msgpack:"stop"`
	Lines []string `msgpack:"lines"`
}

// Growth is how many lines the edit adds, less those that it removes.
func (e Edit) Growth() int { return len(e.Lines) - (e.End - e.Start) }

// Apply returns the lines after the edits, which are sorted and do not overlap.
func Apply(lines []string, edits []Edit) []string {
	result, next := make([]string, 0, len(lines)), 0
	for _, edit := range edits {
		result = append(append(result, lines[next:edit.Start]...), edit.Lines...)
		next = edit.End
	}
	return append(result, lines[next:]...)
}

// Follow returns where a row stands after the edits. A replaced row stays within its replacement.
func Follow(row int, edits []Edit) int {
	shift := 0
	for _, edit := range edits {
		if row < edit.Start {
			break
		}
		if row < edit.End {
			return min(row, edit.Start+max(len(edit.Lines)-1, 0)) + shift
		}
		shift += edit.Growth()
	}
	return row + shift
}

// Diff returns the edits that turn before into after. They are sorted, and no two touch.
func Diff(before, after []string) []Edit {
	var d differ
	d.compare(before, after, 0)
	return d.edits
}

// myersLimit bounds the lines given to gotextdiff, whose memory is quadratic.
const myersLimit = 400

type differ struct{ edits []Edit }

func (d *differ) add(start, end int, lines []string) {
	if last := len(d.edits) - 1; last >= 0 && d.edits[last].End == start {
		d.edits[last].End, d.edits[last].Lines = end, append(d.edits[last].Lines, lines...)
		return
	}
	d.edits = append(d.edits, Edit{start, end, slices.Clone(lines)})
}

func (d *differ) compare(a, b []string, offset int) {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b, offset = a[1:], b[1:], offset+1
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	switch {
	case len(a) == 0 && len(b) == 0:
	case len(a) == 0 || len(b) == 0 || len(a)+len(b) == 2:
		d.add(offset, offset+len(a), b)
	case len(a)+len(b) <= myersLimit:
		for _, edit := range myers.ComputeEdits("", Join(a)+"\n", Join(b)+"\n") {
			var lines []string
			if edit.NewText != "" {
				lines = Lines(edit.NewText)
			}
			d.add(offset+edit.Span.Start().Line()-1, offset+edit.Span.End().Line()-1, lines)
		}
	default:
		d.split(a, b, offset)
	}
}

// split compares the pieces between lines that both sides share.
func (d *differ) split(a, b []string, offset int) {
	anchors := longestRun(shared(a, b))
	if len(anchors) == 0 {
		d.add(offset, offset+len(a), b)
		return
	}
	var from pair
	for _, to := range append(anchors, pair{len(a), len(b)}) {
		d.compare(a[from.a:to.a], b[from.b:to.b], offset+from.a)
		from = pair{to.a + 1, to.b + 1}
	}
}

type pair struct{ a, b int }

// shared pairs the lines that stand once on each side or, lacking any, each line's occurrences in order.
func shared(a, b []string) []pair {
	inA, inB := make(map[string]int, len(a)), make(map[string][]int, len(b))
	for _, line := range a {
		inA[line]++
	}
	for row, line := range b {
		if inA[line] > 0 {
			inB[line] = append(inB[line], row)
		}
	}
	var unique, repeated []pair
	for row, line := range a {
		rows := inB[line]
		if len(rows) == 0 {
			continue
		}
		if inA[line] == 1 && len(rows) == 1 {
			unique = append(unique, pair{row, rows[0]})
		}
		repeated, inB[line] = append(repeated, pair{row, rows[0]}), rows[1:]
	}
	if len(unique) > 0 {
		return unique
	}
	return repeated
}

// longestRun keeps the most pairs that are in order on both sides.
func longestRun(pairs []pair) []pair {
	var tails []int
	previous := make([]int, len(pairs))
	for i, p := range pairs {
		length := sort.Search(len(tails), func(n int) bool { return pairs[tails[n]].b > p.b })
		if length > 0 {
			previous[i] = tails[length-1]
		}
		if length == len(tails) {
			tails = append(tails, i)
		}
		tails[length] = i
	}
	run := make([]pair, len(tails))
	for n, i := len(tails)-1, 0; n >= 0; n-- {
		if n == len(tails)-1 {
			i = tails[n]
		}
		run[n], i = pairs[i], previous[i]
	}
	return run
}
