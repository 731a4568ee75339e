package store

// LatestSummarized returns a project's newest session of a kind that has a summary.
func (s *Store) LatestSummarized(root, kind string) (Session, error) {
	if s.absent() || s.making.Load() {
		return Session{}, ErrNoSession // and a first reply need not wait for the database to be made
	}
	return s.session(`root = ? AND kind = ? AND instr(state, '"summary":{')`, root, kind)
}
