package store

import (
	"database/sql"
	"slices"
)

// Change is a change set in the journal.
type Change struct {
	ID, Root string
	Waiting  bool
	Applied  int64 // Unix microseconds of the last accept; 0 when there is nothing to undo
	Paths    []string
	Data     []byte
}

// SaveChange writes a change set. One that waits belongs to this host for as long as that lives.
func (s *Store) SaveChange(c Change) {
	s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec("INSERT OR REPLACE INTO changes VALUES (?, ?, ?, nullif(?, 0), ?)",
			c.ID, c.Root, sql.NullString{String: s.host, Valid: c.Waiting}, c.Applied, c.Data)
		for _, path := range c.Paths {
			if err == nil {
				_, err = tx.Exec("INSERT OR IGNORE INTO change_files VALUES (?, ?)", path, c.ID)
			}
		}
		return err
	})
}

type owned struct {
	id, owner string
	data      []byte
}

func (o *owned) fields() []any { return []any{&o.id, &o.owner, &o.data} }

// Adopt takes over a project's waiting change sets whose host has died, and returns their data.
func (s *Store) Adopt(root string) ([][]byte, error) {
	return read(s, func(db *sql.DB) (adopted [][]byte, err error) {
		waiting, err := Select(db, (*owned).fields, "SELECT id, owner, data FROM changes WHERE root = ? AND owner != ? ORDER BY rowid", root, s.host)
		if err != nil {
			return nil, err
		}
		for _, orphan := range slices.DeleteFunc(waiting, func(o owned) bool { return s.lives(o.owner) }) {
			taken, err := db.Exec("UPDATE changes SET owner = ? WHERE id = ? AND owner = ?", s.host, orphan.id, orphan.owner)
			if err != nil {
				return adopted, err
			}
			if count, _ := taken.RowsAffected(); count == 1 {
				adopted = append(adopted, orphan.data)
			}
		}
		return adopted, nil
	})
}

// LastApplied returns the data of the project's change set that was accepted last and waits nowhere, or nil.
func (s *Store) LastApplied(root string) ([]byte, error) {
	return read(s, func(db *sql.DB) ([]byte, error) {
		found, err := Select(db, only[[]byte],
			"SELECT data FROM changes WHERE root = ? AND applied IS NOT NULL AND owner IS NULL ORDER BY applied DESC LIMIT 1", root)
		if len(found) == 0 {
			return nil, err
		}
		return found[0], nil
	})
}

// AppliedTo returns the newest change set that has accepted hunks and names a file, of those accepted before a
// time in Unix microseconds. Its data is nil when there is none.
func (s *Store) AppliedTo(path string, before int64) (Change, error) {
	return read(s, func(db *sql.DB) (Change, error) {
		found, err := Select(db, func(c *Change) []any { return []any{&c.Applied, &c.Data} }, `
			SELECT applied, data FROM changes WHERE id = (
				SELECT id FROM change_files JOIN changes ON id = change WHERE path = ? AND applied < ? ORDER BY applied DESC LIMIT 1)`, path, before)
		if len(found) == 0 {
			return Change{}, err
		}
		return found[0], nil
	})
}

// AppliedSince returns the data of a project's change sets that were accepted after a message was written, newest first.
func (s *Store) AppliedSince(root, message string) ([][]byte, error) {
	return read(s, func(db *sql.DB) ([][]byte, error) {
		return Select(db, only[[]byte], `SELECT data FROM changes
			WHERE root = ? AND applied >= coalesce((SELECT created * 1000 FROM messages WHERE id = ?), 0) ORDER BY applied DESC`, root, message)
	})
}
