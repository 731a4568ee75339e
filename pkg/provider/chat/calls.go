package chat

import (
	"cmp"
	"encoding/json"

	"aide/pkg/provider/wire"
)

type fragment struct {
	Index    *int
	ID       wire.Loose
	Extra    json.RawMessage `json:"extra_content"`
	Function struct {
		Name      string
		Arguments wire.Loose
	}
}

// calls joins fragments into calls. It trusts neither index nor id alone: servers omit, repeat and reuse both.
type calls struct {
	reply   *wire.Builder
	byIndex map[int]*wire.Draft
	byID    map[string]*wire.Draft
	last    *wire.Draft
}

func (c *calls) add(f fragment) {
	id, name, arguments := string(f.ID), f.Function.Name, string(f.Function.Arguments)
	call := c.nearest(f)
	switch {
	case call == nil:
	case id != "" && id == call.ID && arguments == call.Written() && json.Valid([]byte(arguments)):
		arguments = "" // the whole call was sent once more
	case f.Index != nil && id == "" && call.ID != "" && call.Written() == "" && name != call.Name:
		call.Name, name = call.Name+name, "" // the name comes in pieces too
	}
	if call == nil || opensAnother(call, id, name, arguments) {
		call = c.reply.Call(id, name, "")
	}
	call.ID, call.Name = cmp.Or(call.ID, id), cmp.Or(call.Name, name)
	c.reply.Arguments(call, arguments)
	if wire.Present(f.Extra) {
		c.reply.Keep(call, f.Extra)
	}
	if c.last = call; f.Index != nil {
		c.byIndex[*f.Index] = call
	}
	if id != "" {
		c.byID[id] = call
	}
}

// nearest is the call that a fragment goes on with, unless it opens another.
func (c *calls) nearest(f fragment) *wire.Draft {
	named := c.byID[string(f.ID)]
	if f.Index == nil {
		return cmp.Or(named, c.last)
	}
	indexed := c.byIndex[*f.Index]
	if f.Function.Name != "" || indexed != nil && indexed.ID == string(f.ID) {
		return indexed
	}
	return cmp.Or(named, indexed, c.last)
}

func opensAnother(call *wire.Draft, id, name, arguments string) bool {
	newID, written := id != "" && call.ID != "" && id != call.ID, call.Written()
	switch {
	case name == "": // some servers give each fragment an id of its own, and "{}" may be a placeholder
		return newID && json.Valid([]byte(written)) && (arguments == "" || written != "{}")
	case newID, call.Name != "" && name != call.Name:
		return true
	}
	// Some servers repeat the name on each fragment; then only whole arguments end a call.
	return (arguments != "" || call.ID == "") && json.Valid([]byte(written))
}
