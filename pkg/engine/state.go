package engine

// sequels are what later commands go on from.
type sequels struct {
	plan *plan // the one that :AIPlan steps through
}
