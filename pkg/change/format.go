package change

import (
	"slices"

	"aide/pkg/text"
)

// reformat gives accepted hunks the form that a formatter gave them, so that it does not pass for the user's typing.
func (f *File) reformat(before, after []string) {
	expected, placed := f.expected()
	typed, formatted := text.Diff(expected, before), text.Diff(before, after)
	for i, hunk := range f.Hunks {
		start, end, found := span(placed[i].Start, placed[i].End, typed)
		if hunk.State != Accepted || !found || !slices.Equal(before[start:end], hunk.Lines) {
			continue
		}
		if start, end, found = span(start, end, formatted); found {
			f.Hunks[i].Lines = after[start:end:end]
		}
	}
}

// span follows some rows through edits. It fails where one of those reaches over an end and changes the count of lines.
func span(start, end int, edits []text.Edit) (from, to int, found bool) {
	from, to = start, end
	for _, edit := range edits {
		switch {
		case edit.Growth() == 0:
		case edit.End <= start:
			from, to = from+edit.Growth(), to+edit.Growth()
		case edit.Start >= end:
		case start <= edit.Start && edit.End <= end:
			to += edit.Growth()
		default:
			return 0, 0, false
		}
	}
	return from, to, true
}
