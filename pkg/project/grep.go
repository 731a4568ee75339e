package project

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/bmatcuk/doublestar/v4"
)

// Query is a search of the project, line by line.
type Query struct {
	// Pattern is in RE2 syntax.
	Pattern string
	// Under is a folder, or one file, which is searched even if it is ignored.
	Under string
	// Glob selects files, as MatchGlob does, from the root or from Under. A leading ! excludes them.
	Glob string
	// Max bounds the matches; zero gives all.
	Max int
	// Overlay holds unsaved or staged text by absolute path. It wins over the disk, and may add files.
	Overlay map[string]string
	// Gone holds the absolute paths that count as deleted.
	Gone map[string]bool
}

// Match is a matching line. Line starts at 1, and a long Text is clipped around the match.
type Match struct {
	Name string
	Line int
	Text string
}

// Grep gives the first matches in order of name and line, and whether there are more.
// It never searches secrets, binaries or files over MaxFile.
func (p *Project) Grep(ctx context.Context, q Query) (matches []Match, more bool, err error) {
	pattern, err := compile(q.Pattern)
	if err != nil {
		return nil, false, err
	}
	names, err := p.Searchable(ctx, q)
	if err != nil {
		return nil, false, err
	}
	// Files are claimed in order and always finished, so stopping early loses no earlier match.
	found := make([][]Match, len(names))
	var claimed, total atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			s := searcher{pattern: pattern, max: q.Max}
			for ctx.Err() == nil && (q.Max <= 0 || total.Load() <= int64(q.Max)) {
				i := int(claimed.Add(1)) - 1
				if i >= len(names) {
					return
				}
				abs := p.Root + "/" + names[i]
				if content, overlaid := q.Overlay[abs]; overlaid {
					found[i] = s.search(names[i], []byte(content))
				} else {
					found[i] = s.searchFile(names[i], abs)
				}
				total.Add(int64(len(found[i])))
			}
		})
	}
	workers.Wait()
	if err := ctx.Err(); err != nil {
		return nil, false, err
	}
	if matches = slices.Concat(found...); q.Max > 0 && len(matches) > q.Max {
		return matches[:q.Max], true, nil
	}
	return matches, false, nil
}

// Searchable lists the files that a query covers, sorted.
func (p *Project) Searchable(ctx context.Context, q Query) ([]string, error) {
	glob, exclude := strings.CutPrefix(q.Glob, "!")
	glob = strings.TrimPrefix(glob, "./")
	under, err := p.Resolve(q.Under)
	switch {
	case err != nil:
		return nil, err
	case !under.Inside:
		return nil, fmt.Errorf("%s is outside the project", under.Abs)
	case !doublestar.ValidatePattern(glob):
		return nil, fmt.Errorf("%q is not a valid glob", q.Glob)
	}
	info, statErr := os.Stat(under.Abs)
	if _, overlaid := q.Overlay[under.Abs]; overlaid || statErr == nil && !info.IsDir() {
		if under.Secret {
			return nil, fmt.Errorf("%s is a secret file, and is never searched", q.Under)
		}
		if q.Gone[under.Abs] {
			return nil, fmt.Errorf("%s: %w", q.Under, os.ErrNotExist)
		}
		return []string{under.Name}, nil
	}
	dir, base := strings.TrimPrefix(under.Name+"/", "./"), p.baseRules(ctx)
	above, visible := p.descend(base, dir)
	if !visible {
		return nil, fmt.Errorf("%s is ignored; name a file in it to search that", q.Under)
	}
	names, err := p.walk(ctx, dir, above)
	var added []string
	for abs := range q.Overlay {
		name, inside := relative(p.Root, abs)
		if _, listed := slices.BinarySearch(names, name); !listed && inside && strings.HasPrefix(name, dir) {
			// A buffer's path may be a link to a secret, which the walk left out.
			target, err := p.Resolve(abs)
			if _, visible := p.descend(base, name); visible && err == nil && target.Inside && !target.Secret {
				added = append(added, name)
			}
		}
	}
	if statErr != nil && len(added) == 0 {
		return nil, fmt.Errorf("%s: %w", q.Under, os.ErrNotExist)
	}
	names = append(names, added...)
	slices.Sort(names)
	return slices.DeleteFunc(names, func(name string) bool {
		return q.Gone[p.Root+"/"+name] || glob != "" && (MatchGlob(glob, name) || MatchGlob(glob, name[len(dir):])) == exclude
	}), err
}
