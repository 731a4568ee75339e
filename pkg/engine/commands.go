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

func commands() []command {
	return slices.Concat(agentCommands(), economyCommands(), memoryCommands(), []command{
		{Spec: spec{Name: "ShowToggle", Help: "show or hide the split of :AIShow", First: "chat.toggle_preview"}},
		{Spec: spec{Name: "ShowReset", Help: "start a new conversation in the split of :AIShow"}, run: (*Engine).resetShow},
		{Spec: spec{Name: "Word", Help: "look a word up in the dictionary", Args: "[word]", Range: true, Reads: true}, run: (*Engine).lookUp},
		{Spec: spec{Name: "Language", Help: "choose the pair of languages", Args: "[source:target]"}, run: (*Engine).chooseLanguage, choices: (*Engine).presetNames},
		{Spec: spec{Name: "Persona", Help: "choose the persona", Args: "[name]"}, run: (*Engine).choosePersona, choices: (*Engine).personaNames},
		{Spec: spec{Name: "System", Help: "edit your system prompt for this session; with !, restore it", Args: "[text]", Bang: true}, run: (*Engine).editSystem},
		{Spec: spec{Name: "Rules", Help: "show the rules in force"}, run: (*Engine).showRules},
		{Spec: spec{Name: "Menu", Help: "choose among the actions that fit here", Range: true, Reads: true}, run: (*Engine).showMenu},
		{Spec: spec{Name: "Model", Help: "choose the provider and model", Args: "[name]"}, run: (*Engine).chooseModel, choices: (*Engine).modelNames},
		{Spec: spec{Name: "Ping", Help: "send a tiny request, and show how it went", Args: "[model]"}, asks: true, run: (*Engine).ping, choices: (*Engine).modelNames},
		{Spec: spec{Name: "Config", Help: "show the configuration in force, keys hidden"}, run: (*Engine).showConfig},
		{Spec: spec{Name: "Cancel", Help: "cancel everything that runs"}, run: (*Engine).cancelAll},
		{Spec: spec{Name: "Log", Help: "open the log", First: "host.open_log"}},
		{Spec: spec{Name: "Restart", Help: "restart the host", First: "host.restart"}},
	})
}

// paneKeys are the operations that only the keys of a conversation send.
func paneKeys() map[string]handler {
	return map[string]handler{
		"send": (*Engine).send, "repaint": (*Engine).repaint, "propose": (*Engine).propose,
		"next_answer": stepAnswer(1), "previous_answer": stepAnswer(-1),
		"jump": (*Engine).jump, "to_chat": (*Engine).toChat, "system_written": (*Engine).setSystem,
		"summary_written": (*Engine).setSummary,
	}
}

// deliveries start an action by the kind of its output.
func deliveries() map[action.Output]func(*Engine, action.Action, editor.Input) error {
	return map[action.Output]func(*Engine, action.Action, editor.Input) error{
		action.Answer: (*Engine).answer, action.Chat: (*Engine).chat, action.Edit: (*Engine).edit,
		action.Language: (*Engine).answer, action.Show: (*Engine).show, action.Keys: (*Engine).edit, action.Commit: (*Engine).commit,
		action.Command: (*Engine).command, action.Plan: (*Engine).makePlan, action.Work: (*Engine).implement,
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

// keys are the operations that only aide's own keys and autocommands send.
func keys() map[string]handler {
	all := paneKeys()
	maps.Copy(all, reviewKeys())
	maps.Copy(all, memoryKeys())
	return all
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
