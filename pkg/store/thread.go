package store

import (
	"database/sql"
	"slices"
	"time"
)

// Thread writes one session. When another host has continued that session, it forks. A nil one stores nothing.
type Thread struct {
	store   *Store
	session Session // belongs to the store's jobs
	message func(id string) Message
}

// Thread returns a writer that continues a session, or starts it with its first message.
// The function gives any message on its path, and must not wait for the store.
func (s *Store) Thread(session Session, message func(id string) Message) *Thread {
	return &Thread{s, session, message}
}

// KeepSessions says whether conversations are stored from now on, as they are at first.
func (s *Store) KeepSessions(keep bool) { s.forgetful.Store(!keep) }

func (t *Thread) stores() bool { return t != nil && !t.store.forgetful.Load() }

func (t *Thread) write(work func(*sql.Tx) error) {
	if t.stores() {
		t.store.write(work)
	}
}

// Append adds a message, and makes it the session's last.
func (t *Thread) Append(message Message, title, state string) {
	t.write(func(tx *sql.Tx) error { return t.append(tx, message, title, state) })
}

func (t *Thread) append(tx *sql.Tx, message Message, title, state string) error {
	moved, err := tx.Exec("UPDATE sessions SET head = ?, state = ?, updated = ? WHERE id = ? AND head = ?",
		message.ID, state, time.Now().UnixMilli(), t.session.ID, message.Parent)
	if err != nil {
		return err
	}
	if count, _ := moved.RowsAffected(); count > 0 {
		return t.insert(tx, message)
	}
	if message.Parent != "" {
		t.session.ID = NewID()
	}
	return t.start(tx, message.ID, title, state)
}

func (t *Thread) insert(tx *sql.Tx, m Message) error {
	_, err := tx.Exec("INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?)", m.ID, m.Parent, t.session.ID, m.Data, time.Now().UnixMilli())
	return err
}

// Start stores the session as ending at a message that it shares with another.
func (t *Thread) Start(head, title, state string) {
	t.write(func(tx *sql.Tx) error { return t.start(tx, head, title, state) })
}

// start also stores the messages that the path lacks, as when another host has deleted them.
func (t *Thread) start(tx *sql.Tx, head, title, state string) error {
	s := t.session
	_, err := tx.Exec("INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?)", s.ID, s.Root, s.Kind, title, head, state, time.Now().UnixMilli())
	var lacking []Message
	for id := head; err == nil && id != ""; id = lacking[len(lacking)-1].Parent {
		var stored bool
		if err = tx.QueryRow("SELECT count(*) FROM messages WHERE id = ?", id).Scan(&stored); stored {
			break
		}
		lacking = append(lacking, t.message(id))
	}
	for _, message := range slices.Backward(lacking) {
		if err == nil {
			err = t.insert(tx, message)
		}
	}
	return err
}

// ID names the session that is written, once all writes so far are done.
func (t *Thread) ID() (id string) {
	t.store.jobs.Do(func() { id = t.session.ID })
	return id
}

// Stream adds text to a reply under way.
func (t *Thread) Stream(id, delta string) {
	if t.stores() {
		t.store.addDelta(id, delta)
	}
}

// Complete replaces a reply under way with the whole message.
func (t *Thread) Complete(message Message, title, state string) {
	t.write(func(tx *sql.Tx) error {
		updated, err := tx.Exec("DELETE FROM deltas WHERE message = ?1; UPDATE messages SET data = ?2 WHERE id = ?1", message.ID, message.Data)
		if err != nil {
			return err
		}
		if count, _ := updated.RowsAffected(); count > 0 {
			return nil
		}
		return t.append(tx, message, title, state) // another host has deleted it meanwhile
	})
}

// SetState replaces the session's state, unless another host has gone on from head. The fork then gets it with its first message.
func (t *Thread) SetState(head, state string) {
	t.write(func(tx *sql.Tx) error {
		_, err := tx.Exec("UPDATE sessions SET state = ? WHERE id = ? AND head = ?", state, t.session.ID, head)
		return err
	})
}
