package change

import (
	"slices"

	"aide/pkg/text"
)

// Inverse returns the set that takes back the accepted hunks.
func (s *Set) Inverse() *Set {
	s.mu.Lock()
	defer s.mu.Unlock()
	inverse := New(s.Root, "undo", "Undo: "+s.Title)
	inverse.Editor, inverse.Bulk, inverse.Reverts, inverse.Undoes = s.Editor, s.Bulk, true, s.ID
	for _, file := range slices.Backward(s.Files) {
		after, placed := file.expected()
		back := &File{Ref: file.Ref, Name: file.Name, Op: file.Op, Base: after}
		for i, hunk := range file.Hunks {
			if hunk.State == Accepted {
				edit := text.Edit{Start: placed[i].Start, End: placed[i].End, Lines: file.Base[hunk.Start:hunk.End]}
				back.Hunks = append(back.Hunks, Hunk{Edit: edit, Source: -1, Undoes: []int{hunk.ID}})
			}
		}
		switch file.Op {
		case Create:
			back.Op = Delete
		case Delete:
			back.Op, back.Content = Create, file.Content
		case Move:
			back.Path, back.To, back.Name = file.To, file.Path, s.nameOf(file.To)
		case Modify:
		}
		inverse.push(back)
	}
	return inverse
}

// MarkUndone counts as undone what those hunks of an Inverse take back that are in a state.
func (s *Set) MarkUndone(inverse *Set, state State) {
	undone := map[int]bool{}
	inverse.each(func(_ *File, hunk *Hunk) {
		for _, id := range hunk.Undoes {
			undone[id] = hunk.State == state
		}
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, file := range slices.Backward(slices.Clone(s.Files)) {
		for i, hunk := range file.Hunks {
			if hunk.State != Accepted || !undone[hunk.ID] {
				continue
			}
			if file.Hunks[i].State = Undone; file.Op == Move {
				s.redirect(file, file.To, file.Path)
			}
		}
	}
}

func (s *Set) each(visit func(*File, *Hunk)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, file := range s.Files {
		for i := range file.Hunks {
			visit(file, &file.Hunks[i])
		}
	}
}
