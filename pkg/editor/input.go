package editor

import (
	"strings"

	"aide/pkg/text"
)

// Buffer is a snapshot of a buffer.
type Buffer struct {
	Buf      int    `msgpack:"buf"`
	Path     string `msgpack:"path"` // empty when it shows no file
	Name     string `msgpack:"name"`
	Filetype string `msgpack:"filetype"`
	Buftype  string `msgpack:"buftype"`
	Tick     int    `msgpack:"tick"`
	Text     string `msgpack:"text"` // the lines, joined
	Modified bool   `msgpack:"modified"`
	Editable bool   `msgpack:"editable"`
	// Outdated says that the file changed on disk while the buffer held unsaved work.
	Outdated bool `msgpack:"outdated"`
	// TooLarge says that the text was left out for its size.
	TooLarge bool `msgpack:"too_large"`
	Tabstop  int  `msgpack:"tabstop"`
	Width    int  `msgpack:"width"` // of the text in its narrowest window
}

// Lines splits the snapshot's text.
func (b Buffer) Lines() []string { return strings.Split(b.Text, "\n") }

// Problem is a diagnostic, or an entry of a quickfix or location list.
type Problem struct {
	Path string `msgpack:"path"` // empty when its buffer has no name
	Buf  int    `msgpack:"buf"`  // zero for a line of a list that names no place
	Row  int    `msgpack:"row"`
	Text string `msgpack:"text"`
	// End is the row after a place that was given as a range; zero for one that is to be widened.
	End int `msgpack:"stop"`
}

// Input is a command with all that it needs of the editor, taken in the tick in which it was typed.
// While one of aide's windows has focus, Buffer is the last real one.
type Input struct {
	Op       string         `msgpack:"op"`
	Text     string         `msgpack:"text"`
	Bang     bool           `msgpack:"bang"`
	Provider string         `msgpack:"provider"`
	Model    string         `msgpack:"model"`
	Options  map[string]any `msgpack:"options"` // the rest of a Lua call's table
	Cwd      string         `msgpack:"cwd"`
	Buffer   Buffer         `msgpack:"buffer"`
	Cursor   text.Pos       `msgpack:"cursor"`
	Range    *text.Range    `msgpack:"range"`
	// Pane names the conversation in whose windows the command was given, if any.
	Pane string `msgpack:"pane"`
	// Counted says that status() counts it as running until the host has taken it.
	Counted bool `msgpack:"counted"`
	// At is what waits under the cursor.
	At Spot `msgpack:"at"`
	// Diagnostics are the buffer's, gravest first, and come only with its text.
	Diagnostics []Problem `msgpack:"diagnostics"`
	// Places are where :global or :cdo gave the command, when that was more than once.
	Places []Problem `msgpack:"places"`
	// Voice is the session's voice as a host last told it, for one that has taken that host's place.
	Voice string `msgpack:"voice"`
	// Quickfix counts the entries of the quickfix list, and comes only with the buffer's text.
	Quickfix int `msgpack:"quickfix"`
	// Served says that a language server is attached to the buffer.
	Served bool `msgpack:"served"`
}

// Spot names a waiting item, and perhaps a file of it and a hunk of that. Each counts from 1; 0 means none.
type Spot struct {
	Item int `msgpack:"item"`
	File int `msgpack:"file"`
	Hunk int `msgpack:"hunk"`
	// Conflict is the fingerprint of the user's lines where the hunk was shown as a conflict.
	Conflict string `msgpack:"conflict,omitempty"`
}

// Spec is what Lua must know to bind a command.
type Spec struct {
	Name  string `json:"name"` // without "AI"
	Op    string `json:"op"`
	Help  string `json:"help"`
	Bang  bool   `json:"bang,omitempty"`
	Range bool   `json:"range,omitempty"`
	// Args names the command's argument in the help; empty when it takes none.
	Args string `json:"args,omitempty"`
	// Ask is the label of the prompt for a missing argument; empty when that is optional.
	Ask string `json:"ask,omitempty"`
	// Complete says that the host completes the argument.
	Complete bool `json:"complete,omitempty"`
	// Calls says that it starts a request, unless it only opens a window for want of text.
	Calls bool `json:"calls,omitempty"`
	// Reads says that the buffer's text is captured even with no range.
	Reads bool `json:"reads,omitempty"`
	// Gathers says that the calls of one :global or :cdo become one request.
	Gathers bool `json:"gathers,omitempty"`
	// First names the Lua function that runs in the command's own tick, to open or close a window.
	First string `json:"first,omitempty"`
	// Follows names the operation whose entry in `op_defaults` holds where this one has none.
	Follows string `json:"follows,omitempty"`
	// Local says that First is the whole command, and the host is not needed.
	Local bool `json:"lua_only,omitempty"`
}

// OpName is a command's name in snake_case.
func OpName(name string) string {
	if name == "" {
		return "ask"
	}
	var op strings.Builder
	for i, r := range name {
		if i > 0 && 'A' <= r && r <= 'Z' {
			op.WriteByte('_')
		}
		op.WriteRune(r)
	}
	return strings.ToLower(op.String())
}
