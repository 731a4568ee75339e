package host

import (
	"bytes"
	"context"
	"errors"
	"sync"

	"github.com/neovim/go-client/msgpack"
	"github.com/neovim/go-client/msgpack/rpc"

	"aide/pkg/queue"
)

// receive is the only Lua source that Go ever sends.
const receive = `require("aide.rpc").receive(...)`

// lua implements editor.Lua with notifications both ways, so that neither side ever blocks the other.
type lua struct {
	endpoint *rpc.Endpoint
	sender   *queue.Serial
	closed   chan struct{}

	mu     sync.Mutex
	lastID int
	calls  map[int]*call
}

type call struct {
	emit func(any)
	done chan outcome
}

type outcome struct {
	failure string
	result  any
}

func newLua(endpoint *rpc.Endpoint) *lua {
	return &lua{endpoint: endpoint, sender: queue.NewSerial(), closed: make(chan struct{}), calls: map[int]*call{}}
}

func (l *lua) close() { close(l.closed) }

func (l *lua) notify(args ...any) {
	l.sender.Post(func() { _ = l.endpoint.Notify("nvim_exec_lua", receive, args) }) // a failure ends Serve
}

func (l *lua) Send(function string, data any) { l.notify(function, data) }

func (l *lua) Call(ctx context.Context, function string, data, result any) error {
	return l.await(ctx, function, data, false, nil, result)
}

func (l *lua) Stream(ctx context.Context, function string, data any, emit func(any), result any) error {
	return l.await(ctx, function, data, true, emit, result)
}

func (l *lua) await(ctx context.Context, function string, data any, async bool, emit func(any), result any) error {
	c := &call{emit, make(chan outcome, 1)}
	l.mu.Lock()
	l.lastID++
	id := l.lastID
	l.calls[id] = c
	l.mu.Unlock()
	defer l.take(id)
	l.notify(function, data, id, async)
	select {
	case done := <-c.done:
		if done.failure != "" {
			return errors.New(done.failure)
		}
		if result != nil {
			decode(done.result, result)
		}
		return nil
	case <-ctx.Done():
		l.Send("rpc.cancel", id)
		return ctx.Err()
	case <-l.closed:
		return context.Canceled
	}
}

func (l *lua) take(id int) *call {
	l.mu.Lock()
	defer l.mu.Unlock()
	c := l.calls[id]
	delete(l.calls, id)
	return c
}

func (l *lua) reply(id, failure, result any) {
	if c := l.take(decoded[int](id)); c != nil {
		c.done <- outcome{decoded[string](failure), result}
	}
}

// emit holds the lock, so that none follows the end of its call.
func (l *lua) emit(id, value any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if c := l.calls[decoded[int](id)]; c != nil && c.emit != nil {
		c.emit(value)
	}
}

// decode leaves out what does not fit, such as Lua's empty table where a record is due.
func decode(value, into any) {
	var data bytes.Buffer
	if value != nil && msgpack.NewEncoder(&data).Encode(value) == nil {
		_ = msgpack.NewDecoder(&data).Decode(into)
	}
}

func decoded[T any](value any) (result T) {
	decode(value, &result)
	return result
}
