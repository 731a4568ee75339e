package cliagent

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"aide/pkg/project"
	"aide/pkg/text"
	"aide/pkg/workspace"
)

const diffContext = 3

// fileEdit is what an agent means to do to one file: replace it whole, remove it, or swap pieces of it.
type fileEdit struct {
	path    string
	content *string
	remove  bool
	swaps   []swap
	moveTo  string
}

// swap replaces the first match at or after a row, or every match.
type swap struct {
	old, new string
	row      int
	all      bool
}

// applySwaps reports false when a piece is not there as quoted, though the agent may match more loosely.
func applySwaps(content string, swaps []swap) (string, bool) {
	for _, s := range swaps {
		from := 0
		for range s.row {
			from += strings.IndexByte(content[from:], '\n') + 1
		}
		if !strings.Contains(content[from:], s.old) {
			return "", false
		}
		count := 1
		if s.all && s.old != "" {
			count = -1
		}
		content = content[:from] + strings.Replace(content[from:], s.old, s.new, count)
	}
	return content, true
}

// swapsOfDiff reads the hunks of a unified diff.
func swapsOfDiff(diff string) (swaps []swap) {
	last := byte(0)
	for line := range strings.Lines(diff) {
		if _, header, found := strings.Cut(line, " +"); found && strings.HasPrefix(line, "@@") {
			swaps = append(swaps, swap{})
			_, _ = fmt.Sscanf(header, "%d", &swaps[len(swaps)-1].row) // with no row it is sought from the top
			swaps[len(swaps)-1].row--
			continue
		}
		if len(swaps) == 0 {
			continue
		}
		s := &swaps[len(swaps)-1]
		for sign, side := range map[byte]*string{'-': &s.old, '+': &s.new} {
			if line[0] == sign || line[0] == ' ' {
				*side += line[1:]
			} else if line[0] == '\\' && (last == sign || last == ' ') {
				*side = strings.TrimSuffix(*side, "\n")
			}
		}
		last = line[0]
	}
	return swaps
}

// onDisk returns a file's bytes, or nil when there is no file.
func onDisk(path string) (*workspace.Content, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > project.MaxFile:
		return nil, fmt.Errorf("%s is not a regular file of up to %d MB, so a change to it could not be undone", path, project.MaxFile>>20)
	}
	data, err := os.ReadFile(path)
	return &workspace.Content{Bytes: data, Mode: info.Mode().Perm()}, err
}

func textOf(content *workspace.Content) string {
	if content == nil {
		return ""
	}
	return text.Decode(content.Bytes)
}

func contentOf(written string) *workspace.Content { return &workspace.Content{Bytes: []byte(written)} }

// preview is a file now and as an edit should leave it. After is nil when it goes, or when that is not known.
type preview struct {
	project.Path
	before, after *workspace.Content
	diff          []string
}

func (r *run) preview(edits []fileEdit) (previews []preview, err error) {
	for _, edit := range edits {
		p, err := r.previewOf(edit.path, previews)
		if err != nil {
			return nil, err
		}
		swapped, matched := applySwaps(textOf(p.before), edit.swaps)
		switch {
		case edit.remove:
		case edit.content != nil:
			p.after = contentOf(*edit.content)
		case matched:
			p.after = contentOf(swapped)
		default:
			p.diff = []string{"--- " + p.Name, "+++ " + p.Name}
			for _, s := range edit.swaps {
				p.diff = append(p.diff, hunks(s.old, s.new)...)
			}
		}
		if edit.moveTo != "" {
			target, err := r.previewOf(edit.moveTo, previews)
			if err != nil {
				return nil, err
			}
			target.after, p.after = p.after, nil
			previews = append(previews, target.described())
		}
		previews = append(previews, p.described())
	}
	return previews, nil
}

// previewOf starts from the last of the earlier edits to the same file, else from the disk.
func (r *run) previewOf(name string, earlier []preview) (p preview, err error) {
	if p.Path, err = r.resolve(name); err != nil {
		return p, err
	}
	for _, other := range slices.Backward(earlier) {
		if other.Abs == p.Abs && other.after != nil {
			p.before = other.after
			return p, nil
		}
	}
	p.before, err = onDisk(p.Abs)
	return p, err
}

func (p preview) described() preview {
	if p.diff == nil {
		label := map[bool]string{true: p.Name, false: "/dev/null"}
		p.diff = append([]string{"--- " + label[p.before != nil], "+++ " + label[p.after != nil]}, hunks(textOf(p.before), textOf(p.after))...)
	}
	return p
}

func hunks(before, after string) []string {
	lines := func(content string) []string {
		if content == "" {
			return nil
		}
		return text.Lines(content)
	}
	return text.Unified(lines(before), text.Diff(lines(before), lines(after)), diffContext)
}

// formerly works out from a file what it held before this edit. It reports false where that cannot be known.
func (e fileEdit) formerly(now *workspace.Content) (*workspace.Content, bool) {
	if e.content != nil {
		return nil, false
	}
	var reversed []swap
	for _, s := range slices.Backward(e.swaps) {
		reversed = append(reversed, swap{old: s.new, new: s.old, row: s.row})
	}
	former, matched := applySwaps(textOf(now), reversed)
	return contentOf(former), matched && e.moveTo == "" && len(reversed) > 0
}
