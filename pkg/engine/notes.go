package engine

import (
	"fmt"
	"slices"

	"aide/pkg/action"
	"aide/pkg/change"
	"aide/pkg/editor"
	"aide/pkg/memory"
	"aide/pkg/project"
	"aide/pkg/turn"
)

func (e *Engine) noteDecision(in editor.Input) error {
	_, err := e.note(in, memory.Decision(in.Text))
	return err
}

func (e *Engine) noteKnowledge(in editor.Input) error {
	note := memory.ParseFact(in.Text)
	entries, err := e.note(in, note)
	options := e.config().ProjectMemory
	waits := slices.ContainsFunc(e.waiting, func(it *item) bool { return it.changes != nil && it.changes.Op == action.Condense.Op() })
	if err == nil && options.Enabled && options.CondenseAfter > 0 && len(entries) > options.CondenseAfter && !waits && e.config().Safety.Edits != "off" {
		e.condense(in, entries)
	}
	return err
}

// note writes the user's own words at once, as a change that can be undone, and returns their category's entries.
func (e *Engine) note(in editor.Input, note memory.Note) (entries []memory.Entry, err error) {
	set := change.New(rootOf(in), in.Op, "Note in "+note.File)
	set.Editor, set.Bulk = e.start.Editor, true
	err = e.pipeline.Load().Revise(e.ctx, set, note.File, func(lines []string) ([]string, error) {
		lines, err := note.Add(lines)
		entries = memory.In(lines, note.Category)
		return lines, err
	})
	if err != nil {
		return nil, err
	}
	return entries, e.accept(e.enlist(&item{changes: set}), change.Choice{})
}

// draft runs a request whose reply is staged into the project's memory, and always waits for review.
func (e *Engine) draft(r *action.Request, stage func() error) {
	r.Changes.Bulk = true
	e.run(r, func([]turn.Event) {}, func(err error) error {
		if err != nil {
			return err
		}
		if err = stage(); err == nil && r.Changes.Count(change.Pending) == 0 {
			e.inform("the project's memory is up to date")
		}
		e.submit(r.Changes)
		return err
	})
}

func (e *Engine) condense(in editor.Input, entries []memory.Entry) {
	in.Text = ""
	r := e.newRequest(action.Condense, in)
	r.Give(entries)
	e.inform(fmt.Sprintf("%q has %d entries; asking for a shorter list", entries[0].Category, len(entries)))
	e.draft(r, func() error {
		return r.Revise(e.ctx, r.Changes, memory.Knowledge, func(lines []string) ([]string, error) {
			lines, err := memory.Condense(lines, entries, r.Reply)
			if err != nil {
				err = fmt.Errorf("nothing was condensed: %w", err)
			}
			return lines, err
		})
	})
}

func (e *Engine) orient(in editor.Input) error {
	r := e.newRequest(action.Orient, in)
	switch {
	case r.Conversation.Root == "":
		return project.ErrNoProject
	case e.config().Safety.Edits == "off":
		return action.ErrEditsOff
	}
	e.inform("describing the project…")
	e.draft(r, func() error { return r.StageOrientation(e.ctx) })
	return nil
}

// orientOnce follows a chat's reply, so that it never competes with the first one.
func (e *Engine) orientOnce(after *action.Request) {
	options, root := e.config().ProjectMemory, after.Conversation.Root
	if !options.Enabled || !options.AutoOrient || e.config().Safety.Edits == "off" || root == "" || slices.Contains(e.oriented, root) {
		return
	}
	if e.oriented = append(e.oriented, root); e.pipeline.Load().Notes(e.ctx, root).Read(memory.Overview) == nil {
		e.fail(e.orient(editor.Input{Cwd: root}))
	}
}
