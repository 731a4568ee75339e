package action

import (
	"context"
	"errors"
	"slices"

	"aide/pkg/change"
	"aide/pkg/project"
	"aide/pkg/text"
)

var (
	errUsersOwn  = errors.New("changed since")
	errUnchanged = errors.New("nothing to take back")
)

// Rewind stages the taking back of all that was accepted of some messages, oldest given first.
// It leaves what has been changed again since, and names the files that hold such places.
func (p *Pipeline) Rewind(ctx context.Context, into *change.Set, messages []string) (left []string, err error) {
	journal, err := p.Store.AppliedSince(into.Root, messages[0])
	if err != nil {
		return nil, err
	}
	for _, data := range journal {
		set, err := change.Decode(data, into.Editor)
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
			step.Hunks = slices.DeleteFunc(step.Hunks, func(hunk change.Hunk) bool { return !asked[hunk.Undoes[0]] })
			if len(step.Hunks) > 0 && p.takeBack(ctx, into, step) != nil && !slices.Contains(left, step.Name) {
				left = append(left, step.Name)
			}
		}
	}
	return left, nil
}

// takeBack stages a step of an inverse on top of those before it, so that each file is reviewed once.
func (p *Pipeline) takeBack(ctx context.Context, into *change.Set, step *change.File) error {
	path := project.Path{Abs: step.Path, Name: step.Name}
	now, err := into.View(ctx, p.files(), step.Path)
	switch {
	case err != nil:
		return err
	case step.Op == change.Create:
		if err := into.Create(ctx, p.files(), path, string(step.Content.Bytes)); err != nil {
			return err
		}
		for _, made := range into.Files {
			if made.Op == change.Create && made.Path == step.Path {
				made.Content.Mode = step.Content.Mode
			}
		}
		return nil
	case step.Op == change.Move:
		return into.Move(ctx, p.files(), path, project.Path{Abs: step.To})
	case step.Op == change.Delete && now.Missing:
		return nil
	case step.Op == change.Delete && slices.Equal(now.Lines, text.Bare(step.Base)):
		return into.Delete(ctx, p.files(), path)
	case step.Op == change.Delete:
		return errUsersOwn
	}
	return p.takeBackEdits(ctx, into, path, step)
}

func (p *Pipeline) takeBackEdits(ctx context.Context, into *change.Set, path project.Path, step *change.File) error {
	var edits []text.Edit
	for _, hunk := range step.Hunks {
		edits = append(edits, text.Edit{Start: hunk.Start, End: hunk.End, Lines: text.Bare(hunk.Lines)})
	}
	var conflict error
	err := into.Rewrite(ctx, p.files(), path, func(now change.View) ([]string, error) {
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
