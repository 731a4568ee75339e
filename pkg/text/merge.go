package text

import "slices"

// Region is where some of a proposal's edits fall in text that has changed since it was made.
// Its Edit, in the current text's rows, puts the proposed version there.
type Region struct {
	Edit
	First, Last        int // the proposal's edits that it holds, both included
	BaseStart, BaseEnd int
	// Conflict says that the same lines were changed in another way, which Edit would overwrite.
	Conflict bool
}

// Merge places the edits, made against base, in current. Each edit is in exactly one region.
func Merge(base []string, edits []Edit, current []string) []Region {
	typed := Diff(base, current)
	var regions []Region
	shift := 0
	for next := 0; next < len(edits); {
		first, span := next, Edit{Start: edits[next].Start, End: edits[next].End}
		next++
		for len(typed) > 0 && typed[0].End <= span.Start && !overlap(typed[0], span) {
			shift, typed = shift+typed[0].Growth(), typed[1:]
		}
		before, touched := shift, false
		for len(typed) > 0 && overlap(typed[0], span) {
			span.Start, span.End = min(span.Start, typed[0].Start), max(span.End, typed[0].End)
			for next < len(edits) && overlap(edits[next], span) {
				span.End, next = max(span.End, edits[next].End), next+1
			}
			shift, typed, touched = shift+typed[0].Growth(), typed[1:], true
		}
		region := Region{First: first, Last: next - 1, BaseStart: span.Start, BaseEnd: span.End}
		region.Edit = Edit{span.Start + before, span.End + shift, Apply(base[span.Start:span.End], Shift(edits[first:next], -span.Start))}
		region.Conflict = touched && !slices.Equal(region.Lines, current[region.Start:region.End])
		regions = append(regions, region)
	}
	return regions
}

// overlap holds for edits that share a line, and for two insertions at one place, whose order is open.
func overlap(a, b Edit) bool {
	return a.Start < b.End && b.Start < a.End || a.Start == b.Start && a.End == b.End
}

// Shift returns the edits moved down by some rows.
func Shift(edits []Edit, rows int) []Edit {
	shifted := make([]Edit, len(edits))
	for i, edit := range edits {
		shifted[i] = Edit{edit.Start + rows, edit.End + rows, edit.Lines}
	}
	return shifted
}
