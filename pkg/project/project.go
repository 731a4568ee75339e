// Package project knows a project's root, what lies inside it, what is secret or ignored,
// and how to search it and ask git about it.
package project

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxLinks bounds the symbolic links followed in one path, as the kernel does.
const maxLinks = 40

var buildFiles = []string{
	".hg", ".jj", ".svn", "go.mod", "Cargo.toml", "package.json", "deno.json", "pyproject.toml", "setup.py",
	"pom.xml", "build.gradle", "build.gradle.kts", "Gemfile", "composer.json", "mix.exs", "build.zig",
	"Package.swift", "pubspec.yaml", "CMakeLists.txt", "meson.build", "Makefile",
}

// Options are the user's glob patterns. One with no slash matches a base name, and one that
// matches a folder covers all that is in it.
type Options struct{ Secrets, Ignore []string }

// Project is a folder and its rules. It holds no state, and is safe for concurrent use.
type Project struct {
	// Root has no links in it. It is empty when there is no project, and then nothing is inside.
	Root            string
	secrets, ignore globs
}

// Path is a file's true place.
type Path struct {
	// Abs has its links resolved, as far as the path exists.
	Abs string
	// Name is relative to the root when inside, else Abs.
	Name           string
	Inside, Secret bool
}

// New makes the project at a root that FindRoot gave.
func New(root string, o Options) *Project {
	return &Project{Root: root, secrets: newGlobs(o.Secrets, strings.ToLower), ignore: newGlobs(o.Ignore, strings.Clone)}
}

// FindRoot is the nearest folder above path with .git, else with a build file, else cwd.
// It is empty where that would be the home directory or above. The path may be empty or not exist.
func FindRoot(path, cwd string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(cwd, path)
	}
	home, _ := os.UserHomeDir()
	home, _ = resolveLinks(home)
	tooWide := func(dir string) bool {
		_, holdsHome := relative(dir, home)
		return holdsHome || dir == "/" || dir == ""
	}
	// A link to a file belongs to the project that holds the link, or a link could choose the root.
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		path = filepath.Dir(path)
	}
	start, _ := resolveLinks(path)
	for _, markers := range [][]string{{".git"}, buildFiles} {
		for dir := start; !tooWide(dir); dir = filepath.Dir(dir) {
			if slices.ContainsFunc(markers, func(marker string) bool { return exists(filepath.Join(dir, marker)) }) {
				return dir
			}
		}
	}
	if cwd, _ = resolveLinks(cwd); tooWide(cwd) {
		return ""
	}
	return cwd
}

// Resolve finds where a path leads. It is relative to the root, and ~ is the home directory.
func (p *Project) Resolve(path string) (Path, error) {
	given := expandHome(path)
	if strings.ContainsRune(path, 0) {
		return Path{}, fmt.Errorf("%q is not a valid path", path)
	}
	if !filepath.IsAbs(given) {
		if p.Root == "" {
			return Path{}, fmt.Errorf("%w, so %q must be an absolute path", ErrNoProject, path)
		}
		given = p.Root + "/" + given // not cleaned: ".." after a link starts from the link's target
	}
	abs, err := resolveLinks(given)
	if err != nil {
		return Path{}, fmt.Errorf("%s: %w", path, err)
	}
	name, inside := relative(p.Root, abs)
	givenName, _ := relative(p.Root, filepath.Clean(given))
	return Path{Abs: abs, Name: name, Inside: inside, Secret: p.isSecret(name) || p.isSecret(givenName)}, nil
}

// ErrNoProject is the error for work that needs a root when there is none.
var ErrNoProject = errors.New("there is no project here")

func expandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		return home + path[1:]
	}
	return path
}

// resolveLinks is filepath.EvalSymlinks for an absolute path that may not exist, or whose links dangle.
func resolveLinks(path string) (string, error) {
	resolved, rest := "/", strings.Split(path, "/")
	for links := 0; len(rest) > 0; {
		next := filepath.Join(resolved, rest[0])
		rest = rest[1:]
		target, err := os.Readlink(next)
		if err != nil {
			resolved = next
			continue
		}
		if links++; links > maxLinks {
			return "", errors.New("its symbolic links form a loop")
		}
		if filepath.IsAbs(target) {
			resolved = "/"
		}
		rest = append(strings.Split(target, "/"), rest...)
	}
	return resolved, nil
}

// relative is the name of abs within dir, or else abs itself.
func relative(dir, abs string) (name string, inside bool) {
	if dir == "" {
		return abs, false
	}
	if abs == dir {
		return ".", true
	}
	return strings.CutPrefix(abs, strings.TrimSuffix(dir, "/")+"/")
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
