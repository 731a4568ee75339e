package action

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"aide/pkg/change"
	"aide/pkg/editor"
	"aide/pkg/llm"
	"aide/pkg/text"
	"aide/pkg/turn"
)

// mostPlaces bounds what one command can spend.
const mostPlaces = 5000

// largeCost is the estimate, in USD, above which even a few places ask first.
const largeCost = 1

// editPlaces applies the request's instruction at each place, a few at a time, into its one change set.
// The places of one file stand together and in order. What has finished is kept, whatever becomes of the rest.
func (r *Request) editPlaces(ctx context.Context, places []Site) error {
	if len(places) > mostPlaces {
		return fmt.Errorf("there are over %d places to edit; shorten the list", mostPlaces)
	}
	if err := r.confirm(ctx, places); err != nil {
		return err
	}
	parts, failures := make([]*Request, len(places)), slices.Repeat([]error{context.Canceled}, len(places))
	var running sync.WaitGroup
	var next, finished atomic.Int32
	progress := func(count int32) {
		r.Show([]turn.Event{turn.State(fmt.Sprintf("%d of %s", count, text.Count(len(places), "place")))})
	}
	progress(0)
	for range min(r.Config.Edit.Parallel, len(places)) {
		running.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(places) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				parts[i] = r.partAt(places[i].Input)
				failures[i] = parts[i].editPlace(ctx, places[i])
				progress(finished.Add(1))
			}
		})
	}
	running.Wait()
	r.Left = nil
	for i, failure := range failures {
		if failure != nil {
			r.Left = append(r.Left, places[i])
		}
	}
	if r.proposeAll(parts); ctx.Err() != nil {
		return ctx.Err()
	}
	return r.listFailures(parts, failures)
}

// confirm shows the size of a large job before anything is sent.
func (r *Request) confirm(ctx context.Context, places []Site) error {
	const instructions = 250 // tokens of aide's own prompts
	var usage llm.Usage
	files, fixed := 0, instructions+llm.Tokens(len(r.text)+len(r.rules(ctx)))
	for i, place := range places {
		if i == 0 || place.Buffer.Path != places[i-1].Buffer.Path || place.Buffer.Buf != places[i-1].Buffer.Buf {
			files++
		}
		lines := place.lines
		size := func(margin int) int {
			return llm.Tokens(len(text.Join(lines[max(place.Range.Start-margin, 0):min(place.Range.End+margin, len(lines))])))
		}
		usage.Output += size(0)
		usage.Input += fixed + min(size(r.Config.Context.Lines), size(0)+r.Config.Context.Budget)
	}
	cost, price := 0.0, "the price is unknown"
	if r.model.Price != nil {
		cost = r.model.Price.Cost(usage)
		price = fmt.Sprintf("estimated cost $%.2f", cost)
	}
	if len(places) <= r.Config.Edit.ConfirmAbove && cost <= largeCost {
		return nil
	}
	r.Show([]turn.Event{turn.State("waiting for you")})
	answer, err := r.Ask(ctx, editor.Question{
		Kind: editor.Consent, Title: fmt.Sprintf("Edit %s in %s?", text.Count(len(places), "place"), text.Count(files, "file")),
		Body: fmt.Sprintf("%s\nAbout %dk tokens on %s; %s.", text.Clip(r.typed(), 120), (usage.Input+usage.Output+999)/1000, r.model.Origin(), price),
	})
	if err == nil && !answer.Yes {
		return context.Canceled
	}
	return err
}

func (r *Request) partAt(place editor.Input) *Request {
	part := r.part()
	place.Cwd = r.Input.Cwd
	part.Input, part.Target = place, Scope
	part.Show = r.showUsage
	return part
}

func (r *Request) editPlace(ctx context.Context, place Site) (err error) {
	defer func() { // the engine's guard does not reach this goroutine
		if fault := recover(); fault != nil {
			err = fmt.Errorf("aide hit a fault of its own (%v)", fault)
		}
	}()
	known := &Subject{Buffer: place.Buffer, Lines: place.lines, scopes: place.scopes}
	if r.Subject, err = r.findIn(ctx, r.Conversation.Root, Scope, r.Input, known); err != nil {
		return err
	}
	if err := canEdit(r); err != nil {
		return err
	}
	return r.exchange(ctx, newRecorder(r), false)
}

// proposeAll stages each file's edits as one step, since they share a base.
func (r *Request) proposeAll(parts []*Request) {
	parts = slices.DeleteFunc(slices.Clone(parts), func(part *Request) bool { return part == nil || len(part.edits) == 0 })
	var shares []change.Share
	for i, part := range parts {
		source := change.Source{Instruction: r.typed(), Model: r.model.Origin(), Message: part.Conversation.Head()}
		shares = append(shares, change.Share{Source: source, Edits: part.edits})
		if s := part.Subject; i+1 == len(parts) || parts[i+1].Subject.Ref() != s.Ref() {
			r.Changes.ProposeShares(s.Ref(), s.Title(), s.Lines, shares)
			shares = nil
		}
	}
}

// listFailures is an error only where every place failed.
func (r *Request) listFailures(parts []*Request, failures []error) error {
	var lines []string
	for i, failure := range failures {
		switch {
		case failure == nil:
		case parts[i].Subject == nil:
			lines = append(lines, failure.Error())
		default:
			lines = append(lines, parts[i].Subject.Label()+": "+failure.Error())
		}
	}
	list := fmt.Sprintf("%d of %s failed\n%s\n:AIEditRetry tries again.", len(lines), text.Count(len(parts), "place"), strings.Join(lines, "\n"))
	if len(lines) == len(parts) {
		return errors.New(list)
	}
	if len(lines) > 0 {
		r.Show([]turn.Event{turn.Notice(list)})
	}
	return nil
}
