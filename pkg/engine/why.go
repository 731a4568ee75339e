package engine

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"aide/pkg/action"
	"aide/pkg/change"
	"aide/pkg/editor"
	"aide/pkg/session"
	"aide/pkg/store"
	"aide/pkg/text"
	"aide/pkg/view"
	"aide/pkg/workspace"
)

// provenance is what :AIWhy last showed.
type provenance struct {
	asked  editor.Input
	stored store.Session // zero when the conversation is gone
}

// why shows the request that wrote the cursor's line.
func (e *Engine) why(in editor.Input) error {
	row := in.Cursor.Row
	if in.Range != nil {
		row = in.Range.Start
	}
	subject, err := e.pipeline.Load().Find(e.ctx, rootOf(in), action.Selection, in)
	if err != nil {
		return err
	}
	var source *change.Source
	found, own := provenance{asked: in}, slices.Clone(e.applied)
	e.background(func() (err error) {
		if source, err = e.sourceOf(subject.Ref(), subject.Lines, row, own); source == nil && err == nil {
			source, err = e.sourceOf(workspace.Ref{Buf: subject.Buf}, subject.Lines, row, own) // before it had a name
		}
		if source != nil {
			found.stored, _ = e.store.SessionOf(source.Message) // the rest is worth showing without it
		}
		return err
	}, func(err error) {
		switch {
		case err != nil:
			e.fail(err)
		case source == nil:
			e.inform(fmt.Sprintf("no model wrote line %d, as far as the journal knows", row+1))
		default:
			e.provenance = found
			e.showSource(fmt.Sprintf("%s:%d", subject.Title(), row+1), *source, found.stored)
		}
	})
	return nil
}

// sourceOf searches the journal from its newest change back. This Neovim's own sets serve where that cannot.
func (e *Engine) sourceOf(ref workspace.Ref, lines []string, row int, own []*change.Set) (source *change.Source, err error) {
	for before := int64(math.MaxInt64); ref.Path != ""; {
		var stored store.Change
		if stored, err = e.store.AppliedTo(ref.Path, before); err != nil {
			break
		} else if stored.Data == nil {
			return nil, nil
		}
		set, err := change.Decode(stored.Data, e.start.Editor)
		if before = stored.Applied; err != nil {
			continue
		}
		if source, ref = set.Wrote(ref, lines, row); source != nil {
			return source, nil
		}
	}
	for _, set := range slices.Backward(own) {
		if source, ref = set.Wrote(ref, lines, row); source != nil {
			return source, nil
		}
	}
	return nil, err
}

func (e *Engine) showSource(place string, source change.Source, stored store.Session) {
	panel := view.Panel{Name: "why", Title: text.Clip(place, 60), Show: "focus"}
	conversation := "not stored"
	if stored.ID != "" {
		conversation = fmt.Sprintf("%s (%s)", stored.Title, stored.Kind)
		panel.Keys = []view.Key{{Name: "open", Label: "open the conversation", Op: "why_open"}}
	}
	panel.Line(text.Visible(source.Instruction), "Heading")
	panel.Gap()
	panel.Line("Model         "+text.Visible(cmp.Or(source.Model, "none; a tool was run by hand")), "")
	panel.Line("Date          "+source.Time.Local().Format("2006-01-02 15:04"), "")
	panel.Line("Conversation  "+text.Visible(conversation), "")
	panel.Send(e.lua)
}

// openSource shows the conversation in the answer float, which leaves the chat as it is.
func (e *Engine) openSource(editor.Input) error {
	if e.provenance.stored.ID == "" {
		return errors.New("that conversation is not stored")
	}
	conversation, err := session.Load(e.store, e.provenance.stored)
	if err != nil {
		return err
	}
	e.closePanel("why")
	e.openAnswer(threadOf(answerPane, conversation), e.provenance.asked)
	return nil
}
