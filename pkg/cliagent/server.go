package cliagent

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"sync"

	"aide/pkg/proc"
)

// server is a process that serves many turns.
type server struct {
	*child
	peer
	// sessions maps each session that it holds to the listener of the turn under way, or to nil.
	sessions sync.Map
	// broken ends, with the cause, when its output does.
	broken context.Context

	greeting chan struct{} // held during the handshake
	greeted  bool
	users    int // guarded by the pool, as is retired
	retired  bool
}

// peer is the client's end of JSON-RPC.
type peer interface {
	call(ctx context.Context, method string, params, result any) error
	notify(method string, params any)
}

// protocol is how to speak to a server.
type protocol struct {
	// connect returns the peer, and the function that reads the server's output to its end.
	connect func(*server) (peer, func() error)
	greet   func(context.Context, *server) error
}

// serve runs work with the server for a command, which it starts if need be. Turns share it by folder if byFolder is set.
func (r *run) serve(ctx context.Context, c proc.Command, byFolder bool, speech protocol, work func(context.Context, *server) error) (err error) {
	if strings.HasPrefix(c.Dir, r.scratch) {
		c.Dir = filepath.Dir(r.scratch) // the turn's own goes with the turn
	}
	key := strings.Join(append([]string{r.alias, map[bool]string{true: c.Dir}[byFolder]}, c.Argv...), "\x00")
	s, err := r.acquire(key, c, speech)
	if err != nil {
		return err
	}
	linked, unlink := context.WithCancel(ctx)
	defer unlink()
	defer context.AfterFunc(s.broken, unlink)()
	if err = s.greetOnce(linked, speech.greet); err == nil {
		err = work(linked, s)
	}
	if err != nil && s.broken.Err() != nil {
		err = context.Cause(s.broken)
	}
	// Only the end of its process makes sure that a stopped turn leaves nothing running, or that a new login is read.
	r.pool.release(s, ctx.Err() != nil || err != nil && !errors.Is(err, errGone) && loggedOut(err))
	return err
}

func (s *server) greetOnce(ctx context.Context, greet func(context.Context, *server) error) (err error) {
	select {
	case s.greeting <- struct{}{}:
		defer func() { <-s.greeting }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if !s.greeted {
		err = greet(ctx, s)
		s.greeted = err == nil
	}
	return err
}

// listen sends a session's messages to a listener, until the returned function is called.
func (s *server) listen(session string, listener any) func() {
	s.sessions.Store(session, listener)
	return func() { s.sessions.Store(session, nil) }
}

func listener[T any](s *server, session string) (T, bool) {
	stored, _ := s.sessions.Load(session)
	found, listening := stored.(T)
	return found, listening
}
