// Package queue orders and paces work.
package queue

import "sync"

// Serial runs jobs one after another, in the order posted. It has a goroutine only while it has work.
type Serial struct {
	mu      sync.Mutex
	jobs    []func()
	running bool
}

// NewSerial returns an empty queue.
func NewSerial() *Serial { return &Serial{} }

// Post never waits.
func (s *Serial) Post(job func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.jobs = append(s.jobs, job)
	if !s.running {
		s.running = true
		go s.drain()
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
	for {
		s.mu.Lock()
		jobs := s.jobs
		s.jobs, s.running = nil, len(jobs) > 0
		s.mu.Unlock()
		if len(jobs) == 0 {
			return
		}
		for _, job := range jobs {
			job()
		}
	}
}
