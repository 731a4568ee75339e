package engine

import (
	"cmp"
	"errors"
	"strings"

	"aide/pkg/action"
	"aide/pkg/editor"
	"aide/pkg/llm"
	"aide/pkg/permit"
	"aide/pkg/session"
	"aide/pkg/store"
	"aide/pkg/tool"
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
	if own := e.config().OpDefaults[t.pane]; own != "" { // the chat and :AIShow are named as their operations
		provider, model = own, ""
	}
	provider = cmp.Or(provider, e.config().Default)
	fields := []string{cmp.Or(t.model.Model, model, e.config().Providers[provider].FirstModel(), provider, "aide"), cmp.Or(t.state, "idle")}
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

// repaint sends a pane again, whose buffer was wiped.
func (e *Engine) repaint(in editor.Input) error {
	e.pane(in.Pane).Resend()
	e.display(e.thread(in))
	return nil
}

var (
	errBusy     = errors.New("the chat is busy; stop it with :AIChatStop first")
	errUnderWay = errors.New("a reply is under way; wait for it, or stop it")
	errNoChat   = errors.New("the chat is empty")
)

// threadOf draws a stored conversation for a pane.
func threadOf(pane string, conversation *session.Conversation) *thread {
	t := &thread{pane: pane, conversation: conversation}
	for _, entry := range conversation.Entries() {
		t.add(entry)
	}
	t.transcript.Rest()
	return t
}

// begun reports whether the thread has a message.
func (t *thread) begun() bool { return t.conversation != nil && t.conversation.Head() != "" }
