package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"aide/pkg/action"
	"aide/pkg/change"
	"aide/pkg/editor"
	"aide/pkg/llm"
	"aide/pkg/permit"
	"aide/pkg/session"
	"aide/pkg/store"
	"aide/pkg/tool"
	"aide/pkg/turn"
	"aide/pkg/view"
)

// The panes that show conversations.
const (
	chatPane   = "chat"
	answerPane = "answer"
)

// thread is a conversation with its transcript. It lives here, so its windows and buffers may come and go.
type thread struct {
	pane         string
	conversation *session.Conversation // nil before the first message
	transcript   view.Transcript
	last         *action.Request
	job          *job
	queued       []editor.Input            // typed during the turn
	shared       []editor.Input            // ranges that go with the next message
	selection    *editor.Input             // the last range that was discussed
	ranges       map[string][]editor.Input // that went with each of the user's messages, by its id
	left         []string                  // the ids of the messages that a fork left behind

	memory tool.Memory
	grants permit.Grants
	staged bool // the turn has added to a change set

	model    llm.Info
	state    string
	tokens   int
	cost     float64
	unpriced bool
	told     string // the status line last sent
}

func (e *Engine) pane(name string) *view.Pane {
	if e.panes[name] == nil {
		e.panes[name] = &view.Pane{Lua: e.lua, Name: name}
	}
	return e.panes[name]
}

// display makes a thread the one that its pane shows.
func (e *Engine) display(t *thread) {
	e.threads[t.pane], t.told = t, ""
	e.paint(t)
}

func (e *Engine) paint(t *thread) {
	if e.threads[t.pane] != t {
		return
	}
	e.pane(t.pane).Show(&t.transcript.Page)
	provider, model := e.models().Chosen()
	fields := []string{cmp.Or(t.model.Model, model, provider, "aide"), cmp.Or(t.state, "idle")}
	if len(t.queued) > 0 {
		fields = append(fields, "message queued")
	}
	if t.tokens > 0 {
		fields = append(fields, view.Tokens(t.tokens)+" tok", strings.Replace(view.Cost(t.cost, t.unpriced), "unknown", "$?", 1))
	}
	if status := strings.Join(fields, " · "); status != t.told {
		t.told = status
		e.lua.Send("layout.status", map[string]string{"name": t.pane, "text": status})
	}
}

func (t *thread) add(entry session.Entry) {
	t.transcript.Add(entry)
	if entry.Tokens > 0 {
		t.tokens, t.unpriced = t.tokens+entry.Tokens, t.unpriced || entry.Cost == nil
	}
	if entry.Cost != nil {
		t.cost += *entry.Cost
	}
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
			e.post(func() { e.fail(e.say(t, in)) })
		} else if e.threads[t.pane] == t {
			e.lua.Send("chat.restore", map[string]string{"name": t.pane, "text": in.Text})
		}
	}
	return err
}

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

// thread returns the thread of the pane in which a command was given, else the chat.
func (e *Engine) thread(in editor.Input) *thread {
	name := cmp.Or(in.Pane, chatPane)
	if e.threads[name] == nil && name == chatPane && e.config().Sessions.Resume {
		if err := e.resumeChat(in); !errors.Is(err, store.ErrNoSession) {
			e.fail(err)
		}
	}
	if e.threads[name] == nil {
		e.display(&thread{pane: name})
	}
	return e.threads[name]
}

func (e *Engine) send(in editor.Input) error { return e.say(e.thread(in), in) }

func (e *Engine) stopThread(in editor.Input) error {
	if t := e.thread(in); t.job != nil {
		t.job.cancel()
	}
	return nil
}

// repaint sends a pane again, whose buffer was wiped.
func (e *Engine) repaint(in editor.Input) error {
	e.pane(in.Pane).Resend()
	e.display(e.thread(in))
	return nil
}
