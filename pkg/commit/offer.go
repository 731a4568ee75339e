// Package commit finds what a commit would hold, and makes exactly that one.
package commit

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"aide/pkg/project"
	"aide/pkg/text"
)

// Offer is what a commit would hold.
type Offer struct {
	Files []project.FileDiff
	// All says that it holds more than what is staged.
	All bool
	// Withheld are the new secret files, which only the user's own `git add` puts in a commit.
	Withheld []string
	// Fingerprint changes with the content of any of the files.
	Fingerprint string

	reverted []string // staged, but as in HEAD again in the work tree
}

// ErrNothing says that the work tree is clean.
var ErrNothing = errors.New("there is nothing to commit")

// Survey finds what is staged or, with all or with nothing staged, every change.
func Survey(ctx context.Context, in *project.Project, all bool) (Offer, error) {
	if prefix, err := in.Git(ctx, "rev-parse", "--show-prefix"); err != nil {
		return Offer{}, err
	} else if !text.Blank(prefix) {
		return Offer{}, errors.New("the repository reaches above this project, so a commit could hold files that aide cannot list")
	}
	staged, err := in.Diff(ctx, project.DiffSpec{Staged: true})
	if err != nil {
		return Offer{}, err
	}
	if i := slices.IndexFunc(staged.Files, func(f project.FileDiff) bool { return f.Status == "unmerged" }); i >= 0 {
		return Offer{}, fmt.Errorf("%s has a conflict; resolve and stage it first", staged.Files[i].Name)
	}
	offer := Offer{Files: staged.Files, All: all || len(staged.Files) == 0}
	if offer.All {
		err = offer.takeAll(ctx, in)
	} else {
		offer.Fingerprint, err = in.Git(ctx, "diff", "--cached", "--raw", "--no-abbrev")
	}
	if err == nil && len(offer.Files) == 0 {
		err = ErrNothing
	}
	return offer, err
}

func (o *Offer) takeAll(ctx context.Context, in *project.Project) error {
	diff, err := in.Diff(ctx, project.DiffSpec{})
	staged, sum := o.Files, sha256.New()
	o.Files = nil
	for _, file := range diff.Files {
		isStaged := func(other project.FileDiff) bool { return other.Name == file.Name }
		if file.Skipped == project.SkippedSecret && file.Status == "added" && !slices.ContainsFunc(staged, isStaged) {
			o.Withheld = append(o.Withheld, file.Name)
			continue
		}
		o.Files = append(o.Files, file)
		_, _ = io.WriteString(sum, file.Status+file.Name+file.Patch)
		// With no patch to go by, any write counts as a change.
		if info, err := os.Lstat(filepath.Join(in.Root, file.Name)); err == nil && file.Skipped != "" {
			_, _ = fmt.Fprint(sum, info.Size(), info.ModTime().UnixNano())
		}
	}
	for _, file := range staged {
		for _, name := range []string{file.Name, file.OldName} {
			if name != "" && !slices.ContainsFunc(o.Files, func(other project.FileDiff) bool { return other.Name == name }) {
				o.reverted = append(o.reverted, name)
			}
		}
	}
	o.Fingerprint = string(sum.Sum(nil))
	return err
}

// List names each file, with its status and size.
func (o Offer) List() string {
	var lines []string
	for _, file := range o.Files {
		line := fmt.Sprintf("%-8s %s", file.Status, strings.ReplaceAll(text.Visible(file.Name), "\n", " "))
		if file.OldName != "" {
			line += " (was " + text.Visible(file.OldName) + ")"
		}
		if file.Skipped != "" {
			line += "  (" + file.Skipped + ")"
		} else {
			line += fmt.Sprintf("  +%d -%d", file.Added, file.Removed)
		}
		lines = append(lines, line)
	}
	return text.Join(lines)
}

// unstaged lists the paths that the commit must first stage, each ended by a null byte.
func (o Offer) unstaged() string {
	if !o.All {
		return ""
	}
	var paths strings.Builder
	for _, file := range o.Files {
		if file.OldName != "" {
			paths.WriteString(file.OldName + "\x00")
		}
		paths.WriteString(strings.TrimSuffix(file.Name, "/") + "\x00")
	}
	for _, name := range o.reverted {
		paths.WriteString(name + "\x00")
	}
	return paths.String()
}
