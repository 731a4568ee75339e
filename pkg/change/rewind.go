package change

import (
	"context"
	"errors"
	"slices"

	"aide/pkg/project"
	"aide/pkg/store"
	"aide/pkg/text"
	"aide/pkg/workspace"
)

var (
	errUsersOwn  = errors.New("changed since")
	errUnchanged = errors.New("nothing to take back")
)

// Rewind stages the taking back of all that was accepted of some messages, oldest given first.
// It leaves what has been changed again since, and names the files that hold such places.
func (s *Set) Rewind(ctx context.Context, files workspace.Workspace, stored *store.Store, messages []string) (left []string, err error) {
	journal, err := stored.AppliedSince(s.Root, messages[0])
	if err != nil {
		return nil, err
	}
	for _, data := range journal {
		set, err := Decode(data, s.Editor)
		if err != nil {
			return nil, err
		}
		asked := map[int]bool{}
		for _, file := range set.Files {
			for _, hunk := range file.Hunks {
				asked[hunk.ID] = hunk.Source >= 0 && slices.Contains(messages, set.Sources[hunk.Source].Message)
			}
		}
		for _, step := range set.Inverse().Files {
			step.Hunks = slices.DeleteFunc(step.Hunks, func(hunk Hunk) bool { return !asked[hunk.Undoes[0]] })
			if len(step.Hunks) > 0 && s.takeBack(ctx, files, step) != nil && !slices.Contains(left, step.Name) {
				left = append(left, step.Name)
			}
		}
	}
	return left, nil
}

// takeBack stages a step of an inverse on top of those before it, so that each file is reviewed once.
func (s *Set) takeBack(ctx context.Context, files workspace.Workspace, step *File) error {
	path := project.Path{Abs: step.Path, Name: step.Name}
	now, err := s.View(ctx, files, step.Path)
	switch {
	case err != nil:
		return err
	case step.Op == Create:
		if err := s.Create(ctx, files, path, string(step.Content.Bytes)); err != nil {
			return err
		}
		for _, made := range s.Files {
			if made.Op == Create && made.Path == step.Path {
				made.Content.Mode = step.Content.Mode
			}
		}
		return nil
	case step.Op == Move:
		return s.Move(ctx, files, path, project.Path{Abs: step.To})
	case step.Op == Delete && now.Missing:
		return nil
	case step.Op == Delete && slices.Equal(now.Lines, text.Bare(step.Base)):
		return s.Delete(ctx, files, path)
	case step.Op == Delete:
		return errUsersOwn
	}
	return s.takeBackEdits(ctx, files, path, step)
}

func (s *Set) takeBackEdits(ctx context.Context, files workspace.Workspace, path project.Path, step *File) error {
	var edits []text.Edit
	for _, hunk := range step.Hunks {
		edits = append(edits, text.Edit{Start: hunk.Start, End: hunk.End, Lines: text.Bare(hunk.Lines)})
	}
	var conflict error
	err := s.Rewrite(ctx, files, path, func(now View) ([]string, error) {
		var clean []text.Edit
		for _, region := range text.Merge(text.Bare(step.Base), edits, now.Lines) {
			if region.Conflict {
				conflict = errUsersOwn
			} else {
				clean = append(clean, region.Edit)
			}
		}
		if lines := text.Apply(now.Lines, clean); !slices.Equal(lines, now.Lines) {
			return lines, nil
		}
		return nil, errUnchanged
	})
	if err == nil || errors.Is(err, errUnchanged) {
		return conflict
	}
	return err
}
