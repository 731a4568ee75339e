package session

import (
	"slices"
	"strings"

	"aide/pkg/store"
)

// Fork returns a conversation that shares the first messages, and is stored at once unless there are none.
// Of the state it takes only what cannot speak of later messages.
func (c *Conversation) Fork(db *store.Store, shared int) *Conversation {
	c.mu.Lock()
	defer c.mu.Unlock()
	fork := New(db, c.Root, c.Kind)
	fork.state.System, fork.entries = c.state.System, slices.Clone(c.entries[:shared])
	if _, count := c.summarized(); count <= shared {
		fork.state.Summary = c.state.Summary
	}
	if gone := min(after(c.entries, c.state.Collapsed), shared); gone > 0 {
		fork.state.Collapsed = c.entries[gone-1].ID
	}
	if shared > 0 {
		fork.title = strings.TrimSuffix(c.title, forkMark) + forkMark
		fork.thread.Start(fork.head(), fork.title, encode(fork.state))
	}
	return fork
}

const forkMark = " (fork)"
