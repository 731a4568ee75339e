package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// DiffSpec says what to compare. The zero value covers staged, unstaged and new files.
type DiffSpec struct {
	// Staged compares with the index instead of the work tree.
	Staged bool
	// Revision is a branch or commit, to compare from its merge base with HEAD, or A..B or A...B.
	Revision string
	// Path narrows the diff to a file or folder.
	Path string
}

// Diff holds the changed files in order of name.
type Diff struct{ Files []FileDiff }

// Diff compares, and never touches the index.
func (p *Project) Diff(ctx context.Context, spec DiffSpec) (Diff, error) {
	if p.Root == "" {
		return Diff{}, ErrNoRepository
	}
	path, err := p.Resolve(spec.Path)
	if err != nil {
		return Diff{}, err
	}
	if !path.Inside {
		return Diff{}, fmt.Errorf("%s is outside the project", path.Abs)
	}
	sides, err := p.sides(ctx, spec)
	if err != nil {
		return Diff{}, err
	}
	patch, err := p.Git(ctx, slices.Concat(
		[]string{"diff", "--relative", "--find-renames", "--unified=3", "--src-prefix=a/", "--dst-prefix=b/"},
		sides, []string{"--", path.Name})...)
	if err != nil {
		return Diff{}, err
	}
	files := parsePatch(patch)
	if len(sides) == 1 { // the other is the work tree
		untracked, err := p.Git(ctx, "ls-files", "-z", "--others", "--exclude-standard", "--", path.Name)
		if err != nil {
			return Diff{}, err
		}
		files = append(files, p.newFiles(splitNull(untracked))...)
	}
	for i := range files {
		if reason := p.withhold(&files[i]); reason != "" {
			files[i].Skipped, files[i].Patch = reason, ""
		}
	}
	slices.SortStableFunc(files, func(a, b FileDiff) int { return strings.Compare(a.Name, b.Name) })
	return Diff{files}, nil
}

// sides gives git diff's arguments. They are object ids, so a revision can be neither an option nor a file's content.
func (p *Project) sides(ctx context.Context, spec DiffSpec) ([]string, error) {
	from, to, isRange := strings.Cut(spec.Revision, "..")
	to, fromBase := strings.CutPrefix(to, ".")
	if isRange && spec.Staged {
		return nil, fmt.Errorf("the range %s has no staged changes", spec.Revision)
	}
	start, err := p.commit(ctx, from)
	if errors.Is(err, errNoCommit) && spec.Revision == "" {
		start, err = p.runGit(ctx, nil, "hash-object", "-t", "tree", "--stdin") // the empty tree
	}
	end := ""
	if err == nil && spec.Revision != "" {
		end, err = p.commit(ctx, to)
	}
	if err == nil && spec.Revision != "" && (fromBase || !isRange) {
		if start, err = p.Git(ctx, "merge-base", start, end); saidNo(err) {
			err = fmt.Errorf("%s and %s share no history", cmp.Or(from, "HEAD"), cmp.Or(to, "HEAD"))
		}
	}
	switch start = strings.TrimSpace(start); {
	case isRange:
		return []string{start, end}, err
	case spec.Staged:
		return []string{"--cached", start}, err
	}
	return []string{start}, err
}

var errNoCommit = errors.New("names no commit")

func (p *Project) commit(ctx context.Context, revision string) (string, error) {
	revision = cmp.Or(revision, "HEAD")
	id, err := p.Git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if saidNo(err) || strings.HasPrefix(id, "^") {
		return "", fmt.Errorf("%q %w", revision, errNoCommit)
	}
	return strings.TrimSpace(id), err
}
