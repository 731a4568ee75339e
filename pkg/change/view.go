package change

import (
	"context"
	"slices"

	"aide/pkg/text"
	"aide/pkg/workspace"
)

// View is a file as it would be if the set were accepted, conflicts aside.
type View struct {
	// Lines have no line ends.
	Lines   []string
	Missing bool
	// Doc is the user's file from which the lines come.
	Doc workspace.Doc

	raw     []string // Lines as the buffer would hold them
	clean   []Placed // the regions in them
	created *File
	moved   *File
}

type reader func(context.Context, workspace.Ref) (workspace.Doc, error)

// View returns a file with the pending hunks in it.
func (s *Set) View(ctx context.Context, files workspace.Workspace, path string) (View, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.view(ctx, files.Read, path)
}

// pending finds the waiting step of an operation that starts at a path, or with to, that leads to it.
func (s *Set) pending(op Op, path string, to bool) *File {
	for _, f := range s.Files {
		if f.Op == op && f.count(Pending) > 0 && (to && f.To == path || !to && f.Path == path) {
			return f
		}
	}
	return nil
}

func (s *Set) view(ctx context.Context, read reader, path string) (v View, err error) {
	if v.created = s.pending(Create, path, false); v.created != nil {
		v.Lines = v.created.Hunks[0].Lines
		return v, nil
	}
	if v.moved = s.pending(Move, path, true); v.moved != nil {
		path = v.moved.Path
	} else if s.pending(Delete, path, false) != nil || s.pending(Move, path, false) != nil {
		return View{Missing: true}, nil
	}
	if v.Doc, err = read(ctx, workspace.Ref{Path: path}); err != nil || v.Doc.Missing {
		v.Missing = v.Doc.Missing
		return v, err
	}
	for _, f := range slices.Backward(s.Files) {
		if f.Op != Modify || f.Path != path {
			continue
		}
		newer := v.clean
		for _, placed := range s.place(f, v.Doc) {
			touches := func(other Placed) bool { return placed.Start <= other.End && other.Start <= placed.End }
			if !placed.Conflict && !slices.ContainsFunc(newer, touches) {
				v.clean = append(v.clean, placed)
			}
		}
	}
	slices.SortStableFunc(v.clean, func(a, b Placed) int { return a.Start - b.Start })
	var edits []text.Edit
	for _, placed := range v.clean {
		edits = append(edits, placed.Edit)
	}
	v.raw = text.Apply(v.Doc.Lines, edits)
	v.Lines = text.Bare(v.raw)
	return v, nil
}

// Staged lists every path that would differ if the set were accepted.
func (s *Set) Staged() (paths []string) {
	s.each(func(f *File, hunk *Hunk) {
		if hunk.State == Pending {
			paths = append(paths, f.Path, f.To)
		}
	})
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return path == "" })
}

// From reports whether any of some messages asked for the set.
func (s *Set) From(message func(id string) bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.Sources, func(source Source) bool { return message(source.Message) })
}
