package engine

import (
	"errors"
	"fmt"

	"aide/pkg/action"
	"aide/pkg/change"
	"aide/pkg/editor"
	"aide/pkg/text"
)

// propose offers a code block of a conversation as an edit: of the range that was
// discussed, else of the definition that the block begins with, else of the scope at the cursor.
func (e *Engine) propose(in editor.Input) error {
	t, code := e.threads[in.Pane], in.Text
	if t == nil || t.conversation == nil {
		return errors.New("there is no conversation here")
	}
	row, defined := text.FindLine(in.Buffer.Lines(), code)
	if in.Range = nil; t.selection != nil {
		in = *t.selection
	} else if defined {
		in.Cursor = text.Pos{Row: row}
	}
	in.Bang, in.Text = false, "code block from the "+t.pane
	subject, err := e.pipeline.Load().Find(e.ctx, t.conversation.Root, action.Scope, in)
	if err != nil {
		return err
	}
	set := e.newChanges(t.conversation.Root, action.Action{Name: "Chat"}, in)
	set.Attribute(change.Source{Instruction: in.Text, Model: t.model.Origin(), Message: t.conversation.Head()})
	if err := subject.Propose(set, text.Fenced(code, "")); err != nil {
		return fmt.Errorf("nothing was changed: %w", err)
	}
	if set.Count(change.Pending) == 0 {
		e.inform(subject.Label() + " already holds this code")
		return nil
	}
	e.lua.Send("layout.leave", map[string]any{"name": t.pane, "buf": subject.Buf, "row": subject.Range.Start})
	return e.offer(&item{changes: set})
}
