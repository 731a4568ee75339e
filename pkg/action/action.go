// Package action holds the table of model commands, and the one pipeline that runs them all.
package action

import (
	"embed"
	"strings"

	"aide/pkg/editor"
	"aide/pkg/permit"
)

// Action is a command that calls a model. Its prompt is prompts/OP.md, where it has one.
type Action struct {
	Name, Help string
	// Needs labels the prompt for missing text. Without it the text is optional.
	Needs   string
	Target  Target
	Context Source
	Tools   permit.Effect
	Output  Output
	// Bang says that `!` inserts beside the range, and leaves it as it is.
	Bang bool
	// First is as in editor.Spec.
	First string
}

// Table lists the built-in actions.
var Table = []Action{
	{Name: "", Help: "ask about the code", Needs: "Ask", Target: Scope, Context: Code, Tools: permit.ReadOnly, Output: Answer},
	{Name: "Explain", Help: "explain the code", Target: Scope, Context: Code, Tools: permit.ReadOnly, Output: Answer},

	{Name: "Edit", Help: "change the code as instructed; with !, add beside it", Needs: "Edit", Bang: true, Target: Scope, Context: Code, Output: Edit},
	{Name: "Insert", Help: "write new text at the cursor", Needs: "Insert", Target: Cursor, Context: Code, Output: Edit},

	{Name: "Chat", Help: "open the chat in a split", First: "chat.split", Target: Selection, Context: Place, Tools: permit.All, Output: Chat},
	{Name: "PopChat", Help: "open the chat in a float", First: "chat.popup", Target: Selection, Context: Place, Tools: permit.All, Output: Chat},
}

// Ping is the request behind :AIPing.
var Ping = Action{Name: "Ping", Target: Selection, Output: Bare}

// Op is the action's name in snake_case.
func (a Action) Op() string { return editor.OpName(a.Name) }

// Spec is what Lua needs to bind the action.
func (a Action) Spec() editor.Spec {
	spec := editor.Spec{
		Name: a.Name, Op: a.Op(), Help: a.Help, Bang: a.Bang, Range: true, Args: "[text]",
		Ask: a.Needs, Reads: targets[a.Target].reads, First: a.First,
	}
	if a.Needs != "" {
		spec.Args = "{text}"
	}
	return spec
}

//go:embed prompts
var prompts embed.FS

// promptText returns a prompt by name; empty when there is none.
func promptText(name string) string {
	data, _ := prompts.ReadFile("prompts/" + name + ".md")
	return strings.TrimSpace(string(data))
}
