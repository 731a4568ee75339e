package engine

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"aide/pkg/action"
	"aide/pkg/change"
	"aide/pkg/editor"
	"aide/pkg/llm"
	"aide/pkg/turn"
)

func (e *Engine) send(in editor.Input) error { return e.say(e.thread(in), in) }

// say sends a message in a thread, or queues it while a turn runs.
func (e *Engine) say(t *thread, in editor.Input) error {
	switch {
	case t.job != nil:
		t.queued = append(t.queued, in)
		e.paint(t)
	case t.pane == chatPane:
		e.converse(t, e.chatRequest(t, in), nil)
	case t.last == nil:
		return errors.New("there is no answer to follow up; ask with :AI")
	default:
		e.converse(t, e.followUp(t.last, in), nil)
	}
	return nil
}

// converse runs a turn of a thread. Also, when not nil, sees the events first.
func (e *Engine) converse(t *thread, r *action.Request, also func([]turn.Event)) {
	t.conversation, t.state = r.Conversation, "thinking"
	r.Shared, t.shared = t.shared, nil
	e.equip(t, r)
	r.Queued = func() (queued []editor.Input) {
		e.loop.Do(func() { queued, t.queued = t.queued, nil })
		return queued
	}
	sent := false
	t.job = e.run(r, func(events []turn.Event) {
		if t.follow(events) && !sent {
			sent = true
			t.keepRanges(r)
		}
		if also != nil {
			also(events)
		}
		e.paint(t)
	}, func(err error) error {
		t.job, t.state = nil, ""
		if sent {
			t.last = r
		} else {
			t.queued, t.shared = append([]editor.Input{r.Input}, t.queued...), r.Shared
		}
		if also != nil {
			also(nil)
		}
		return e.endTurn(t, r, err)
	})
}

// follow draws a turn's events, and reports whether the user's message was among them.
func (t *thread) follow(events []turn.Event) (sent bool) {
	for _, event := range events {
		switch event := event.(type) {
		case turn.Began:
			t.model, t.state = event.Model, "thinking"
		case turn.Text:
			t.transcript.Answering(t.model.Origin())
			t.transcript.Write(string(event))
			t.state = "writing"
		case turn.Reasoning:
			t.transcript.Answering(t.model.Origin())
			t.transcript.Think(string(event))
		case turn.State:
			t.state = cmp.Or(string(event), "thinking")
		case turn.Working:
			t.transcript.Working(event.Title, event.Output)
			t.state = "running tool"
		case turn.Notice:
			t.transcript.Note(string(event), "Warn")
		case turn.Added:
			t.add(event.Entry)
			t.state, sent = "thinking", sent || event.Role == llm.User
		}
	}
	return sent
}

func (e *Engine) endTurn(t *thread, r *action.Request, err error) error {
	defer e.paint(t)
	if t.transcript.Rest(); err != nil && !errors.Is(err, context.Canceled) {
		t.transcript.Note("Error: "+e.models().Redact(err.Error()), "Error")
	}
	if r.Changes.Count(change.Accepted) > 0 && !slices.Contains(e.applied, r.Changes) {
		r.Changes.Journal(e.store)
		e.remember(r.Changes)
	}
	if r.Changes.Count(change.Pending) > 0 && (t.staged || len(e.setsOf(t)) == 0) {
		e.fail(e.offer(&item{changes: r.Changes, thread: t}))
	}
	if keep := e.config().Sessions.Keep; keep > 0 {
		e.store.Prune(r.Conversation.Root, keep)
	}
	if err == nil && t.pane == chatPane {
		e.orientOnce(r)
	}
	queued := t.queued
	t.queued = nil
	for _, in := range queued {
		if err == nil {
			e.afterwards(func() { e.fail(e.say(t, in)) })
		} else if e.threads[t.pane] == t {
			e.lua.Send("chat.restore", map[string]string{"name": t.pane, "text": in.Text})
		}
	}
	return err
}

func (e *Engine) stopThread(in editor.Input) error {
	if t := e.thread(in); t.job != nil {
		t.job.cancel()
	}
	return nil
}

// keepRanges notes what was selected for the message just sent, so that an edited version has it too.
func (t *thread) keepRanges(r *action.Request) {
	ranges := slices.Clone(r.Shared)
	if r.Input.Range != nil {
		ranges = append(ranges, r.Input)
	}
	if t.ranges == nil {
		t.ranges = map[string][]editor.Input{}
	}
	id, _ := t.transcript.Asked(math.MaxInt)
	t.ranges[id] = ranges
}
