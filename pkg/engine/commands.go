package engine

import (
	"fmt"
	"maps"
	"slices"

	"aide/pkg/action"
	"aide/pkg/editor"
)

type handler = func(*Engine, editor.Input) error

// command is a command that is no row of the pipeline's table.
type command struct {
	editor.Spec
	run handler // nil when Lua does it all
	// asks says that it can lead to a request, so that it is a key of `op_defaults`.
	asks bool
	// choices completes the argument. It runs off the loop.
	choices func(e *Engine, in editor.Input) []string
}

type spec = editor.Spec

// Specs lists every built-in command.
func Specs() []editor.Spec {
	var specs []editor.Spec
	for _, a := range action.Table {
		specs = append(specs, a.Spec())
	}
	for _, c := range commands() {
		c.Op, c.Local, c.Complete = editor.OpName(c.Name), c.run == nil, c.choices != nil
		specs = append(specs, c.Spec)
	}
	return specs
}

// Asking lists the operations beside the pipeline's table that can call a model.
func Asking() (ops []string) {
	for _, c := range commands() {
		if c.asks {
			ops = append(ops, editor.OpName(c.Name))
		}
	}
	return ops
}

// Reserved lists the operations whose names a user's command cannot take.
func Reserved() []string {
	return append(slices.Sorted(maps.Keys(keys())), "hints")
}

func (e *Engine) action(op string) (action.Action, bool) { return e.pipeline.Load().Named(op) }

func commandOf(op string) command {
	for _, c := range commands() {
		if editor.OpName(c.Name) == op {
			return c
		}
	}
	return command{run: keys()[op]}
}

func (e *Engine) dispatch(in editor.Input) error {
	if in.Cwd != "" { // the user gave it, and no autocommand
		e.dismissResult()
	}
	if a, found := e.action(in.Op); found {
		defer e.adoptLater(rootOf(in))
		if a.Reports && e.chatThread(in).job != nil {
			e.inform("the chat is busy, so this joins its turn; see :AIChat")
		}
		return deliveries()[a.Output](e, a, in)
	}
	if run := commandOf(in.Op).run; run != nil {
		return run(e, in)
	}
	return fmt.Errorf("this host has no operation %q; run :AIRestart", in.Op)
}

// Complete lists the words that could follow in a command's argument, or the lines of the hint card.
// It never needs the editor, which waits for it.
func (e *Engine) Complete(in editor.Input) []string {
	if choices := commandOf(in.Op).choices; choices != nil {
		return choices(e, in)
	}
	pipeline := e.pipeline.Load()
	if in.Op == "hints" {
		return pipeline.Hints(rootOf(in))
	}
	a, _ := e.action(in.Op)
	return pipeline.Complete(e.ctx, a, rootOf(in), in.Text)
}
