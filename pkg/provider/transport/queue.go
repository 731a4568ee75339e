package transport

import (
	"context"
	"slices"
	"sync"

	"aide/pkg/llm"
)

// Queue shares a server's slots: in order of arrival, but the user's requests before background work.
type Queue struct {
	mu      sync.Mutex
	running int
	waiting []*waiter
}

type waiter struct {
	background bool
	turn       chan struct{}
}

// Enter waits for one of that many slots; zero means no limit. Unless it fails, Leave must follow.
func (q *Queue) Enter(ctx context.Context, slots int, background bool, emit func(llm.Event)) error {
	q.mu.Lock()
	if slots == 0 || q.running < slots {
		q.running++
		q.mu.Unlock()
		return nil
	}
	me := &waiter{background: background, turn: make(chan struct{})}
	place := slices.IndexFunc(q.waiting, func(other *waiter) bool { return other.background })
	if background || place < 0 {
		place = len(q.waiting)
	}
	q.waiting = slices.Insert(q.waiting, place, me)
	q.mu.Unlock()

	emit(llm.Event{Kind: llm.Waiting, Text: "queued"})
	defer emit(llm.Event{Kind: llm.Waiting})
	select {
	case <-me.turn:
		return nil
	case <-ctx.Done():
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if place := slices.Index(q.waiting, me); place >= 0 {
		q.waiting = slices.Delete(q.waiting, place, place+1)
	} else {
		q.passOn() // the turn came with the cancel
	}
	return ctx.Err()
}

// Leave gives the slot to the next in line.
func (q *Queue) Leave() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.passOn()
}

func (q *Queue) passOn() {
	if len(q.waiting) == 0 {
		q.running--
		return
	}
	close(q.waiting[0].turn)
	q.waiting = q.waiting[1:]
}
