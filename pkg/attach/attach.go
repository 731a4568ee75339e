// Package attach keeps the files that go along with the user's messages.
package attach

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"aide/pkg/project"
	"aide/pkg/workspace"
)

// Most is how many files a project can have attached.
const Most = 200

// File is a file, or a buffer that has none, which goes along with the user's messages.
type File struct {
	project.Path
	Buf int
	// Pinned says that it goes whole, however large it is.
	Pinned bool
}

// List holds each project's. It is safe for concurrent use.
type List struct {
	mu     sync.Mutex
	byRoot map[string][]File
}

// Of lists a project's attachments by name.
func (a *List) Of(root string) []File {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.byRoot[root])
}

// Add attaches all of some files or none, each in place of one with its name.
func (a *List) Add(root string, files []File) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	all := slices.Concat(files, a.byRoot[root])
	slices.SortStableFunc(all, func(x, y File) int { return strings.Compare(x.Name, y.Name) })
	if all = slices.CompactFunc(all, func(x, y File) bool { return x.Name == y.Name }); len(all) > Most {
		return tooMany(len(all))
	}
	if a.byRoot == nil {
		a.byRoot = map[string][]File{}
	}
	a.byRoot[root] = all
	return nil
}

// tooMany is the refusal of that many attachments.
func tooMany(count int) error {
	return fmt.Errorf("that makes %d files, and at most %d can be attached; the model can search the rest", count, Most)
}

// Remove detaches the chosen files, and counts them.
func (a *List) Remove(root string, chosen func(File) bool) int {
	a.mu.Lock()
	defer a.mu.Unlock()
	before := len(a.byRoot[root])
	if before > 0 {
		a.byRoot[root] = slices.DeleteFunc(a.byRoot[root], chosen)
	}
	return before - len(a.byRoot[root])
}

// Read gives a file's present text, unsaved work included.
func (f File) Read(ctx context.Context, files workspace.Workspace) (workspace.Doc, error) {
	doc, err := files.Read(ctx, workspace.Ref{Path: f.Abs, Buf: f.Buf})
	if err == nil && doc.Missing {
		err = fmt.Errorf("%s does not exist", f.Name)
	}
	return doc, err
}
