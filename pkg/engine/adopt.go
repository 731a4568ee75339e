package engine

import (
	"slices"

	"aide/pkg/change"
)

// adopt takes over the project's waiting changes whose Neovim or host has died.
func (e *Engine) adopt(root string) {
	if !slices.Contains(e.roots, root) {
		e.roots = append(e.roots, root)
	}
	orphans, _ := e.store.Adopt(root) // the store reports its own faults
	e.restore(orphans)
}

// adoptLater looks for orphans once for each project, without holding up a request.
func (e *Engine) adoptLater(root string) {
	if slices.Contains(e.roots, root) {
		return
	}
	e.roots = append(e.roots, root)
	var orphans [][]byte
	e.background(func() (err error) {
		orphans, err = e.store.Adopt(root)
		return err
	}, func(error) { e.restore(orphans) })
}

func (e *Engine) restore(orphans [][]byte) {
	for _, data := range orphans {
		set, err := change.Decode(data, e.start.Editor)
		if e.fail(err); err != nil {
			continue
		}
		if set.Reverts {
			if undone, err := e.lastApplied(set.Root); err == nil {
				e.remember(undone)
			}
		}
		it := e.enlist(&item{changes: set})
		if e.settle(it, nil); set.Count(change.Accepted) > 0 {
			e.remember(set)
		}
		e.inform("a change from earlier still waits in " + naming(set.Names()))
		e.event("AideReviewReady", it.eventData())
	}
}

// recover takes up what the host before this one was showing.
func (e *Engine) recover() {
	before := e.start.Before
	if before.Provider != "" && e.models().Has(before.Provider) {
		e.models().Choose(before.Provider, before.Model)
	}
	for _, root := range before.Roots {
		e.adopt(root)
	}
	if before.Chat != "" {
		e.fail(e.resumeAt(before.Chat))
	}
}
