// Package reference finds the places that a reply names as path:line.
package reference

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"aide/pkg/editor"
	"aide/pkg/project"
	"aide/pkg/text"
)

var pattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`((?:[\pL\pN_.~/@+-]|[\[(][\w.-]+[\])])+):(\d{1,9})(?:-\d+)?`)
})

// Reference is a path:line in a reply, and the bytes of its line that it takes.
type Reference struct {
	editor.Problem
	From, To int
}

// Locator finds the files that a reply names: by their path, or by its end where only one file has that.
type Locator struct {
	in    *project.Project
	cwd   string
	files func() []string
}

// NewLocator lists the project's files only if a name needs that.
func NewLocator(ctx context.Context, in *project.Project, cwd string) Locator {
	return Locator{in, cwd, sync.OnceValue(func() []string {
		names, _ := in.Files(ctx) // there may be no project
		return names
	})}
}

// InLine finds a line's references to files that exist.
func (l Locator) InLine(line string) (found []Reference) {
	for _, at := range pattern().FindAllStringSubmatchIndex(line, -1) {
		name := line[at[2]:at[3]]
		path, exists := l.in.Locate(l.cwd, name)
		// A name may hold spaces, so it may begin at an earlier word.
		for from, words := at[2], 0; !exists && from > 0 && line[from-1] == ' ' && words < 3; words++ {
			from = strings.LastIndexAny(line[:from-1], " `*(\"") + 1
			path, exists = l.in.Locate(l.cwd, line[from:at[3]])
		}
		if !exists {
			ends := slices.DeleteFunc(slices.Clone(l.files()), func(file string) bool { return !strings.HasSuffix(file, "/"+name) })
			if len(ends) == 1 {
				path, exists = l.in.Locate(l.cwd, ends[0])
			}
		}
		if number, _ := strconv.Atoi(line[at[4]:at[5]]); exists {
			found = append(found, Reference{editor.Problem{Path: path.Abs, Row: max(number-1, 0)}, at[0], at[1]})
		}
	}
	return found
}

// Places lists a reply's references, each with what its line says.
func (l Locator) Places(reply string) (places []editor.Problem) {
	for _, line := range text.Lines(reply) {
		for i, found := range l.InLine(line) {
			if found.Text = strings.TrimSpace(line); i == 0 && !strings.ContainsFunc(line[:found.From], unicode.IsLetter) {
				found.Text = strings.TrimLeft(line[found.To:], "`*:—– ")
			}
			places = append(places, found.Problem)
		}
	}
	return places
}
