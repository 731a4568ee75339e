package queue

import (
	"sync"
	"time"
)

// Throttle runs a function at once when first asked, and then at most once in each interval.
// Its methods are called with the lock held, and it runs the function with the lock held.
type Throttle struct {
	Lock     sync.Locker
	Interval time.Duration
	Run      func()

	resting, due bool
}

// Trigger asks for a run.
func (t *Throttle) Trigger() {
	if t.due = true; t.resting {
		return
	}
	t.Flush()
	t.resting = true
	time.AfterFunc(t.Interval, func() {
		t.Lock.Lock()
		defer t.Lock.Unlock()
		if t.resting = false; t.due {
			t.Trigger()
		}
	})
}

// Flush runs the function now if a run is due.
func (t *Throttle) Flush() {
	if t.due {
		t.due = false
		t.Run()
	}
}
