package engine

import (
	"errors"
	"math"
	"slices"

	"aide/pkg/action"
	"aide/pkg/change"
	"aide/pkg/editor"
	"aide/pkg/llm"
	"aide/pkg/session"
)

// point is the place in the chat at which a command was given.
type point struct {
	*thread
	entries []session.Entry
	// asked is the user's message at or above it, and cut the first entry that comes after it.
	// They are the same on the user's own message.
	asked, cut int
}

// point takes the end of the chat when the cursor is elsewhere.
func (e *Engine) point(in editor.Input) (point, error) {
	t := e.chatThread(in)
	if t.job != nil {
		return point{}, errBusy
	}
	var row int
	if err := e.lua.Call(e.ctx, "chat.marked", nil, &row); err != nil {
		return point{}, err
	}
	if row < 0 {
		row = math.MaxInt
	}
	id, within := t.transcript.Asked(row)
	p := point{thread: t}
	if t.conversation != nil {
		p.entries = t.conversation.Entries()
	}
	if id == "" && t.left == nil {
		return p, errNoChat
	}
	p.asked = slices.IndexFunc(p.entries, func(entry session.Entry) bool { return entry.ID == id })
	if p.cut = p.asked; !within {
		for p.cut++; p.cut < len(p.entries) && p.entries[p.cut].Role != llm.User; {
			p.cut++
		}
	}
	return p, nil
}

// later lists the ids of the messages from one on, also those left behind by a fork.
func (p point) later(from int) (ids []string) {
	for _, entry := range p.entries[from:] {
		ids = append(ids, entry.ID)
	}
	return append(ids, p.left...)
}

// branch shows a chat that has only the first entries. No file is touched, and the old chat stays stored.
func (e *Engine) branch(p point, shared int) *thread {
	t := threadOf(chatPane, p.conversation.Fork(e.store, shared))
	t.ranges, t.left, t.selection = p.ranges, p.later(shared), p.selection
	e.replaceThread(t)
	return t
}

func (e *Engine) forkChat(in editor.Input) error {
	p, err := e.point(in)
	if err != nil {
		return err
	}
	t := e.branch(p, p.cut)
	if p.cut == p.asked {
		t.shared = slices.Clone(p.ranges[p.entries[p.asked].ID])
		e.lua.Send("chat.revise", map[string]string{"name": chatPane, "text": p.entries[p.asked].Typed})
	}
	t.transcript.Note("Forked; no file was changed.\n:AIChatRewind proposes the code as it was here.", "Dim")
	e.paint(t)
	return nil
}

func (e *Engine) retryReply(in editor.Input) error {
	p, err := e.point(in)
	if err != nil {
		return err
	}
	if p.asked < 0 {
		return errNoChat
	}
	in = e.withNamedModel(in)
	t, again := e.branch(p, p.asked), p.entries[p.asked]
	in.Text = again.Typed
	r := e.chatRequest(t, in)
	r.Conversation, r.Changes.Root, r.Again = t.conversation, t.conversation.Root, &again
	t.shared = slices.Clone(p.ranges[again.ID])
	e.converse(t, r, nil)
	e.lua.Send("chat.reveal", nil)
	return nil
}

// rewindCode proposes to take back what was accepted of the later messages. The chat stays as it is.
func (e *Engine) rewindCode(in editor.Input) error {
	p, err := e.point(in)
	if err != nil {
		return err
	}
	later := p.later(p.cut)
	if len(later) == 0 {
		return errors.New("no message comes after this point; put the cursor on an earlier one")
	}
	set := e.newChanges(p.conversation.Root, action.Action{Name: "ChatRewind"}, in)
	set.Bulk = true
	left, err := set.Rewind(e.ctx, e.files, e.store, later)
	switch {
	case err != nil:
		return err
	case len(left) > 0:
		e.warn("what has been changed since stays as it is in " + naming(left))
	case set.Count(change.Pending) == 0:
		e.inform("no accepted change comes after this point")
	}
	e.submit(set)
	return nil
}
