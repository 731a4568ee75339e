package project

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"aide/pkg/text"
)

const (
	// maxPatch bounds one file's patch, and maxNewFiles those of all untracked files together.
	maxPatch    = 2 << 20
	maxNewFiles = 16 << 20
)

// Why a patch is withheld.
const (
	SkippedSecret   = "secret"
	SkippedBinary   = "binary"
	SkippedLockFile = "lock file"
	SkippedTooLarge = "too large"
	SkippedIgnored  = "ignored"
	SkippedNoText   = "unreadable"
)

var lockFiles = []string{"go.sum", "go.work.sum", "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "lazy-lock.json", "Package.resolved"}

// FileDiff is one file's change.
type FileDiff struct {
	Name string
	// OldName is set for a rename.
	OldName string
	// Status is "added", "modified", "deleted", "renamed" or "unmerged".
	Status string
	// Patch is in git's format, with its header. It is empty when Skipped says why.
	Patch, Skipped string
	Added, Removed int
}

// IsLockFile tells whether a package manager writes the file.
func IsLockFile(name string) bool {
	return path.Ext(name) == ".lock" || slices.Contains(lockFiles, path.Base(name))
}

func (p *Project) withhold(file *FileDiff) string {
	switch {
	case p.isSecret(file.Name) || file.OldName != "" && p.isSecret(file.OldName):
		return SkippedSecret
	case p.ignore.match(file.Name):
		return SkippedIgnored
	case IsLockFile(file.Name):
		return SkippedLockFile
	case len(file.Patch) > maxPatch:
		return SkippedTooLarge
	}
	return file.Skipped
}

// parsePatch splits git's output by file. A line of content starts with a mark, so it never looks like a header.
func parsePatch(patch string) []FileDiff {
	var files []FileDiff
	start, end, inHunks := 0, 0, false
	for line := range strings.Lines(patch) {
		if names, found := strings.CutPrefix(line, "diff --git "); found {
			// Both names are the same but for a rename, whose own lines follow.
			name := strings.TrimPrefix(unquote(names[len(names)/2:]), "b/")
			files, start, inHunks = append(files, FileDiff{Name: name, Status: "modified"}), end, false
		} else if name, found := strings.CutPrefix(line, "* Unmerged path "); found {
			files, start, inHunks = append(files, FileDiff{Name: unquote(name), Status: "unmerged"}), end, false
		}
		if end += len(line); len(files) == 0 {
			continue
		}
		file := &files[len(files)-1]
		file.Patch = patch[start:end]
		switch {
		case inHunks && line[0] == '+':
			file.Added++
		case inHunks && line[0] == '-':
			file.Removed++
		case inHunks, line[0] == '@':
			inHunks = true
		case strings.HasPrefix(line, "new file "):
			file.Status = "added"
		case strings.HasPrefix(line, "deleted file "):
			file.Status = "deleted"
		case strings.HasPrefix(line, "rename from "):
			file.Status, file.OldName = "renamed", unquote(line[len("rename from "):])
		case strings.HasPrefix(line, "rename to "):
			file.Name = unquote(line[len("rename to "):])
		case strings.HasPrefix(line, "Binary files "):
			file.Skipped = SkippedBinary
		}
	}
	for i := range files {
		files[i].Patch = recoded(files[i].Patch)
	}
	return files
}

// recoded goes line by line, since a patch's names and its two sides can each have their own encoding.
func recoded(patch string) string {
	if utf8.ValidString(patch) {
		return patch
	}
	var out []byte
	for line := range strings.Lines(patch) {
		out = append(out, text.Recode([]byte(line))...)
	}
	return string(out)
}

// unquote reads a name at the end of a header line.
func unquote(name string) string {
	name = strings.TrimSuffix(name, "\n")
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}

// newFiles makes the patches of untracked files, which git would do only through the index.
func (p *Project) newFiles(names []string) []FileDiff {
	files, room := make([]FileDiff, len(names)), int64(maxNewFiles)
	for i, name := range names {
		file := &files[i]
		*file = FileDiff{Name: name, Status: "added"}
		if p.withhold(file) != "" {
			continue
		}
		abs := p.Root + "/" + name
		content, err := os.Readlink(abs) // as in git, a link's content is where it points
		mode := "120000"
		if err != nil {
			if info, err := os.Stat(abs); err == nil && info.Size() > min(maxPatch, room) {
				file.Skipped = SkippedTooLarge
				continue
			}
			mode = "100644"
			content, err = ReadText(abs)
		}
		switch {
		case errors.Is(err, ErrBinary):
			file.Skipped = SkippedBinary
		case err != nil:
			file.Skipped = SkippedNoText
		default:
			file.Patch, file.Added = creation(name, mode, content)
			room -= int64(len(content))
		}
	}
	return files
}

func creation(name, mode, content string) (patch string, added int) {
	a, b := "a/"+name, "b/"+name
	if strings.ContainsAny(name, "\"\\\n\t") {
		a, b = strconv.Quote(a), strconv.Quote(b)
	}
	patch = fmt.Sprintf("diff --git %s %s\nnew file mode %s\n", a, b, mode)
	if content == "" {
		return patch, 0
	}
	body, ended := strings.CutSuffix(content, "\n")
	added = strings.Count(body, "\n") + 1
	patch += fmt.Sprintf("--- /dev/null\n+++ %s\n@@ -0,0 +1,%d @@\n+%s\n", b, added, strings.ReplaceAll(body, "\n", "\n+"))
	if !ended {
		patch += "\\ No newline at end of file\n"
	}
	return patch, added
}
