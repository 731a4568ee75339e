package change

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"aide/pkg/editor"
	"aide/pkg/project"
	"aide/pkg/store"
	"aide/pkg/text"
	"aide/pkg/workspace"
)

// Reviewer carries out the user's answers.
type Reviewer struct {
	Files workspace.Workspace
	Store *store.Store
	Write string // config.Safety.Write
}

// Outcome is what an answer did.
type Outcome struct {
	Hunks, Conflicts int
	Files            []string
	// Unsaved are the buffers that were due to be saved, but hold unsaved work of the user's.
	Unsaved []workspace.Doc
	// Edited are the files whose buffers were changed.
	Edited []workspace.Ref
}

// Choice is the part of a set that an answer covers: all of it, a file, or a hunk.
type Choice struct {
	editor.Spot
	// Both resolves a conflict by keeping the user's lines above the proposed ones.
	Both bool
}

// files lists the chosen steps. A chosen file brings every step on its path, unless one hunk is meant.
func (s *Set) files(choice Choice) []*File {
	chosen := slices.IndexFunc(s.Files, func(f *File) bool { return f.ID == choice.File })
	return slices.DeleteFunc(slices.Clone(s.Files), func(f *File) bool {
		return f.count(Pending) == 0 ||
			choice.File != 0 && (chosen < 0 || f.Ref != s.Files[chosen].Ref || choice.Hunk != 0 && f.ID != choice.File)
	})
}

func (c Choice) covers(f *File, p Placed) bool {
	return c.Hunk == 0 || slices.ContainsFunc(f.Hunks[p.First:p.Last+1], func(h Hunk) bool { return h.ID == c.Hunk })
}

// Reject drops the chosen hunks.
func (r Reviewer) Reject(ctx context.Context, s *Set, choice Choice) (Outcome, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.journal(r.Store)
	var outcome Outcome
	for _, file := range s.files(choice) {
		before := file.count(Pending)
		if choice.Hunk == 0 {
			file.settle(text.Region{Last: len(file.Hunks) - 1}, Rejected)
		} else {
			doc, err := r.Files.ReadAny(ctx, file.Ref)
			if err != nil {
				return outcome, err
			}
			for _, placed := range s.place(file, doc) {
				if choice.covers(file, placed) {
					file.settle(placed.Region, Rejected)
				}
			}
		}
		outcome.add(file, before-file.count(Pending))
	}
	return outcome, nil
}

func (o *Outcome) add(file *File, hunks int) {
	if o.Hunks += hunks; hunks > 0 && !slices.Contains(o.Files, file.Name) {
		o.Files = append(o.Files, file.Name)
	}
}

// Accept merges the chosen hunks into the user's files. A conflict stays pending unless
// the choice carries its fingerprint. A file that fails stays pending, and the others go on.
func (r Reviewer) Accept(ctx context.Context, s *Set, choice Choice) (Outcome, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.journal(r.Store)
	var outcome Outcome
	var failures []error
	for _, file := range s.files(choice) {
		if err := workspace.Retry(func() error { return r.acceptFile(ctx, s, file, choice, &outcome) }); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", file.Name, err))
		}
	}
	if outcome.Hunks > 0 {
		s.Applied = time.Now()
	}
	return outcome, errors.Join(failures...)
}

func (r Reviewer) acceptFile(ctx context.Context, s *Set, f *File, choice Choice, outcome *Outcome) error {
	if err := errors.Join(unlinked(f.Path), unlinked(f.To)); err != nil {
		return err
	}
	// An undo restores a deleted file's exact bytes, which no buffer could.
	inBuffer := f.Op == Create && r.Write == "never" && !s.Reverts
	read := r.Files.ReadAny
	if f.Op == Modify || inBuffer {
		read = r.Files.Load
	}
	doc, err := read(ctx, f.Ref)
	if err != nil {
		return err
	}
	var chosen []Placed
	conflicts := 0
	for _, placed := range s.place(f, doc) {
		switch {
		case !choice.covers(f, placed):
		case placed.Conflict && placed.Fingerprint != choice.Conflict:
			conflicts++
		case placed.Conflict && choice.Both:
			placed.Lines = slices.Concat(doc.Lines[placed.Start:placed.End], placed.Lines)
			fallthrough
		default:
			chosen = append(chosen, placed)
		}
	}
	switch {
	case len(chosen) == 0:
	case f.Op == Modify:
		err = r.edit(ctx, s, f, doc, chosen, outcome)
	case f.Op == Create && (chosen[0].Conflict || inBuffer):
		// Over a file that is there, or with nothing saved, creating is an edit of its buffer.
		f.Op, f.Base, f.Hunks[0].Edit = Modify, doc.Lines, text.Edit{End: len(doc.Lines), Lines: chosen[0].Lines}
		return workspace.ErrMoved
	default:
		err = r.operate(ctx, s, f, doc, outcome)
	}
	if err == nil {
		outcome.Conflicts += conflicts
	}
	return err
}

// unlinked fails where a link that was made since would lead a write elsewhere than was shown.
func unlinked(path string) error {
	if path == "" {
		return nil
	}
	now, err := project.New("", project.Options{}).Resolve(path)
	if err == nil && now.Abs != path {
		return fmt.Errorf("it now leads through a link to %s", now.Abs)
	}
	return err
}

func (r Reviewer) edit(ctx context.Context, s *Set, f *File, doc workspace.Doc, chosen []Placed, outcome *Outcome) error {
	var edits []text.Edit
	for _, placed := range chosen {
		edits = append(edits, text.Shift(text.Diff(doc.Lines[placed.Start:placed.End], placed.Lines), placed.Start)...)
	}
	tick, err := r.Files.Edit(ctx, doc, edits)
	if err != nil {
		return err
	}
	edited := text.Apply(doc.Lines, edits)
	for _, placed := range slices.Backward(chosen) {
		if placed.Conflict {
			f.absorb(placed.Region, doc.Lines)
		} else {
			f.settle(placed.Region, Accepted)
		}
	}
	outcome.add(f, len(chosen))
	outcome.Edited = append(outcome.Edited, f.Ref)
	for _, later := range s.Files {
		if (later.Op == Move || later.Op == Delete && later.count(Pending) > 0) && (later.Path == f.Path || later.To == f.Path) && slices.Equal(later.Base, doc.Lines) {
			later.follow(edited)
		}
	}
	if f.Path == "" || r.Write == "never" || r.Write == "auto" && !s.Bulk {
		return nil
	}
	formatted, err := r.Files.SaveEdit(ctx, doc, tick)
	switch {
	case errors.Is(err, workspace.ErrUsersWork):
		outcome.Unsaved = append(outcome.Unsaved, doc)
	case err != nil:
		return fmt.Errorf("edited, but not saved: %w", err)
	case formatted != nil:
		f.reformat(edited, formatted)
	}
	return nil
}
