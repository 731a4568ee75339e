package store

import "os"

// LatestSummarized returns a project's newest session of a kind that has a summary.
func (s *Store) LatestSummarized(root, kind string) (Session, error) {
	if _, err := os.Stat(s.Path); err != nil {
		return Session{}, ErrNoSession // and a first reply need not wait for the database to be made
	}
	return s.session(`root = ? AND kind = ? AND instr(state, '"summary":{')`, root, kind)
}
