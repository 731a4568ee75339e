package view

import (
	"path/filepath"
	"strings"
	"time"

	"aide/pkg/editor"
	"aide/pkg/markdown"
	"aide/pkg/store"
	"aide/pkg/text"
)

// List is a float, aide://Name, whose rows are things to act on.
// A key sends the operation Name_KEY, with the id of the cursor's row as the option "id".
type List struct {
	Page  `msgpack:"-"`
	Name  string `msgpack:"name"`
	Title string `msgpack:"title"`
	// Focus opens the list; without it, only one that is open is drawn.
	Focus bool `msgpack:"focus"`
	// Preview gives it a second window, aide://Name-preview, which the operation Name_preview fills.
	Preview bool      `msgpack:"preview"`
	Keys    []ListKey `msgpack:"keys"`
	IDs     []string  `msgpack:"ids"`
	Rows    patch     `msgpack:"rows"`
}

// ListKey is an entry of `keys.list`.
type ListKey struct {
	Name  string `msgpack:"name"`
	Label string `msgpack:"label"`
	// Ask labels the prompt for the operation's text, if it needs one.
	Ask string `msgpack:"ask,omitempty"`
}

// Row adds a line, with a dim remark after it.
func (l *List) Row(id, line, group, remark string) {
	line = text.Visible(line)
	marks := markdown.Marks("")
	if group != "" {
		marks = markdown.Whole(line, group)
	}
	if remark != "" {
		start := len(line)
		line += "  " + text.Visible(remark)
		marks = marks.With(start, len(line), "Dim")
	}
	l.IDs = append(l.IDs, id)
	l.Marked(line, marks)
}

// Send draws the list in one call, so that no key meets new rows with old ids.
func (l *List) Send(lua editor.Lua) {
	l.Rows = patch{Name: l.Name, Lines: l.lines, Marks: l.marks}
	lua.Send("list.show", l)
}

// Sessions lists the chats that a search found.
func Sessions(search store.Search, chats []store.Session) *List {
	list := &List{Name: "sessions", Title: "Chats", Preview: true, Keys: []ListKey{
		{Name: "open", Label: "resume"},
		{Name: "search", Label: "search", Ask: "Search chats"},
		{Name: "rename", Label: "rename", Ask: "Title"},
		{Name: "delete", Label: "delete"},
		{Name: "all", Label: "all projects"},
	}}
	if search.Everywhere {
		list.Title, list.Keys[len(list.Keys)-1].Label = "Chats of all projects", "this project"
	}
	if len(search.Words) > 0 {
		list.Title += " with " + strings.Join(search.Words, " ")
	}
	list.Title = text.Clip(list.Title, 60)
	for _, chat := range chats {
		remark := time.UnixMilli(chat.Updated).Format("2006-01-02 15:04")
		if search.Everywhere && chat.Root != "" {
			remark += "  " + filepath.Base(chat.Root)
		}
		list.Row(chat.ID, text.Clip(chat.Title, 50), "", remark)
	}
	switch len(chats) {
	case 0:
		list.Row("", "No chat is found.", "Dim", "")
	case search.Most:
		list.Row("", "Search to find older chats.", "Dim", "")
	}
	return list
}
