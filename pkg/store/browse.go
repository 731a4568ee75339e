package store

import (
	"cmp"
	"database/sql"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"
)

// Search says which chats to list.
type Search struct {
	Root       string
	Everywhere bool
	// Words must all stand in the title, or in one message. They are never syntax.
	Words []string
	Most  int
}

// trigram is the length of the shortest word that the index can find.
const trigram = 3

// Chats lists the newest chats that fit, without their state.
func (s *Store) Chats(search Search) ([]Session, error) {
	const columns = "s.id, s.root, s.kind, s.title, s.head, '', s.updated"
	scope, scopeArgs := "s.kind = 'chat' AND s.root = ?", []any{search.Root}
	if search.Everywhere {
		scope, scopeArgs = "s.kind = 'chat'", nil
	}
	inTitle, inText := scope, scope
	titleArgs, textArgs := slices.Clone(scopeArgs), slices.Clone(scopeArgs)
	var phrases []string
	for _, word := range search.Words {
		pattern := "%" + strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`).Replace(word) + "%"
		inTitle, titleArgs = inTitle+` AND s.title LIKE ? ESCAPE '\'`, append(titleArgs, pattern)
		if utf8.RuneCountInString(word) < trigram {
			inText, textArgs = inText+` AND said.text LIKE ? ESCAPE '\'`, append(textArgs, pattern)
		} else {
			phrases = append(phrases, `"`+strings.NewReplacer(`"`, `""`, "\x00", " ").Replace(word)+`"`)
		}
	}
	if phrases != nil {
		inText, textArgs = inText+" AND said MATCH ?", append(textArgs, strings.Join(phrases, " "))
	}
	return read(s, func(db *sql.DB) ([]Session, error) {
		found, err := Select(db, (*Session).fields,
			"SELECT "+columns+" FROM sessions s WHERE "+inTitle+" ORDER BY s.updated DESC LIMIT ?", append(titleArgs, search.Most)...)
		if err != nil || len(search.Words) == 0 {
			return found, err
		}
		// Going by the index's own order lets a common word stop early.
		more, err := Select(db, (*Session).fields, "SELECT DISTINCT "+columns+
			" FROM said CROSS JOIN messages m ON m.serial = said.rowid CROSS JOIN sessions s ON s.id = m.session WHERE "+inText+
			" ORDER BY said.rowid DESC LIMIT ?", append(textArgs, search.Most)...)
		found = append(found, more...)
		slices.SortFunc(found, func(a, b Session) int { return cmp.Or(cmp.Compare(b.Updated, a.Updated), cmp.Compare(a.ID, b.ID)) })
		found = slices.Compact(found)
		return found[:min(len(found), search.Most)], err
	})
}

// Rename gives a session a title.
func (s *Store) Rename(id, title string) {
	s.write(statement("UPDATE sessions SET title = ? WHERE id = ?", title, id))
}

// Delete removes a session, and those of its messages that no other shares.
func (s *Store) Delete(id string) { s.write(func(tx *sql.Tx) error { return deleteSession(tx, id) }) }

// Prune deletes all but a project's newest sessions of each kind.
func (s *Store) Prune(root string, keep int) {
	s.write(func(tx *sql.Tx) error {
		old, err := Select(tx, only[string], `
			SELECT id FROM (SELECT id, row_number() OVER (PARTITION BY kind ORDER BY updated DESC) AS age FROM sessions WHERE root = ?)
			WHERE age > ?`, root, keep)
		for _, id := range old {
			err = errors.Join(err, deleteSession(tx, id))
		}
		return err
	})
}

// deleteSession removes messages from the last one up, until it meets a fork, which inherits the rest.
func deleteSession(tx *sql.Tx, id string) error {
	var message, heir string
	err := tx.QueryRow("DELETE FROM sessions WHERE id = ? RETURNING head", id).Scan(&message)
	for err == nil && message != "" {
		err = tx.QueryRow("SELECT id FROM sessions WHERE head = ?1 UNION ALL SELECT session FROM messages WHERE parent = ?1", message).Scan(&heir)
		if err == nil {
			_, err = tx.Exec("UPDATE messages SET session = ? WHERE session = ?", heir, id)
			break
		}
		if errors.Is(err, sql.ErrNoRows) {
			err = tx.QueryRow("DELETE FROM messages WHERE id = ? RETURNING parent", message).Scan(&message)
		}
	}
	if errors.Is(err, sql.ErrNoRows) { // another host has deleted it
		return nil
	}
	return err
}
