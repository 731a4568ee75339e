package change

import (
	"bytes"
	"encoding/gob"
	"fmt"

	"aide/pkg/store"
)

// Journal stores the set as it is now.
func (s *Set) Journal(db *store.Store) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.journal(db)
}

// The encoding is gob because JSON would replace the bytes of a buffer that are not UTF-8.
func (s *Set) journal(db *store.Store) {
	var data bytes.Buffer
	_ = gob.NewEncoder(&data).Encode(s.Data) // plain data always encodes
	row := store.Change{ID: s.ID, Root: s.Root, Waiting: s.count(Pending) > 0, Data: data.Bytes()}
	if !s.Reverts && s.count(Accepted) > 0 {
		row.Applied = s.Applied.UnixMicro()
	}
	for _, file := range s.Files {
		if row.Paths = append(row.Paths, file.Path); file.Op == Move {
			row.Paths = append(row.Paths, file.To)
		}
	}
	db.SaveChange(row)
}

// Decode reads a set from the journal into this Neovim. An unnamed buffer of another one has no number here.
func Decode(data []byte, editor string) (*Set, error) {
	s := &Set{}
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&s.Data); err != nil {
		return nil, fmt.Errorf("a change in the journal is damaged: %w", err)
	}
	if s.Editor != editor {
		for _, file := range s.Files {
			file.Buf = 0
		}
	}
	s.Editor = editor
	return s, nil
}
