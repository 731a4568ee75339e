package engine

import (
	"errors"
	"fmt"
	"slices"

	"aide/pkg/action"
	"aide/pkg/editor"
	"aide/pkg/reference"
	"aide/pkg/text"
)

// jump goes to the reference under or after the cursor, else the line's last.
func (e *Engine) jump(in editor.Input) error {
	t := e.threads[in.Pane]
	if t == nil || t.conversation == nil {
		return errors.New("there is no conversation here")
	}
	var found []reference.Reference
	files := reference.NewLocator(e.ctx, e.project(t.conversation.Root), in.Cwd)
	e.background(func() error {
		found = files.InLine(in.Text)
		return nil
	}, func(err error) {
		if e.fail(err); len(found) == 0 {
			e.warn("this line has no path:line of a file that exists")
			return
		}
		i := slices.IndexFunc(found, func(r reference.Reference) bool { return in.Cursor.Col < r.To })
		e.lua.Send("jump.to", map[string]any{"name": t.pane, "place": found[(i+len(found))%len(found)].Problem})
	})
	return nil
}

// listLocations puts each line of a reply that names a place into the location list.
func (e *Engine) listLocations(r *action.Request) {
	if r.Reply == "" {
		return
	}
	places := reference.NewLocator(e.ctx, e.project(r.Conversation.Root), r.Input.Cwd).Places(r.Reply)
	e.lua.Send("jump.list", map[string]any{"buf": r.Input.Buffer.Buf, "title": ":AI" + r.Name, "places": places})
	if len(places) > 0 {
		e.inform(fmt.Sprintf("%s in the location list (:lopen)", text.Count(len(places), "place")))
	}
}
