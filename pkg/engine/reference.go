package engine

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"aide/pkg/action"
	"aide/pkg/editor"
	"aide/pkg/project"
	"aide/pkg/text"
)

var referencePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`((?:[\pL\pN_.~/@+-]|[\[(][\w.-]+[\])])+):(\d{1,9})(?:-\d+)?`)
})

// reference is a path:line in a reply, and the bytes of its line that it takes.
type reference struct {
	editor.Problem
	from, to int
}

// locator finds the files that a reply names: by their path, or by its end where only one file has that.
type locator struct {
	*project.Project
	cwd   string
	files func() []string
}

func (e *Engine) locator(root, cwd string) locator {
	in := e.pipeline.Load().Project(root)
	return locator{in, cwd, sync.OnceValue(func() []string {
		names, _ := in.Files(e.ctx) // there may be no project
		return names
	})}
}

func (l locator) references(line string) (found []reference) {
	for _, at := range referencePattern().FindAllStringSubmatchIndex(line, -1) {
		name := line[at[2]:at[3]]
		path, exists := action.Locate(l.Project, l.cwd, name)
		// A name may hold spaces, so it may begin at an earlier word.
		for from, words := at[2], 0; !exists && from > 0 && line[from-1] == ' ' && words < 3; words++ {
			from = strings.LastIndexAny(line[:from-1], " `*(\"") + 1
			path, exists = action.Locate(l.Project, l.cwd, line[from:at[3]])
		}
		if !exists {
			ends := slices.DeleteFunc(slices.Clone(l.files()), func(file string) bool { return !strings.HasSuffix(file, "/"+name) })
			if len(ends) == 1 {
				path, exists = action.Locate(l.Project, l.cwd, ends[0])
			}
		}
		if number, _ := strconv.Atoi(line[at[4]:at[5]]); exists {
			found = append(found, reference{editor.Problem{Path: path.Abs, Row: max(number-1, 0)}, at[0], at[1]})
		}
	}
	return found
}

// jump goes to the reference under or after the cursor, else the line's last.
func (e *Engine) jump(in editor.Input) error {
	t := e.threads[in.Pane]
	if t == nil || t.conversation == nil {
		return errors.New("there is no conversation here")
	}
	var found []reference
	files := e.locator(t.conversation.Root, in.Cwd)
	e.background(func() error {
		found = files.references(in.Text)
		return nil
	}, func(err error) {
		if e.fail(err); len(found) == 0 {
			e.warn("this line has no path:line of a file that exists")
			return
		}
		i := slices.IndexFunc(found, func(r reference) bool { return in.Cursor.Col < r.to })
		e.lua.Send("jump.to", map[string]any{"name": t.pane, "place": found[(i+len(found))%len(found)].Problem})
	})
	return nil
}

// listLocations puts each line of a reply that names a place into the location list.
func (e *Engine) listLocations(r *action.Request) {
	if r.Reply == "" {
		return
	}
	var places []editor.Problem
	files := e.locator(r.Conversation.Root, r.Input.Cwd)
	for _, line := range text.Lines(r.Reply) {
		for i, found := range files.references(line) {
			if found.Text = strings.TrimSpace(line); i == 0 && !strings.ContainsFunc(line[:found.from], unicode.IsLetter) {
				found.Text = strings.TrimLeft(line[found.to:], "`*:—– ")
			}
			places = append(places, found.Problem)
		}
	}
	e.lua.Send("jump.list", map[string]any{"buf": r.Input.Buffer.Buf, "title": ":AI" + r.Name, "places": places})
	if len(places) > 0 {
		e.inform(fmt.Sprintf("%s in the location list (:lopen)", text.Count(len(places), "place")))
	}
}
