package cliagent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"

	"github.com/coder/acp-go-sdk"
)

const (
	// acpMaxLine is the library's own limit, less the line's end.
	acpMaxLine = 10 << 20
	// acpBacklog stays under the library's queue of notifications, whose overflow ends the connection.
	acpBacklog = 256
)

// acpPeer is the client's end of an ACP connection.
type acpPeer struct {
	server  *server
	link    *acp.Connection
	backlog chan struct{}
}

func connectACP(s *server) (peer, func() error) {
	p := &acpPeer{server: s, backlog: make(chan struct{}, acpBacklog)}
	reader, writer := io.Pipe()
	p.link = acp.NewConnection(p.handle, s.child, reader)
	p.link.SetLogger(slog.New(slog.DiscardHandler))
	go func() {
		<-p.link.Done()
		_ = reader.Close()
		s.Stop()
	}()
	return p, func() error {
		context.AfterFunc(s.broken, func() { _ = writer.Close() }) // by then the cause is known to whoever waits
		return s.lines(acpMaxLine, func(line []byte) bool {
			if decode[struct{ Method string }](line).Method == acp.ClientMethodSessionUpdate {
				select {
				case p.backlog <- struct{}{}:
				case <-p.link.Done():
				}
			}
			_, _ = fmt.Fprintf(writer, "%s\n", line) // once it is closed, so is the process
			return false
		})
	}
}

func (p *acpPeer) handle(ctx context.Context, method string, params json.RawMessage) (any, *acp.RequestError) {
	t, listening := listener[*acpTurn](p.server, decode[struct{ SessionID string }](params).SessionID)
	if listening {
		t.heard()
	}
	switch method {
	case acp.ClientMethodSessionUpdate:
		if <-p.backlog; listening {
			t.take(decode[struct{ Update json.RawMessage }](params).Update)
		}
		return nil, nil
	case acp.ClientMethodSessionRequestPermission:
		outcome := acp.RequestPermissionOutcome{Cancelled: &acp.RequestPermissionOutcomeCancelled{}}
		if listening {
			if option := t.answer(ctx, decode[acp.RequestPermissionRequest](params)); option != "" {
				outcome = acp.RequestPermissionOutcome{Selected: &acp.RequestPermissionOutcomeSelected{OptionId: option}}
			}
		}
		return acp.RequestPermissionResponse{Outcome: outcome}, nil
	}
	return nil, acp.NewMethodNotFound(method)
}

func (p *acpPeer) call(ctx context.Context, method string, params, result any) error {
	raw, err := acp.SendRequest[json.RawMessage](p.link, ctx, method, params)
	if failure, ok := errors.AsType[*acp.RequestError](err); ok {
		detail := decode[struct{ Details, Message string }](failure.Data)
		if failure.Code == acp.NewAuthRequired(nil).Code {
			return fmt.Errorf("authentication required: %s", failure.Message)
		}
		return errors.New(cmp.Or(detail.Details, detail.Message, failure.Message))
	} else if err != nil || result == nil {
		return err
	}
	return json.Unmarshal(raw, result)
}

func (p *acpPeer) notify(method string, params any) {
	_ = p.link.SendNotification(context.Background(), method, params) // the turn learns of a dead process by itself
}
