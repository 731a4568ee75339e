package cliagent

import (
	"context"
	"os"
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
