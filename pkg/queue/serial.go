// Package queue orders and paces work.
package queue

import "sync"

// Serial runs jobs one after another, in the order posted. Its goroutine lasts as long as the
// host, since a new one would have to grow its stack again for every frame of a reply.
type Serial struct {
	mu     sync.Mutex
	jobs   []func()
	posted chan struct{}
}

// NewSerial returns an empty queue.
func NewSerial() *Serial {
	s := &Serial{posted: make(chan struct{}, 1)}
	go s.drain()
	return s
}

// Post never waits.
func (s *Serial) Post(job func()) {
	s.mu.Lock()
	s.jobs = append(s.jobs, job)
	s.mu.Unlock()
	select {
	case s.posted <- struct{}{}:
	default:
	}
}

// Do waits for the job, and so must not be called from one.
func (s *Serial) Do(job func()) {
	done := make(chan struct{})
	s.Post(func() {
		defer close(done)
		job()
	})
	<-done
}

func (s *Serial) drain() {
	for range s.posted {
		s.mu.Lock()
		jobs := s.jobs
		s.jobs = nil
		s.mu.Unlock()
		for _, job := range jobs {
			job()
		}
	}
}
