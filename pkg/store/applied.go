package store

import "database/sql"

// AppliedSince returns the data of a project's change sets that were accepted after a message was written, newest first.
func (s *Store) AppliedSince(root, message string) ([][]byte, error) {
	return read(s, func(db *sql.DB) ([][]byte, error) {
		return Select(db, func(data *[]byte) []any { return []any{data} }, `SELECT data FROM changes
			WHERE root = ? AND applied >= coalesce((SELECT created * 1000 FROM messages WHERE id = ?), 0) ORDER BY applied DESC`, root, message)
	})
}
