// Package session holds conversations: what was said, as it is stored and as it is sent.
package session

import (
	"encoding/json"
	"slices"
	"sync"

	"aide/pkg/llm"
	"aide/pkg/store"
	"aide/pkg/text"
)

// Entry is a message with what aide knows about it. It is stored as JSON.
type Entry struct {
	ID string `json:"-"`
	llm.Message
	// Typed is what the user wrote, without the context that went along.
	Typed string `json:"typed,omitempty"`
	// Fleeting is context that is sent before a user's message only until their next question.
	Fleeting string `json:"fleeting,omitempty"`
	// Notes are one-line labels: of a user's attachments, or of each tool result.
	Notes []string `json:"notes,omitempty"`
	// Guarded lists the files in it that needed consent, which holds for one provider.
	Guarded []string `json:"guarded,omitempty"`
	// Broken says why a reply is not whole.
	Broken string `json:"broken,omitempty"`
	// Tokens and Cost are those of the call that wrote a reply. A nil cost is unknown.
	Tokens int      `json:"tokens,omitempty"`
	Cost   *float64 `json:"cost,omitempty"`
}

// State is what a conversation keeps beside its messages. It is stored as JSON.
type State struct {
	// System stays fixed, so that provider caches and reasoning signatures hold.
	System string `json:"system,omitempty"`
	// Resume is a runner's token for its own copy of the conversation.
	Resume string `json:"resume,omitempty"`
	// Summary is replaced whole, never changed.
	Summary *Summary `json:"summary,omitempty"`
	// Collapsed is the id of the last entry whose tool results are sent as a line each.
	Collapsed string `json:"collapsed,omitempty"`
	// Scale is how many tokens the model ScaleOf counts for each that aide estimates.
	Scale   float64 `json:"scale,omitempty"`
	ScaleOf string  `json:"scale_of,omitempty"`
}

// Conversation is one path through the tree of messages, written to the store as it grows.
// It is safe for concurrent use.
type Conversation struct {
	Root, Kind string
	// InUse is read-locked during a turn, and locked to put in a summary from outside it.
	// So the files that a message counts on the model having stay for the whole turn.
	InUse sync.RWMutex

	mu        sync.Mutex
	thread    *store.Thread
	title     string
	state     State
	entries   []Entry
	streaming bool // the last entry is a reply under way
}

// New starts a conversation, which is stored with its first message.
func New(db *store.Store, root, kind string) *Conversation {
	c := Unstored(root, kind)
	c.thread = db.Thread(store.Session{ID: store.NewID(), Root: root, Kind: kind}, c.message)
	return c
}

// Unstored starts a conversation that is kept nowhere.
func Unstored(root, kind string) *Conversation { return &Conversation{Root: root, Kind: kind} }

// Copy returns an unstored conversation that goes on from the same point.
func (c *Conversation) Copy() *Conversation {
	c.mu.Lock()
	defer c.mu.Unlock()
	return &Conversation{Root: c.Root, Kind: c.Kind, title: c.title, state: c.state, entries: slices.Clone(c.entries)}
}

// Load continues a stored session.
func Load(db *store.Store, stored store.Session) (*Conversation, error) {
	messages, err := db.Messages(stored.Head)
	if err != nil {
		return nil, err
	}
	c := &Conversation{Root: stored.Root, Kind: stored.Kind, title: stored.Title}
	c.thread = db.Thread(stored, c.message)
	_ = json.Unmarshal([]byte(stored.State), &c.state) // if it is damaged, the messages alone carry the chat on
	for _, message := range messages {
		entry := Entry{ID: message.ID}
		if err := json.Unmarshal([]byte(message.Data), &entry); err != nil {
			entry.Role, entry.Broken = llm.Assistant, "this message is damaged in the database"
		}
		if message.Streamed != "" {
			entry.Parts = llm.Say(entry.Role, message.Streamed).Parts
		}
		c.entries = append(c.entries, entry)
	}
	return c, nil
}

func encode(value any) string {
	data, _ := json.Marshal(value) // plain data always encodes
	return string(data)
}

// lastMessage is the last of some entries as the store keeps it.
func lastMessage(entries []Entry) store.Message {
	last := len(entries) - 1
	message := store.Message{ID: entries[last].ID, Data: encode(entries[last])}
	if last > 0 {
		message.Parent = entries[last-1].ID
	}
	return message
}

func (c *Conversation) message(id string) store.Message {
	c.mu.Lock()
	defer c.mu.Unlock()
	return lastMessage(c.entries[:after(c.entries, id)])
}

func (c *Conversation) head() string {
	if len(c.entries) == 0 {
		return ""
	}
	return c.entries[len(c.entries)-1].ID
}

func (c *Conversation) append(entry Entry) {
	if c.title == "" {
		c.title = text.Clip(entry.Typed, 80)
	}
	entry.ID = store.NewID()
	c.entries = append(c.entries, entry)
	c.thread.Append(lastMessage(c.entries), c.title, encode(c.state))
}

// Add appends an entry, or completes the reply under way with it, and returns its id.
func (c *Conversation) Add(entry Entry) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.streaming && entry.Role == llm.Assistant {
		entry.ID = c.head()
		c.entries[len(c.entries)-1] = entry
		c.thread.Complete(lastMessage(c.entries), c.title, encode(c.state))
	} else {
		c.append(entry)
	}
	c.streaming = false
	return c.head()
}

// Stream stores more text of the reply under way, which is what a crash leaves of it.
func (c *Conversation) Stream(origin, delta string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.streaming {
		c.append(Entry{Message: llm.Message{Role: llm.Assistant, Origin: origin}, Broken: "interrupted"})
		c.streaming = true
	}
	c.thread.Stream(c.head(), delta)
}

// Head is the id of the last message; empty when there is none.
func (c *Conversation) Head() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.head()
}

// Entries returns every message so far.
func (c *Conversation) Entries() []Entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.entries)
}

// State returns the conversation's state.
func (c *Conversation) State() State {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.state
}

// Update changes the conversation's state.
func (c *Conversation) Update(change func(*State)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	before := encode(c.state)
	change(&c.state)
	if after := encode(c.state); after != before && len(c.entries) > 0 {
		c.thread.SetState(c.head(), after)
	}
}

// Session is the id under which the conversation is stored.
func (c *Conversation) Session() string { return c.thread.ID() }
