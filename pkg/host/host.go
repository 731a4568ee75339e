// Package host joins the engine to Neovim over msgpack-rpc.
package host

import (
	"context"
	"io"

	"github.com/neovim/go-client/msgpack/rpc"

	"aide/pkg/editor"
	"aide/pkg/engine"
	"aide/pkg/proc"
)

// Serve runs until Neovim closes the channel or ctx ends, and leaves no process behind.
func Serve(ctx context.Context, in io.ReadCloser, out io.Writer) error {
	endpoint, err := rpc.NewEndpoint(in, out, in, rpc.WithLogf(func(string, ...any) {}))
	if err != nil {
		return err
	}
	h := &host{lua: newLua(endpoint), started: make(chan struct{})}
	// Notifications are handled one after another, so these only enqueue. Each takes `any`,
	// since one argument of the wrong type would end the host.
	for method, handler := range map[string]any{
		"start":     h.start,
		"configure": func(options any) { h.engine.Configure(decoded[string](options)) },
		"command":   func(in any) { h.engine.Handle(decoded[editor.Input](in)) },
		"reply":     h.lua.reply,
		"emit":      h.lua.emit,
		"complete":  func(in any) ([]string, error) { return h.ready().Complete(decoded[editor.Input](in)), nil },
		"health":    func(any) (map[string][]engine.Finding, error) { return h.ready().Health(), nil },
		// The manifest binds the commands, so :UpdateRemotePlugins has none to find.
		"specs": func(any) ([]any, error) { return []any{}, nil },
	} {
		if err := endpoint.Register(method, handler); err != nil {
			return err
		}
	}
	served := make(chan error, 1)
	go func() { served <- endpoint.Serve() }()
	select {
	case err = <-served:
	case <-ctx.Done():
	}
	h.lua.close()
	proc.StopAll()
	select {
	case <-h.started:
		h.engine.Close()
	default:
	}
	return err
}

type host struct {
	lua     *lua
	engine  *engine.Engine
	started chan struct{}
}

// start is the first notification of every channel.
func (h *host) start(start any) {
	h.engine = engine.New(h.lua, decoded[engine.Start](start))
	close(h.started)
}

// ready is for requests, which may overtake notifications.
func (h *host) ready() *engine.Engine {
	<-h.started
	return h.engine
}
