package engine

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"aide/pkg/action"
	"aide/pkg/commit"
	"aide/pkg/editor"
	"aide/pkg/project"
	"aide/pkg/text"
	"aide/pkg/workspace"
)

// writeCommit writes a message, and offers the commit. In git's own message buffer it only fills that in.
func (e *Engine) writeCommit(a action.Action, in editor.Input) error {
	fills := in.Buffer.Filetype == "gitcommit"
	if fills {
		in.Buffer.Path = commit.WorkTreeOf(in.Buffer.Path)
	}
	r := e.newRequest(a, in)
	e.runSpinning(r, func() error {
		if fills {
			return e.fillMessage(r)
		}
		e.offerCommit(r.Project(r.Conversation.Root), r.Offer, r.Reply, nil)
		return nil
	})
	return nil
}

// fillMessage writes above git's comments. Over a message that is there, it goes through review.
func (e *Engine) fillMessage(r *action.Request) error {
	ref := workspace.Ref{Buf: r.Input.Buffer.Buf}
	doc, err := e.files.Read(e.ctx, ref)
	if err != nil {
		return fmt.Errorf("%w; the message was:\n%s", err, r.Reply)
	}
	end := slices.IndexFunc(doc.Lines, func(line string) bool { return strings.HasPrefix(line, "#") })
	message := append(text.Lines(r.Reply), "")
	if end < 0 {
		end, message = len(doc.Lines), text.Lines(r.Reply)
	}
	edits := text.Diff(doc.Lines[:end], message)
	if text.Blank(text.Join(doc.Lines[:end])) {
		if _, err := e.files.Edit(e.ctx, doc, edits); !errors.Is(err, workspace.ErrMoved) {
			return err
		}
	}
	if len(edits) == 0 {
		e.inform("the model proposes the same message")
		return nil
	}
	r.Changes.Propose(ref, filepath.Base(doc.Name), doc.Lines, edits)
	return e.offer(&item{changes: r.Changes})
}

// offerCommit makes a commit wait. Failure says why the last try did not work.
func (e *Engine) offerCommit(in *project.Project, offer commit.Offer, message string, failure error) {
	title := "Commit " + text.Count(len(offer.Files), "staged file")
	if offer.All {
		title = "Stage and commit " + text.Count(len(offer.Files), "file")
	}
	var details []string
	if failure != nil {
		details = append(details, text.Visible(failure.Error()), "")
	}
	if unsaved := e.pipeline.Load().UnsavedNames(e.ctx, in); len(unsaved) > 0 {
		details = append(details, "Unsaved changes are not committed: "+strings.Join(unsaved, ", "))
	}
	if len(offer.Withheld) > 0 {
		details = append(details, "Left out, as it may hold secrets: "+text.Visible(strings.Join(offer.Withheld, ", ")))
	}
	it := &item{
		question: editor.Question{Kind: editor.Commit, Title: title, Body: message, Editable: true, Detail: text.Join(append(details, offer.List()))},
	}
	it.answered = func(answer editor.Answer) {
		if answer.Yes {
			e.makeCommit(it, in, offer, answer.Text)
		}
	}
	e.ask(it)
}

// makeCommit offers the message again after any failure.
func (e *Engine) makeCommit(it *item, in *project.Project, listed commit.Offer, message string) {
	var summary string
	var now commit.Offer
	e.occupy(func(ctx context.Context) (err error) {
		summary, now, err = commit.Make(ctx, e.lua, in, listed, message)
		return err
	}, func(err error) {
		switch {
		case err == nil:
			e.inform("committed " + summary)
			e.event("AideApplied", it.eventData())
		case e.ctx.Err() != nil:
		case errors.Is(err, context.Canceled):
			e.offerCommit(in, now, message, errors.New("the commit was cancelled"))
		default:
			e.offerCommit(in, now, message, err)
			e.fail(fmt.Errorf("nothing was committed, and the message still waits: %s", text.LastLine(err.Error())))
		}
	})
}
