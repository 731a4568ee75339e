package project

import (
	"os"
	"path/filepath"
)

// Locate finds a file by a name that is relative to the root, else to the working directory.
func (p *Project) Locate(cwd, name string) (Path, bool) {
	for _, candidate := range []string{name, filepath.Join(cwd, name)} {
		if path, err := p.Resolve(candidate); err == nil {
			if info, err := os.Stat(path.Abs); err == nil && info.Mode().IsRegular() {
				return path, true
			}
		}
	}
	return Path{}, false
}
