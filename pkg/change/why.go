package change

import (
	"slices"
	"strings"

	"aide/pkg/text"
	"aide/pkg/workspace"
)

// Wrote finds the request whose accepted hunk wrote a row of a file, going by content.
// Where the set moved the file, it also gives the name under which older sets know it.
func (s *Set) Wrote(ref workspace.Ref, lines []string, row int) (source *Source, before workspace.Ref) {
	s.mu.Lock()
	defer s.mu.Unlock()
	before = ref
	for _, file := range slices.Backward(s.Files) {
		switch {
		case s.Reverts || file.count(Accepted) == 0:
		case file.Op == Move && file.To == before.Path:
			before = file.Ref
		case (file.Ref == ref || file.Ref == before) && file.adds(lines[row]):
			i := file.writer(lines, row)
			if i < 0 { // a formatter may have been at it
				i = file.unspaced().writer(unspaced(lines), row)
			}
			if i >= 0 && file.Hunks[i].Source >= 0 {
				found := s.Sources[file.Hunks[i].Source]
				return &found, before
			}
		}
	}
	return nil, before
}

// adds spares the diffs for a step with no such line, as most of a long journal's are.
func (f *File) adds(line string) bool {
	bare := unspaced([]string{line})[0]
	return slices.ContainsFunc(f.Hunks, func(h Hunk) bool { return slices.Contains(unspaced(h.Lines), bare) })
}

func unspaced(lines []string) []string {
	bare := make([]string, len(lines))
	for i, line := range lines {
		bare[i] = strings.Join(strings.Fields(line), "")
	}
	return bare
}

func (f *File) unspaced() *File {
	bare := &File{Base: unspaced(f.Base), Hunks: slices.Clone(f.Hunks)}
	for i, hunk := range bare.Hunks {
		bare.Hunks[i].Lines = unspaced(hunk.Lines)
	}
	return bare
}

// writer is the index of the accepted hunk that wrote a row, or -1.
func (f *File) writer(lines []string, row int) int {
	written, placed := f.expected()
	since, fromBase := text.Diff(written, lines), text.Diff(f.Base, lines)
	was, kept := origin(row, since)
	_, inBase := origin(row, fromBase)
	for i, hunk := range f.Hunks {
		if hunk.State != Accepted {
			continue
		}
		// After `u` the old text is back, and a line like the hunk's is someone else's.
		stands := slices.ContainsFunc(fromBase, func(e text.Edit) bool { return e.Start <= hunk.End && hunk.Start <= e.End })
		own := text.Diff(f.Base[hunk.Start:hunk.End], hunk.Lines) // a resolved conflict holds the user's lines too
		for n, line := range hunk.Lines {
			at := placed[i].Start + n
			if line != lines[row] {
				continue
			}
			if _, users := origin(n, own); users {
				continue
			}
			stayed := kept && was == at && (stands || !inBase)
			moved := !kept && !inBase && removed(at, since) && !text.Blank(line) && (stands || sameNeighbour(hunk.Lines, n, lines, row))
			if stayed || moved {
				return i
			}
		}
	}
	return -1
}

// origin gives where a row stood before some edits, unless they wrote it.
func origin(row int, edits []text.Edit) (was int, kept bool) {
	for _, edit := range edits {
		if row < edit.Start {
			break
		}
		if row < edit.Start+len(edit.Lines) {
			return 0, false
		}
		row -= edit.Growth()
	}
	return row, true
}

func removed(row int, edits []text.Edit) bool {
	return slices.ContainsFunc(edits, func(e text.Edit) bool { return e.Start <= row && row < e.End })
}

func sameNeighbour(a []string, i int, b []string, j int) bool {
	return slices.ContainsFunc([]int{-1, 1}, func(by int) bool {
		return min(i, j)+by >= 0 && i+by < len(a) && j+by < len(b) && a[i+by] == b[j+by] && !text.Blank(a[i+by])
	})
}
