package change

import (
	"time"

	"aide/pkg/text"
	"aide/pkg/workspace"
)

// Record adds a change that is on disk already, so that it can be undone.
// Before is nil for a file that was created, and after for one that was deleted.
func (s *Set) Record(path, name string, before, after *workspace.Content) {
	s.mu.Lock()
	defer s.mu.Unlock()
	file := &File{Ref: workspace.Ref{Path: path}, Name: name}
	var edits []text.Edit
	switch {
	case before == nil && after == nil:
	case before == nil:
		file.Op, file.Content, edits = Create, *after, []text.Edit{{Lines: text.Buffered(after.Bytes)}}
	case after == nil:
		file.Op, file.Content, file.Base = Delete, *before, text.Buffered(before.Bytes)
		edits = []text.Edit{{End: len(file.Base)}}
	default:
		file.Base = text.Buffered(before.Bytes)
		edits = text.Diff(file.Base, text.Buffered(after.Bytes))
	}
	s.add(file, edits)
	for i := range file.Hunks {
		file.Hunks[i].State = Accepted
	}
	s.Bulk, s.Applied = true, time.Now()
}
