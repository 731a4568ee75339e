package harness

import (
	"errors"
	"fmt"
	"time"
)

type notYetError struct{ reason string }

func (e notYetError) Error() string { return e.reason }

// Unless is what a check returns to Wait or Poll: nil if ok, else "not yet" with the reason.
func Unless(ok bool, format string, args ...any) error {
	if ok {
		return nil
	}
	return notYetError{fmt.Sprintf(format, args...)}
}

// Wait runs check after every redraw, notification and model event until it
// returns nil. An error that is not from Unless ends the wait, as do Err and Timeout.
func (s *Sandbox) Wait(check func() error) error { return s.wait(nil, check) }

// Poll is Wait for a state that can change without an event.
func (s *Sandbox) Poll(check func() error) error {
	ticker := time.NewTicker(10 * time.Millisecond)
	defer ticker.Stop()
	return s.wait(ticker.C, check)
}

func (s *Sandbox) wait(tick <-chan time.Time, check func() error) error {
	deadline := time.After(s.Timeout)
	for {
		s.mu.Lock()
		changed := s.changed
		s.mu.Unlock()
		if err := s.Err(); err != nil {
			return err
		}
		err := check()
		if !errors.As(err, new(notYetError)) {
			return err
		}
		select {
		case <-changed:
		case <-tick:
		case <-deadline:
			return fmt.Errorf("after %v: %s", s.Timeout, err.Error())
		}
	}
}

func (s *Sandbox) signal() {
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.changed)
	s.changed = make(chan struct{})
}
