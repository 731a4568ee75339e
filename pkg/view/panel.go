package view

import "aide/pkg/editor"

// Panel is a page in a float of its own, aide://Name, with keys that act on what the cursor is on.
type Panel struct {
	Page  `msgpack:"-"`
	Name  string `msgpack:"name"`
	Title string `msgpack:"title"`
	// Show is "focus" for a panel that was asked for, "aside" for one that must
	// not take the user from their typing, and "refresh" for one that may be open.
	Show string `msgpack:"show"`
	Keys []Key  `msgpack:"keys"`
	// Spots say what waits from each of their rows on.
	Spots []RowSpot `msgpack:"spots"`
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

// Send draws the panel.
func (p *Panel) Send(lua editor.Lua) {
	p.end()
	(&Pane{Lua: lua, Name: p.Name}).Show(&p.Page)
	lua.Send("panel.show", p)
}
