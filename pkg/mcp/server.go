package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"aide/pkg/config"
	"aide/pkg/proc"
	"aide/pkg/text"
)

const (
	defaultTimeout = time.Minute
	// rest is how long a server that failed to start is left alone.
	rest = 30 * time.Second
)

// server is one configured server in one folder.
type server struct {
	config.MCPServer
	name, dir string
	client    *Client

	mu     sync.Mutex
	latest *link
	known  []*sdk.Tool // kept through a restart, so that the requests' prefix stays the same
	told   bool        // the user has heard that it does not start
}

// link is one attempt to connect. Its other fields are set once ready is closed.
type link struct {
	ready   chan struct{}
	began   time.Time
	session *sdk.ClientSession
	process *proc.Process // nil on HTTP
	err     error
	lost    atomic.Bool
}

func (l *link) settled() bool {
	select {
	case <-l.ready:
		return true
	default:
		return false
	}
}

func (s *server) timeout() time.Duration {
	return cmp.Or(time.Duration(s.Timeout*float64(time.Second)), defaultTimeout)
}

// start returns the link, and begins another in place of one that is lost, or that failed a while ago. It never waits.
func (s *server) start() *link {
	s.mu.Lock()
	defer s.mu.Unlock()
	if l := s.latest; l != nil && (!l.settled() || l.err == nil && !l.lost.Load() || l.err != nil && time.Since(l.began) < rest) {
		return l
	}
	l := &link{ready: make(chan struct{}), began: time.Now()}
	s.latest = l
	go func() {
		life, end := context.WithCancel(s.client.life)
		defer end()
		ctx, cancel := context.WithTimeout(life, s.timeout())
		defer cancel()
		l.err = s.explain(ctx, l, s.connect(ctx, life, l))
		close(l.ready)
		if l.session != nil {
			context.AfterFunc(life, func() { _ = l.session.Close() })
		}
		if l.err == nil {
			_ = l.session.Wait() // the next call starts it again
			l.lost.Store(true)
		}
	}()
	return l
}

// await is start for a caller who needs the server now.
func (s *server) await(ctx context.Context) (*link, error) {
	l := s.start()
	select {
	case <-l.ready:
	case <-ctx.Done():
	}
	if !l.settled() {
		return nil, fmt.Errorf("the MCP server %s is still starting", s.name)
	}
	return l, l.err
}

func (s *server) connect(ctx, life context.Context, l *link) (err error) {
	var transport sdk.Transport
	switch {
	case (s.URL == "") == (len(s.Command) == 0):
		return errors.New("it needs either a command or a url")
	case s.URL != "":
		transport = &sdk.StreamableClientTransport{Endpoint: s.URL, MaxRetries: -1, HTTPClient: &http.Client{
			Transport: headers(s.Headers),
			// Another address must get neither the headers nor the arguments.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		}}
	default:
		env := s.client.environ()
		for name, value := range s.Env {
			env = append(env, name+"="+value)
		}
		if l.process, err = proc.Start(life, proc.Command{Argv: s.Command, Dir: s.dir, Env: env}); err != nil {
			return err
		}
		transport = &sdk.IOTransport{Reader: io.NopCloser(l.process.Stdout), Writer: l.process.Stdin}
	}
	client := sdk.NewClient(&sdk.Implementation{Name: "aide.nvim", Version: "1"}, &sdk.ClientOptions{
		Capabilities: &sdk.ClientCapabilities{},
		ToolListChangedHandler: func(_ context.Context, changed *sdk.ToolListChangedRequest) {
			go func() { _ = s.list(life, changed.Session) }() // on a fault the old list stays
		},
	})
	if l.session, err = client.Connect(ctx, transport, nil); err != nil {
		return err
	}
	return s.list(ctx, l.session)
}

func (s *server) list(ctx context.Context, session *sdk.ClientSession) error {
	var tools []*sdk.Tool
	for found, err := range session.Tools(ctx, nil) {
		if err != nil {
			return err
		}
		found.InputSchema = mendSchema(found.InputSchema)
		tools = append(tools, found)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.known, s.told = tools, false
	return nil
}

func (s *server) tools() []*sdk.Tool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.known
}

// news reports whether the user has yet to hear of a failure.
func (s *server) news() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	told := s.told
	s.told = true
	return !told
}

// explain names the server and the cause, without the address's path or query, which may hold a key.
func (s *server) explain(ctx context.Context, l *link, err error) error {
	if err == nil || errors.Is(ctx.Err(), context.Canceled) {
		return cmp.Or(ctx.Err(), err)
	}
	cause := err.Error()
	if address, err := url.Parse(s.URL); s.URL != "" && err == nil {
		cause = strings.ReplaceAll(cause, address.RequestURI()+`"`, `"`)
	}
	if ctx.Err() != nil {
		cause = fmt.Sprintf("it did not answer within its timeout of %s", s.timeout())
	} else if l.process != nil {
		select {
		case <-l.process.Done():
			l.lost.Store(true)
			cause = fmt.Sprintf("it ended with status %d: %s", l.process.ExitCode(), cmp.Or(text.LastLine(l.process.StderrTail()), "it gave no reason"))
		case <-time.After(firstWait / 10): // its output ends a moment before it does
		}
	}
	return fmt.Errorf("the MCP server %s failed: %s", s.name, text.Clip(cause, 300))
}

type headers map[string]string

func (h headers) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	for name, value := range h {
		request.Header.Set(name, value)
	}
	return http.DefaultTransport.RoundTrip(request)
}
