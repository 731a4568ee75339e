// Package script is an OpenAI-compatible Chat Completions server on loopback
// that plays scripted replies and records what it is sent.
package script

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// Options are the optional hooks of a Server.
type Options struct {
	// OnChange is called when a request arrives, reaches a hold or is hung up.
	OnChange func()
	// Fallback answers the requests for which nothing is queued.
	Fallback func(Request) []Step
}

// Server takes every POST that has no route for a model request, so that Raw steps can speak any wire.
type Server struct {
	URL     string // without /v1
	options Options
	http    *httptest.Server

	mu       sync.Mutex
	routes   map[string]string
	queue    []reply
	holds    []*hold // not yet released
	requests []Request
	err      error
}

type reply struct {
	when  string
	steps []Step
}

type hold struct {
	name               string
	reached, abandoned bool
	released           chan struct{}
}

// Start starts a server, which lists one model, "m".
func Start(options Options) *Server {
	s := &Server{options: options, routes: map[string]string{
		"/v1/models": `{"object":"list","data":[{"id":"m","object":"model"}]}`,
	}}
	s.http = httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = s.http.URL
	return s
}

// Close drops every connection and stops the server.
func (s *Server) Close() {
	_ = s.http.Config.Close() // unlike httptest's Close, it ends the requests that are held
	s.http.Close()
}

// Route answers every request for path with a JSON body, without recording it.
func (s *Server) Route(path, body string) { s.change(func() { s.routes[path] = body }) }

// Queue adds a reply for the next request that no When claims.
func (s *Server) Queue(steps ...Step) { s.When("", steps...) }

// When adds a reply for the next request whose Text contains substring.
func (s *Server) When(substring string, steps ...Step) {
	steps = slices.Clone(steps)
	s.change(func() {
		for i, step := range steps {
			if step.hold != nil {
				steps[i].hold = &hold{name: step.hold.name, released: make(chan struct{})}
				s.holds = append(s.holds, steps[i].hold)
			}
		}
		s.queue = append(s.queue, reply{substring, steps})
	})
}

// Release lets one reply go on from a hold of this name. It reports false while none has reached one.
// A hold whose client has left counts only when there is no other.
func (s *Server) Release(name string) (bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	named := func(h *hold) bool { return h.name == name }
	if !slices.ContainsFunc(s.holds, named) {
		return false, fmt.Errorf("no hold named %q is scripted", name)
	}
	live := func(h *hold) bool { return named(h) && !h.abandoned }
	i := slices.IndexFunc(s.holds, func(h *hold) bool { return live(h) && h.reached })
	if i < 0 {
		return !slices.ContainsFunc(s.holds, live), nil
	}
	close(s.holds[i].released)
	s.holds = slices.Delete(s.holds, i, i+1)
	return true, nil
}

// Requests returns the model requests so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Err names the requests that had no reply.
func (s *Server) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}

func (s *Server) change(update func()) {
	s.mu.Lock()
	update()
	s.mu.Unlock()
	if s.options.OnChange != nil {
		s.options.OnChange()
	}
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	fixed, routed := s.routes[r.URL.Path]
	s.mu.Unlock()
	body, err := io.ReadAll(r.Body)
	request := Request{Path: r.URL.RequestURI(), Header: r.Header, Body: body}
	switch {
	case routed:
		newResponse(w, request).write("application/json", fixed)
	case r.Method != http.MethodPost:
		http.NotFound(w, r)
	case err == nil:
		_ = json.Unmarshal(body, &request) // other wires have other fields
		var steps []Step
		s.change(func() {
			request.Number = len(s.requests) + 1
			s.requests = append(s.requests, request)
			steps = s.take(request)
		})
		s.play(r.Context(), newResponse(w, request), steps)
	}
}

func (s *Server) take(request Request) []Step {
	i := slices.IndexFunc(s.queue, func(r reply) bool { return r.when != "" && strings.Contains(request.Text(), r.when) })
	if i < 0 {
		i = slices.IndexFunc(s.queue, func(r reply) bool { return r.when == "" })
	}
	if i >= 0 {
		steps := s.queue[i].steps
		s.queue = slices.Delete(s.queue, i, i+1)
		return steps
	}
	if s.options.Fallback != nil {
		return s.options.Fallback(request)
	}
	s.err = errors.Join(s.err, fmt.Errorf("unscripted request %d to %s:\n%s", request.Number, request.Path, request.Text()))
	return []Step{Fail(http.StatusBadRequest, `{"error":{"message":"unscripted request"}}`)}
}

func (s *Server) play(ctx context.Context, r *response, steps []Step) {
	for i, step := range steps {
		if step.hold == nil {
			step.play(r)
		} else {
			s.change(func() { step.hold.reached = true })
			select {
			case <-step.hold.released:
			case <-ctx.Done():
			}
		}
		if ctx.Err() != nil {
			s.change(func() { s.hangUp(r.request.Number, steps[i:]) })
			return
		}
	}
	r.end()
}

func (s *Server) hangUp(number int, rest []Step) {
	s.requests[number-1].HungUp = true
	for _, step := range rest {
		if step.hold != nil {
			step.hold.abandoned = true
		}
	}
}
