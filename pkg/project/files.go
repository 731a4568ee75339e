package project

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// Files lists the project's files by name, sorted. It leaves out what is ignored, secrets,
// and links that do not lead to a file that may be read.
func (p *Project) Files(ctx context.Context) ([]string, error) {
	if p.Root == "" {
		return nil, ErrNoProject
	}
	if _, err := os.Stat(p.Root); err != nil {
		return nil, fmt.Errorf("cannot list the project: %w", err)
	}
	return p.walk(ctx, "", p.baseRules(ctx))
}

// walk lists a folder, whose name is empty or ends with a slash, given the rules of those above it.
func (p *Project) walk(ctx context.Context, dir string, above rules) ([]string, error) {
	spare := make(chan struct{}, runtime.GOMAXPROCS(0))
	var list func(dir string, r rules) []string
	list = func(dir string, r rules) []string {
		if ctx.Err() != nil {
			return nil
		}
		names, r := p.readFolder(dir, r)
		parts := make([][]string, len(names))
		var folders sync.WaitGroup
		for i, name := range names {
			if !strings.HasSuffix(name, "/") {
				parts[i] = names[i : i+1]
				continue
			}
			select {
			case spare <- struct{}{}:
				folders.Go(func() {
					parts[i] = list(name, r)
					<-spare
				})
			default:
				parts[i] = list(name, r)
			}
		}
		folders.Wait()
		return slices.Concat(parts...)
	}
	return list(dir, above), ctx.Err()
}

// readFolder gives a folder's visible entries and the rules within it. Folders end with a slash,
// so that sorting each folder sorts the whole list. An unreadable folder counts as empty.
func (p *Project) readFolder(dir string, r rules) ([]string, rules) {
	folder, err := os.Open(p.Root + "/" + dir)
	if err != nil {
		return nil, r
	}
	entries, _ := folder.ReadDir(-1)
	_ = folder.Close()
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == ".gitignore" }) {
		r = r.withFile(dir, p.Root+"/"+dir+".gitignore")
	}
	names := make([]string, 0, len(entries))
	for _, entry := range entries {
		switch name := dir + entry.Name(); {
		case p.hides(r, name, entry.IsDir()):
		case entry.IsDir():
			names = append(names, name+"/")
		case entry.Type().IsRegular() || entry.Type() == fs.ModeSymlink && p.leadsToFile(name):
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names, r
}

// hides judges an entry of a folder that is itself visible.
func (p *Project) hides(r rules, name string, isFolder bool) bool {
	base := name[strings.LastIndexByte(name, '/')+1:]
	return base == ".git" || r.ignores(name, base, isFolder) || p.ignore.match(name) || !isFolder && p.isSecret(name)
}

// descend follows a name from the root, whether or not it exists; a folder's ends with a slash.
// It gives the rules above its last part, and whether every part is visible.
func (p *Project) descend(r rules, name string) (above rules, visible bool) {
	dir := ""
	for part := range strings.SplitAfterSeq(name, "/") {
		if part == "" {
			break
		}
		r = r.withFile(dir, p.Root+"/"+dir+".gitignore")
		dir += part
		if entry, isFolder := strings.CutSuffix(dir, "/"); p.hides(r, entry, isFolder) {
			return nil, false
		}
	}
	return r, true
}

func (p *Project) leadsToFile(link string) bool {
	target, err := p.Resolve("./" + link)
	if err != nil || !target.Inside || target.Secret {
		return false
	}
	info, err := os.Stat(target.Abs)
	return err == nil && info.Mode().IsRegular()
}
