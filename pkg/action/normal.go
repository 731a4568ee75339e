package action

import (
	"context"
	"fmt"

	"aide/pkg/normal"
	"aide/pkg/prompt"
	"aide/pkg/text"
)

// start is where the keys begin: at the selection's start, else at the cursor.
func (r *Request) start() text.Pos {
	switch given := r.Input.Range; {
	case given == nil:
		return r.Input.Cursor
	case given.Linewise():
		return text.Pos{Row: given.Start}
	default:
		return text.Pos{Row: given.Start, Col: min(given.Cols[0][0], len(r.Subject.Lines[given.Start]))}
	}
}

func prepareKeys(_ context.Context, r *Request) error {
	at := r.start()
	line := r.Subject.Lines[at.Row]
	r.Subject.cursor = at
	r.given = []prompt.Part{{Tag: "cursor", Label: fmt.Sprintf("line %d, on the character after ‸", at.Row+1), Text: line[:at.Col] + "‸" + line[at.Col:], Keep: prompt.Whole}}
	return nil
}

// checkKeys plays the reply on a copy of the buffer, in a Neovim of its own.
func checkKeys(ctx context.Context, r *Request) error {
	lines, err := text.Extract(r.Reply, nil, false)
	if err != nil {
		return err
	}
	keys, err := normal.Parse(text.Join(lines))
	if err != nil {
		return mendable{err}
	}
	s := r.Subject
	var after []string
	if err := r.Lua.Stream(ctx, "normal.play", map[string]any{"buf": s.Buf, "lines": s.Lines, "cursor": s.cursor, "keys": keys}, nil, &after); err != nil {
		return err
	}
	r.edits = text.Diff(s.Lines, after)
	return nil
}
