package change

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"aide/pkg/project"
	"aide/pkg/text"
	"aide/pkg/workspace"
)

// Rewrite stages the lines that edit makes of a file's view.
func (s *Set) Rewrite(ctx context.Context, files workspace.Workspace, path project.Path, edit func(View) ([]string, error)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	v, err := s.existing(ctx, files.LoadText, path)
	if err != nil {
		return err
	}
	if v.created == nil && !v.Doc.Editable {
		return fmt.Errorf("%s is read-only", path.Name)
	}
	lines, err := edit(v)
	switch {
	case err != nil:
		return err
	case slices.Equal(lines, v.Lines):
		return errors.New("this changes nothing")
	case v.created != nil:
		s.drop(v.created)
		s.create(path, respell(v.created.Content.Bytes, lines))
	default:
		s.restage(v, text.KeepEnds(v.raw, lines))
	}
	return nil
}

func (s *Set) existing(ctx context.Context, read reader, path project.Path) (View, error) {
	v, err := s.view(ctx, read, path.Abs)
	if err == nil && v.Missing {
		err = fmt.Errorf("%s does not exist", path.Name)
	}
	return v, err
}

// respell writes lines with the line ends of the content that they replace.
func respell(like []byte, lines []string) string {
	end := "\n"
	if bytes.Contains(like, []byte("\r\n")) {
		end = "\r\n"
	}
	if len(like) > 0 && !bytes.HasSuffix(like, []byte("\n")) {
		return strings.Join(lines, end)
	}
	return strings.Join(lines, end) + end
}

// restage replaces a view's clean hunks by a step from the user's present text, so none of their typing is undone.
func (s *Set) restage(v View, lines []string) {
	step := &File{Ref: workspace.Ref{Path: v.Doc.Path}, Name: s.nameOf(v.Doc.Path), Base: v.Doc.Lines}
	earlier := map[int]Placed{}
	for _, placed := range v.clean {
		earlier[placed.Hunk] = placed
	}
	sources := map[string]int{}
	s.withdraw(func(f *File, i int) bool {
		if placed, first := earlier[f.Hunks[i].ID]; first {
			sources[fmt.Sprint(placed.Edit)] = f.Hunks[i].Source
		}
		return slices.ContainsFunc(v.clean, func(p Placed) bool { return p.File == f.ID && p.First <= i && i <= p.Last })
	})
	for _, edit := range text.Diff(v.Doc.Lines, lines) {
		source, kept := sources[fmt.Sprint(edit)]
		if !kept {
			source = len(s.Sources) - 1
		}
		step.Hunks = append(step.Hunks, Hunk{Edit: edit, Source: source})
	}
	s.push(step)
}

// withdraw takes out some pending hunks, and the steps that are left with none at all.
func (s *Set) withdraw(chosen func(f *File, i int) bool) {
	for _, f := range s.Files {
		var kept []Hunk
		for i, hunk := range f.Hunks {
			if hunk.State != Pending || !chosen(f, i) {
				kept = append(kept, hunk)
			}
		}
		f.Hunks = kept
	}
	s.Files = slices.DeleteFunc(s.Files, func(f *File) bool { return len(f.Hunks) == 0 })
}

func (s *Set) drop(step *File) { s.withdraw(func(f *File, _ int) bool { return f == step }) }

// ErrExists says that a file is in the way.
var ErrExists = errors.New("exists already")

func (s *Set) vacant(ctx context.Context, files workspace.Workspace, path project.Path) error {
	v, err := s.view(ctx, files.Read, path.Abs)
	if err == nil && !v.Missing {
		return fmt.Errorf("%s %w", path.Name, ErrExists)
	}
	return err
}

// Create stages a new file.
func (s *Set) Create(ctx context.Context, files workspace.Workspace, path project.Path, content string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.vacant(ctx, files, path); err != nil {
		return err
	}
	if deleted := s.pending(Delete, path.Abs, false); deleted != nil {
		if doc, err := files.LoadText(ctx, deleted.Ref); err == nil && !doc.Missing {
			// Deleted and made again is edited, which can be reviewed by hunk.
			s.drop(deleted)
			s.add(&File{Ref: deleted.Ref, Name: deleted.Name, Base: deleted.Base}, text.Diff(deleted.Base, text.Lines(text.Decode([]byte(content)))))
			return nil
		}
	}
	s.create(path, content)
	return nil
}

func (s *Set) create(path project.Path, content string) {
	file := &File{Ref: workspace.Ref{Path: path.Abs}, Name: path.Name, Op: Create, Content: workspace.Content{Bytes: []byte(content)}}
	s.add(file, []text.Edit{{Lines: text.Lines(text.Decode(file.Content.Bytes))}})
}

// Delete stages the removal of a file, in place of whatever waits in it.
func (s *Set) Delete(ctx context.Context, files workspace.Workspace, path project.Path) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	v, err := s.existing(ctx, files.ReadAny, path)
	switch {
	case err != nil:
	case v.created != nil:
		s.drop(v.created)
	default:
		s.withdraw(func(f *File, _ int) bool { return f == v.moved || f.Op == Modify && f.Path == v.Doc.Path })
		file := &File{Ref: workspace.Ref{Path: v.Doc.Path}, Name: s.nameOf(v.Doc.Path), Op: Delete, Base: v.Doc.Lines}
		s.add(file, []text.Edit{{End: len(v.Doc.Lines)}})
	}
	return err
}

// Move stages a file's new path.
func (s *Set) Move(ctx context.Context, files workspace.Workspace, from, to project.Path) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	v, err := s.existing(ctx, files.ReadAny, from)
	if err == nil {
		err = s.vacant(ctx, files, to)
	}
	switch {
	case err != nil:
	case v.created != nil:
		s.drop(v.created)
		s.create(to, string(v.created.Content.Bytes))
	default:
		if s.drop(v.moved); v.Doc.Path != to.Abs {
			file := &File{Ref: workspace.Ref{Path: v.Doc.Path}, Name: s.nameOf(v.Doc.Path), Op: Move, To: to.Abs, Base: v.Doc.Lines}
			s.add(file, []text.Edit{{}})
		}
	}
	return err
}
