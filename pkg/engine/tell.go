package engine

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
)

// Status is what require("aide").status() gives, and what a new host needs after a crash.
type Status struct {
	Provider string   `msgpack:"provider,omitempty"`
	Model    string   `msgpack:"model,omitempty"`
	Running  int      `msgpack:"running"`
	Pending  int      `msgpack:"pending"`
	Cost     float64  `msgpack:"cost"`
	Taken    int      `msgpack:"taken"`
	LastID   int      `msgpack:"last_id"`
	Chat     string   `msgpack:"chat,omitempty"` // the id of its last message
	Roots    []string `msgpack:"roots,omitempty"`
}

func (e *Engine) tellStatus() {
	status := Status{Running: len(e.jobs), Pending: len(e.waiting), Cost: e.cost, Taken: e.taken, LastID: e.lastID, Roots: e.roots}
	status.Provider, status.Model = e.models().Chosen()
	if chat := e.threads[chatPane]; chat != nil && chat.conversation != nil {
		status.Chat = chat.conversation.Head()
	}
	if told := fmt.Sprint(status); told != e.told {
		e.told = told
		e.lua.Send("state.update", status)
	}
}

// event fires a User autocommand, once status() agrees with it.
func (e *Engine) event(name string, data map[string]any) {
	e.tellStatus()
	e.lua.Send("state.event", map[string]any{"name": name, "data": data})
}

func (e *Engine) notify(level slog.Level, message string) {
	e.log.Log(e.ctx, level, message)
	e.lua.Send("notify.show", map[string]string{"level": level.String(), "text": e.models().Redact(message)})
}

func (e *Engine) inform(message string) { e.notify(slog.LevelInfo, message) }
func (e *Engine) warn(message string)   { e.notify(slog.LevelWarn, message) }

// fail reports an error, if there is one and it is no cancel.
func (e *Engine) fail(err error) {
	if err != nil && !errors.Is(err, context.Canceled) {
		e.notify(slog.LevelError, err.Error())
	}
}
