package store

import (
	"database/sql"
	"errors"
)

// Session is one path through the tree of messages, which ends at Head.
type Session struct {
	ID, Root, Kind, Title, Head string
	State                       string // JSON
	Updated                     int64  // Unix milliseconds
}

func (s *Session) fields() []any {
	return []any{&s.ID, &s.Root, &s.Kind, &s.Title, &s.Head, &s.State, &s.Updated}
}

// Message is a node of the tree.
type Message struct {
	ID, Parent string
	Data       string // JSON
	// Streamed is the text of a reply that never became whole.
	Streamed string
}

// ErrNoSession says that no stored session fits.
var ErrNoSession = errors.New("this project has no saved chat")

func (s *Store) session(where string, args ...any) (Session, error) {
	return read(s, func(db *sql.DB) (found Session, err error) {
		err = db.QueryRow("SELECT * FROM sessions WHERE "+where+" ORDER BY updated DESC LIMIT 1", args...).Scan(found.fields()...)
		if errors.Is(err, sql.ErrNoRows) {
			err = ErrNoSession
		}
		return found, err
	})
}

// Latest returns a project's newest session of a kind.
func (s *Store) Latest(root, kind string) (Session, error) {
	return s.session("root = ? AND kind = ?", root, kind)
}

// Session returns the session with an id.
func (s *Store) Session(id string) (Session, error) { return s.session("id = ?", id) }

// SessionOf returns the session in which a message was written.
func (s *Store) SessionOf(message string) (Session, error) {
	return s.session("id = (SELECT session FROM messages WHERE id = ?)", message)
}

// Messages returns the path from the first message to head.
func (s *Store) Messages(head string) ([]Message, error) {
	return read(s, func(db *sql.DB) ([]Message, error) {
		return Select(db, func(m *Message) []any { return []any{&m.ID, &m.Parent, &m.Data, &m.Streamed} }, `
			WITH RECURSIVE path(id, parent, data, depth) AS (
				SELECT id, parent, data, 0 FROM messages WHERE id = ?
				UNION ALL
				SELECT m.id, m.parent, m.data, depth + 1 FROM messages m JOIN path ON m.id = path.parent)
			SELECT id, parent, data, coalesce((SELECT group_concat(text, '' ORDER BY rowid) FROM deltas WHERE message = id), '')
			FROM path ORDER BY depth DESC`, head)
	})
}

// LatestSummarized returns a project's newest session of a kind that has a summary.
func (s *Store) LatestSummarized(root, kind string) (Session, error) {
	if s.absent() || s.making.Load() {
		return Session{}, ErrNoSession // and a first reply need not wait for the database to be made
	}
	return s.session(`root = ? AND kind = ? AND instr(state, '"summary":{')`, root, kind)
}
