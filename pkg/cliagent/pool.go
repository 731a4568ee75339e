package cliagent

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"aide/pkg/proc"
)

// Pool holds what outlasts a turn: long-lived processes, and consents. Its zero value is ready, and safe for concurrent use.
type Pool struct {
	consents  sync.Map
	continued sync.Map // the messages after which some turn has taken a session on

	mu      sync.Mutex
	servers map[string]*server
	scratch string
	turns   int
	closed  bool
}

type consent struct{ alias, place string }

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

// Close ends the processes. Turns under way finish first, without holding up the caller.
func (p *Pool) Close() {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.sweep()
}

// enter gives a turn a private folder.
func (p *Pool) enter() (folder string, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, err := os.Stat(p.scratch); err != nil {
		if p.scratch, err = os.MkdirTemp("", "aide-agent-"); err != nil {
			return "", err
		}
	}
	if folder, err = os.MkdirTemp(p.scratch, ""); err == nil {
		p.turns++
	}
	return folder, err
}

func (p *Pool) leave(folder string) {
	_ = os.RemoveAll(folder)
	p.mu.Lock()
	p.turns--
	p.mu.Unlock()
	p.sweep()
}

// sweep removes what no turn uses of a closed pool.
func (p *Pool) sweep() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.closed {
		return
	}
	for key, s := range p.servers {
		if s.retired = true; s.users == 0 {
			go s.Stop()
		}
		delete(p.servers, key)
	}
	if p.turns == 0 {
		_ = os.RemoveAll(p.scratch)
	}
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

func (r *run) acquire(key string, c proc.Command, speech protocol) (*server, error) {
	p := r.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	s := p.servers[key]
	if s == nil || s.retired || s.broken.Err() != nil {
		started, err := r.start(c)
		if err != nil {
			return nil, err
		}
		broken, fail := context.WithCancelCause(context.Background())
		s = &server{child: started, broken: broken, greeting: make(chan struct{}, 1)}
		var read func() error
		s.peer, read = speech.connect(s)
		go func() { fail(read()) }()
		if p.servers == nil {
			p.servers = map[string]*server{}
		}
		p.servers[key] = s
	}
	s.users++
	return s, nil
}

func (p *Pool) release(s *server, retire bool) {
	p.mu.Lock()
	s.users--
	s.retired = s.retired || retire
	stop := s.retired && s.users == 0
	p.mu.Unlock()
	if stop {
		s.Stop()
	}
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
