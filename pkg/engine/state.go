package engine

import "aide/pkg/action"

// sequels are what later commands go on from.
type sequels struct {
	plan        *plan           // the one that :AIPlan steps through
	unfinished  *action.Request // the last bulk edit that left places undone
	provenance  provenance
	resultShown bool // the output of a command that has ended may be on the screen
}
