package change

import (
	"context"
	"errors"
	"slices"

	"aide/pkg/workspace"
)

// follow keeps a move or delete from taking its own set's edit for the user's.
func (f *File) follow(lines []string) {
	if f.Base = lines; f.Op == Delete {
		f.Hunks[0].End = len(lines)
	}
}

// operate creates, deletes or moves a file.
func (r Reviewer) operate(ctx context.Context, s *Set, f *File, doc workspace.Doc, outcome *Outcome) (err error) {
	state := Accepted
	switch {
	case doc.Modified:
		return errors.New("its buffer has unsaved work; save or close it first")
	case f.Op == Create:
		err = r.Files.Create(ctx, f.Path, f.Content)
	case f.Op == Move:
		if err = r.Files.Move(ctx, f.Path, f.To); err == nil {
			f.follow(doc.Lines)
			s.redirect(f, f.Path, f.To)
		}
	case doc.Missing && !s.Reverts:
		state = Undone // someone else deleted it, so there is nothing to bring back
	default:
		err = r.Files.Delete(ctx, f.Path, func(content workspace.Content) {
			f.follow(doc.Lines)
			f.Content = content
			s.journal(r.Store)
			r.Store.Flush()
		})
	}
	if err == nil {
		f.Hunks[0].State = state
		outcome.add(f, 1)
	}
	return err
}

// redirect makes a file's edits follow it. They go after its move, so that an undo takes them back first.
func (s *Set) redirect(move *File, from, to string) {
	var edits []*File
	s.Files = slices.DeleteFunc(s.Files, func(f *File) bool {
		follows := f.Op == Modify && f.Path == from
		if follows {
			f.Path, f.Name, edits = to, s.nameOf(to), append(edits, f)
		}
		return follows
	})
	s.Files = slices.Insert(s.Files, slices.Index(s.Files, move)+1, edits...)
}

// Follow moves a range edit to the name that its buffer has now, and reports whether that is a new one.
func (s *Set) Follow(path string) (moved bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, file := range s.Files {
		if file.Path != path {
			file.Ref, file.Name, moved = workspace.Ref{Path: path}, s.nameOf(path), true
		}
	}
	return moved
}
