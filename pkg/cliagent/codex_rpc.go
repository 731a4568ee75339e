package cliagent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"sync"
	"sync/atomic"
)

// codexPeer speaks the app-server's JSON-RPC, which has no version member.
type codexPeer struct {
	server  *server
	lastID  atomic.Int64
	waiting sync.Map // a channel for each call's id
}

type codexMessage struct {
	ID             json.RawMessage
	Method         string
	Params, Result json.RawMessage
	Error          *struct{ Message string }
}

func connectCodex(s *server) (peer, func() error) {
	p := &codexPeer{server: s}
	return p, func() error {
		return s.lines(maxLine, func(line []byte) bool {
			p.take(decode[codexMessage](line))
			return false
		})
	}
}

func (p *codexPeer) take(m codexMessage) {
	if m.Method == "" {
		if reply, found := p.waiting.LoadAndDelete(string(m.ID)); found {
			reply.(chan codexMessage) <- m
		}
		return
	}
	params := decode[codexParams](m.Params)
	t, listening := listener[*codexTurn](p.server, params.ThreadID)
	if listening {
		t.heard()
	}
	switch {
	case m.ID == nil && listening:
		t.take(m.Method, params)
	case m.ID != nil:
		go func() {
			if listening {
				if result := t.answer(string(m.ID), m.Method, params); result != nil {
					p.server.answer(t.ctx, object{"id": m.ID, "result": result})
					return
				}
			}
			p.server.send(object{"id": m.ID, "error": object{"code": -32601, "message": "aide does not take " + m.Method + " here"}})
		}()
	}
}

func (p *codexPeer) call(ctx context.Context, method string, params, result any) error {
	id, reply := p.lastID.Add(1), make(chan codexMessage, 1)
	key := strconv.FormatInt(id, 10)
	p.waiting.Store(key, reply)
	defer p.waiting.Delete(key)
	p.server.send(object{"id": id, "method": method, "params": params})
	select {
	case m := <-reply:
		if m.Error != nil {
			return errors.New(cmp.Or(m.Error.Message, method+" failed"))
		} else if result == nil {
			return nil
		}
		return json.Unmarshal(m.Result, result)
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (p *codexPeer) notify(method string, params any) {
	p.server.send(object{"method": method, "params": params})
}
