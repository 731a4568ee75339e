package engine

import (
	"errors"
	"fmt"
	"strings"

	"aide/pkg/editor"
	"aide/pkg/session"
	"aide/pkg/store"
	"aide/pkg/text"
	"aide/pkg/view"
)

// mostChats is the length of the list; a search reaches the rest.
const mostChats = 300

// previewed is how many of a chat's last messages the preview shows.
const previewed = 40

func (e *Engine) listSessions(in editor.Input) error {
	e.listed = store.Search{Root: rootOf(in), Everywhere: in.Bang, Most: mostChats}
	return e.searchSessions(in)
}

func (e *Engine) searchSessions(in editor.Input) error {
	e.listed.Words = strings.Fields(in.Text)
	return e.showSessions(true)
}

func (e *Engine) widenSessions(editor.Input) error {
	e.listed.Everywhere = !e.listed.Everywhere
	return e.showSessions(true)
}

func (e *Engine) showSessions(focus bool) error {
	chats, err := e.store.Chats(e.listed)
	if err != nil {
		return err
	}
	list := view.Sessions(e.listed, chats)
	list.Focus = focus
	list.Send(e.lua)
	return nil
}

// rowOf is the id of the list's row on which a key was pressed.
func rowOf(in editor.Input) string {
	id, _ := in.Options["id"].(string)
	return id
}

// onSession makes a key of what is done to the chat under the cursor.
func onSession(act func(*Engine, store.Session, editor.Input) error) handler {
	return func(e *Engine, in editor.Input) error {
		stored, err := e.store.Session(rowOf(in))
		if errors.Is(err, store.ErrNoSession) {
			return errors.New("there is no chat here")
		}
		if err != nil {
			return err
		}
		return act(e, stored, in)
	}
}

func (e *Engine) previewSession(in editor.Input) error {
	var transcript view.Transcript
	defer (&view.Pane{Lua: e.lua, Name: "sessions-preview"}).Show(&transcript.Page)
	stored, err := e.store.Session(rowOf(in))
	var conversation *session.Conversation
	if err == nil {
		conversation, err = session.Load(e.store, stored)
	}
	if err != nil {
		if !errors.Is(err, store.ErrNoSession) {
			transcript.Note(err.Error(), "Error")
		}
		return nil
	}
	entries := conversation.Entries()
	if earlier := len(entries) - previewed; earlier > 0 {
		transcript.Note(text.Count(earlier, "earlier message"), "Dim")
		entries = entries[earlier:]
	}
	for _, entry := range entries {
		transcript.Add(entry)
	}
	transcript.Rest()
	return nil
}

func (e *Engine) openSession(stored store.Session, _ editor.Input) error {
	if err := e.resume(stored); err != nil {
		return err
	}
	e.lua.Send("list.close", map[string]string{"name": "sessions"})
	e.lua.Send("chat.reveal", nil)
	return nil
}

func (e *Engine) renameSession(stored store.Session, in editor.Input) error {
	if text.Blank(in.Text) {
		return nil
	}
	e.store.Rename(stored.ID, text.Clip(in.Text, 80))
	return e.showSessions(false)
}

func (e *Engine) deleteSession(stored store.Session, _ editor.Input) error {
	e.choose(fmt.Sprintf("Delete “%s”?", text.Clip(stored.Title, 50)), []string{"Keep it", "Delete it"}, func(choice int) error {
		if choice == 0 {
			return nil
		}
		if t := e.threads[chatPane]; t != nil && t.conversation != nil && t.conversation.Session() == stored.ID {
			if t.job != nil {
				return errBusy
			}
			e.replaceThread(&thread{pane: chatPane})
		}
		e.store.Delete(stored.ID)
		return e.showSessions(false)
	})
	return nil
}
