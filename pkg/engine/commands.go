package engine

import (
	"fmt"
	"slices"

	"aide/pkg/action"
	"aide/pkg/editor"
)

type handler = func(*Engine, editor.Input) error

// command is a command that calls no model through the pipeline.
type command struct {
	editor.Spec
	run handler // nil when Lua does it all
	// choices completes the argument. It runs off the loop.
	choices func(e *Engine, in editor.Input) []string
}

type spec = editor.Spec

func commands() []command {
	return append(agentCommands(), []command{
		{Spec: spec{Name: "Model", Help: "choose the provider and model", Args: "[name]"}, run: (*Engine).chooseModel, choices: (*Engine).modelNames},
		{Spec: spec{Name: "Ping", Help: "send a tiny request, and show how it went", Args: "[$alias]"}, run: (*Engine).ping},
		{Spec: spec{Name: "Usage", Help: "show tokens and cost", Args: "[YYYY-MM|YYYY|all]"}, run: (*Engine).showUsage},
		{Spec: spec{Name: "Config", Help: "show the configuration in force, keys hidden"}, run: (*Engine).showConfig},
		{Spec: spec{Name: "Cancel", Help: "cancel everything that runs"}, run: (*Engine).cancelAll},
		{Spec: spec{Name: "Log", Help: "open the log", First: "host.open_log"}},
		{Spec: spec{Name: "Restart", Help: "restart the host", First: "host.restart"}},
	}...)
}

// paneKeys are the operations that only the keys of a conversation send.
func paneKeys() map[string]handler {
	return map[string]handler{
		"send": (*Engine).send, "repaint": (*Engine).repaint, "propose": (*Engine).propose,
		"next_answer": stepAnswer(1), "previous_answer": stepAnswer(-1),
	}
}

// deliveries start an action by the kind of its output.
func deliveries() map[action.Output]func(*Engine, action.Action, editor.Input) error {
	return map[action.Output]func(*Engine, action.Action, editor.Input) error{
		action.Answer: (*Engine).answer, action.Chat: (*Engine).chat, action.Edit: (*Engine).edit,
	}
}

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

func (e *Engine) action(op string) (action.Action, bool) {
	if i := slices.IndexFunc(action.Table, func(a action.Action) bool { return a.Op() == op }); i >= 0 {
		return action.Table[i], true
	}
	return action.Action{}, false
}

func commandOf(op string) command {
	for _, c := range commands() {
		if editor.OpName(c.Name) == op {
			return c
		}
	}
	if run := reviewKeys()[op]; run != nil {
		return command{run: run}
	}
	return command{run: paneKeys()[op]}
}

func (e *Engine) dispatch(in editor.Input) error {
	if a, found := e.action(in.Op); found {
		defer e.adoptLater(rootOf(in))
		return deliveries()[a.Output](e, a, in)
	}
	if run := commandOf(in.Op).run; run != nil {
		return run(e, in)
	}
	return fmt.Errorf("this host has no operation %q; run :AIRestart", in.Op)
}

// Complete lists the words that could follow in a command's argument. It never needs the editor, which waits for it.
func (e *Engine) Complete(in editor.Input) []string {
	if choices := commandOf(in.Op).choices; choices != nil {
		return choices(e, in)
	}
	return nil
}
