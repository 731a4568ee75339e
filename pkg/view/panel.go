package view

import (
	"cmp"
	"strings"

	"aide/pkg/editor"
	"aide/pkg/text"
)

// Panel is a page in a float of its own, aide://Name, with keys that act on what the cursor is on.
type Panel struct {
	Page `msgpack:"-"`
	// Last holds the last rows, which arrive with the window so that no key meets one without the other.
	Last  patch  `msgpack:"last"`
	Name  string `msgpack:"name"`
	Title string `msgpack:"title"`
	// Show is "focus" for a panel that was asked for, "aside" for one that must
	// not take the user from their typing, and "refresh" for one that may be open.
	Show string `msgpack:"show"`
	Keys []Key  `msgpack:"keys"`
	// Transient closes it at the user's next move outside of it.
	Transient bool `msgpack:"transient"`
	// Spots say what waits from each of their rows on.
	Spots []RowSpot `msgpack:"-"`
	// Question is the waiting item whose body the page is, if any.
	Question int  `msgpack:"question,omitempty"`
	Editable bool `msgpack:"editable"`
	// Below are virtual lines after the page, which no edit can touch.
	Below [][]Chunk `msgpack:"below"`
}

// Key binds an entry of `keys.panel` to an operation of the engine.
type Key struct {
	Name  string `msgpack:"name"`
	Label string `msgpack:"label"`
	Op    string `msgpack:"op"`
}

// RowSpot is a spot and the first row that shows it.
type RowSpot struct {
	Row  int         `msgpack:"row"`
	Spot editor.Spot `msgpack:"spot"`
}

// About says that the rows added next show a spot.
func (p *Panel) About(spot editor.Spot) {
	p.end()
	p.Spots = append(p.Spots, RowSpot{p.Len(), spot})
}

// The width of a question's window, and the rows of one text under its body.
const asideWidth, underRows = 64, 10

// Under adds text below the page.
func (p *Panel) Under(content, group string) {
	if content == "" {
		return
	}
	var rows [][]Chunk
	for _, line := range text.Lines(text.Visible(content)) {
		for line != "" {
			end := len(line)
			if end > asideWidth {
				end = cmp.Or(strings.LastIndexByte(line[:asideWidth], ' ')+1, end)
			}
			rows, line = append(rows, wrap([]Chunk{{line[:end], "Aide" + group}}, "", asideWidth, 8)...), line[end:]
		}
	}
	if more := len(rows) - underRows; more > 1 {
		rows = append(rows[:underRows], []Chunk{{text.Count(more, "more line") + " in :AIChanges", "AideDim"}})
	}
	p.Below = append(p.Below, rows...)
}

// Send draws the panel.
func (p *Panel) Send(lua editor.Lua) {
	p.end()
	pane := Pane{Lua: lua, Name: p.Name, spots: p.Spots}
	patches := pane.patches(&p.Page)
	pane.send(patches[:len(patches)-1])
	p.Last = patches[len(patches)-1]
	lua.Send("panel.show", p)
}
