package engine

import (
	"errors"

	"aide/pkg/action"
	"aide/pkg/editor"
	"aide/pkg/llm"
	"aide/pkg/session"
	"aide/pkg/store"
	"aide/pkg/text"
)

func (e *Engine) chatThread(in editor.Input) *thread {
	in.Pane = chatPane
	return e.thread(in)
}

// chat sends a message, or, given none, shares the range with the next one.
func (e *Engine) chat(a action.Action, in editor.Input) error {
	t := e.chatThread(in)
	if in.Range != nil {
		t.selection = &in
	}
	if !text.Blank(in.Text) || a.Prompt != "" {
		return e.say(t, in)
	}
	if in.Range != nil {
		subject, err := e.pipeline.Load().Find(e.ctx, rootOf(in), action.Selection, in)
		if err != nil {
			return err
		}
		if t.shared = append(t.shared, in); t.job == nil {
			t.transcript.Note(text.Visible(subject.Label())+" goes with your next message.", "Dim")
		}
	}
	e.paint(t)
	return nil
}

func (e *Engine) chatRequest(t *thread, in editor.Input) *action.Request {
	a, found := e.action(in.Op)
	if !found || a.Output != action.Chat {
		a, _ = e.action("chat")
	}
	r := e.newRequest(a, in)
	if t.begun() {
		r.Conversation, r.Changes.Root = t.conversation, t.conversation.Root
	}
	r.Changes.Bulk = true
	return r
}

// toChat adds what was asked and answered in a pane to the chat, which goes on from there.
func (e *Engine) toChat(in editor.Input) error {
	from, chat := e.threads[in.Pane], e.chatThread(in)
	switch {
	case from == nil || from.last == nil && from.job == nil:
		return errors.New("there is no answer here")
	case from.job != nil || chat.job != nil:
		return errUnderWay
	case !chat.begun():
		chat.conversation = session.New(e.store, from.conversation.Root, string(action.Chat))
	}
	// Calls and reasoning stay behind, since they belong to another system prompt.
	for _, entry := range from.conversation.Entries() {
		if entry.Role == llm.ToolRole || len(entry.Calls()) > 0 {
			continue
		}
		entry.Parts, entry.Guarded = llm.Say(entry.Role, entry.Text()).Parts, from.conversation.Guarded()
		entry.ID = chat.conversation.Add(entry)
		chat.add(entry)
	}
	chat.transcript.Rest()
	chat.selection = from.selection
	e.paint(chat)
	e.lua.Send("chat.take_over", map[string]string{"name": from.pane})
	return nil
}

func (e *Engine) showChat(in editor.Input) error {
	e.paint(e.chatThread(in))
	return nil
}

// replaceThread shows another conversation in a pane. The one before stays stored.
func (e *Engine) replaceThread(t *thread) {
	if before := e.threads[t.pane]; before != nil && before.job != nil {
		before.job.cancel()
	}
	e.display(t)
}

func (e *Engine) resetChat(editor.Input) error {
	e.replaceThread(&thread{pane: chatPane})
	return nil
}

func (e *Engine) resumeChat(in editor.Input) error {
	stored, err := e.store.Latest(rootOf(in), string(action.Chat))
	if err != nil {
		return err
	}
	return e.resume(stored)
}

// resumeAt continues the chat that holds a message, if that was ever stored.
func (e *Engine) resumeAt(message string) error {
	stored, err := e.store.SessionOf(message)
	if errors.Is(err, store.ErrNoSession) {
		return e.resetChat(editor.Input{})
	}
	if err != nil {
		return err
	}
	return e.resume(stored)
}

func (e *Engine) resume(stored store.Session) error {
	if t := e.threads[chatPane]; t != nil && t.job != nil {
		return errBusy
	}
	conversation, err := session.Load(e.store, stored)
	if err != nil {
		return err
	}
	e.replaceThread(threadOf(chatPane, conversation))
	return nil
}
