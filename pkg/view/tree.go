package view

import (
	"fmt"
	"sort"
	"strings"

	"aide/pkg/text"
)

// mostRows is how many entries of one folder are shown.
const mostRows = 1000

// Tree is a project's files, of which only the open folders are drawn. A folder's name ends with a slash.
type Tree struct {
	Root  string
	Names []string // sorted
	Open  map[string]bool
}

// Within reports whether a file is a row's own, or lies in that folder. The empty row is the root.
func Within(row, name string) bool {
	return name == row || (row == "" || strings.HasSuffix(row, "/")) && strings.HasPrefix(name, row)
}

// Under returns those of some sorted names that are within a row.
func Under(names []string, row string) []string {
	names = names[sort.SearchStrings(names, row):]
	return names[:sort.Search(len(names), func(i int) bool { return !Within(row, names[i]) })]
}

// List draws the tree, given the attached files' names, sorted, and those that are pinned.
func (t *Tree) List(attached []string, pinned map[string]bool) *List {
	list := &List{Name: "tree", Title: "Context: " + text.Count(len(attached), "file"), Keys: []ListKey{
		{Name: "toggle", Label: "toggle"},
		{Name: "open", Label: "open"},
		{Name: "pin", Label: "pin"},
		{Name: "all", Label: "all"},
		{Name: "none", Label: "none"},
	}}
	var draw func(folder, indent string)
	draw = func(folder, indent string) {
		names := Under(t.Names, folder)
		for rows := 0; len(names) > 0 && rows < mostRows; rows++ {
			base := strings.SplitAfterN(names[0][len(folder):], "/", 2)[0]
			row := folder + base
			files := len(Under(names, row))
			names = names[files:]
			line := indent + checkbox(len(Under(attached, row)), files) + base
			if pinned[row] {
				list.Row(row, line, "", "pinned")
			} else if !strings.HasSuffix(row, "/") {
				list.Row(row, line, "", "")
			} else if list.Row(row, line, "File", text.Count(files, "file")); t.Open[row] {
				draw(row, indent+"  ")
			}
		}
		if len(names) > 0 {
			list.Row("", fmt.Sprintf("%s%d more; name them to :AIContext add", indent, len(names)), "Dim", "")
		}
	}
	if draw("", ""); list.Len() == 0 {
		list.Row("", "The project has no files.", "Dim", "")
	}
	return list
}

func checkbox(checked, of int) string {
	switch {
	case checked == 0:
		return "[ ] "
	case checked < of:
		return "[-] "
	}
	return "[x] "
}
