package engine

import (
	"strings"

	"aide/pkg/attach"
	"aide/pkg/editor"
	"aide/pkg/view"
)

func (e *Engine) openTree(root string) error {
	names, err := attach.Candidates(e.ctx, e.project(root))
	if err != nil {
		return err
	}
	e.tree = view.Tree{Root: root, Names: names, Open: map[string]bool{}}
	e.showTree(true)
	return nil
}

func (e *Engine) showTree(focus bool) {
	var names []string
	pinned := map[string]bool{}
	for _, file := range e.attached.Of(e.tree.Root) {
		names, pinned[file.Name] = append(names, file.Name), file.Pinned
	}
	list := e.tree.List(names, pinned)
	list.Focus = focus
	list.Send(e.lua)
}

// inTree makes a key of what is done to the tree's row under the cursor.
func inTree(act func(e *Engine, row string) error) handler {
	return func(e *Engine, in editor.Input) error {
		if e.tree.Open == nil { // the host before this one drew it
			return e.openTree(rootOf(in))
		}
		if rowOf(in) == "" {
			return nil
		}
		defer e.showTree(false)
		return act(e, rowOf(in))
	}
}

func (e *Engine) openFolder(row string) error {
	if !strings.HasSuffix(row, "/") {
		return e.toggleRow(row)
	}
	e.tree.Open[row] = !e.tree.Open[row]
	return nil
}

func (e *Engine) detachRow(row string) int {
	return e.attached.Remove(e.tree.Root, func(file attach.File) bool { return view.Within(row, file.Name) })
}

func (e *Engine) attachRow(row string, pinned bool) error {
	files, err := attach.Texts(e.project(e.tree.Root), view.Under(e.tree.Names, row), pinned)
	if err != nil {
		return err
	}
	return e.attached.Add(e.tree.Root, files)
}

func (e *Engine) toggleRow(row string) error {
	if e.detachRow(row) > 0 {
		return nil
	}
	return e.attachRow(row, false)
}

func (e *Engine) pinRow(row string) error { return e.attachRow(row, true) }
func (e *Engine) attachAll(string) error  { return e.attachRow("", false) }

func (e *Engine) attachNone(string) error {
	e.detachRow("")
	return nil
}
