// Package action holds the table of model commands, and the one pipeline that runs them all.
package action

import (
	"aide/pkg/editor"
	"aide/pkg/permit"
	"aide/pkg/text"
)

// Action is a command that calls a model.
type Action struct {
	Name, Help string
	// Prompt is that of a user's row. A built-in one has prompts/OP.md, and perhaps OP_asked.md for when text is given.
	Prompt string
	// Needs labels the prompt for missing text. Without it the text is optional.
	Needs   string
	Target  Target
	Context Source
	Tools   permit.Effect
	Output  Output
	// Field names the reply under constrained decoding, where the output's name for it would mislead a small model.
	Field string
	// Bang says that the command takes `!`, with which an edit goes in beside the range.
	Bang bool
	// Locations says that the answer's references fill the location list.
	Locations bool
	// Reports says that its progress and its reply come as notifications.
	Reports bool
	// First is as in editor.Spec.
	First string
}

// Table lists the built-in actions.
var Table = []Action{
	{Name: "", Help: "ask about the code", Needs: "Ask", Target: Scope, Context: Code, Tools: permit.ReadOnly, Output: Answer},
	{Name: "Explain", Help: "explain the code", Target: Scope, Context: Code, Tools: permit.ReadOnly, Output: Answer},
	{Name: "FindBug", Help: "find concrete bugs in the code", Target: Scope, Context: Code | Diagnostics, Tools: permit.ReadOnly, Output: Answer},
	{Name: "Review", Help: "review the code", Target: Scope, Context: Code | Diagnostics, Tools: permit.ReadOnly, Output: Answer},
	{Name: "Test", Help: "suggest tests for the code", Target: Scope, Context: Code, Tools: permit.ReadOnly, Output: Answer},
	{Name: "Buffer", Help: "ask about the whole buffer", Needs: "Ask about the buffer", Target: Buffer, Tools: permit.ReadOnly, Output: Answer},
	{Name: "SummarizeFile", Help: "summarize the file", Target: Buffer, Output: Answer},
	{Name: "SearchProject", Help: "answer from the project's code, with sources", Needs: "Search", Target: Selection, Context: Search, Tools: permit.ReadOnly, Output: Answer},
	{Name: "Show", Help: "ask, and add the answer to a split", Needs: "Show", First: "chat.preview", Target: Scope, Context: Code, Tools: permit.ReadOnly, Output: Show},

	{Name: "Edit", Help: "change the code as instructed; with !, add beside it", Needs: "Edit", Bang: true, Target: Scope, Context: Code, Output: Edit},
	{Name: "EditAll", Help: "edit at every quickfix entry; with !, the location list's", Needs: "Edit all", Bang: true, Target: EachQuickfix, Context: Code | Diagnostics, Output: Edit},
	{Name: "Insert", Help: "write new text at the cursor", Needs: "Insert", Target: Cursor, Context: Code, Output: Edit},
	{Name: "Rewrite", Help: "rewrite the text more clearly and idiomatically", Target: Scope, Context: Code, Output: Edit},
	{Name: "Refactor", Help: "improve the code's structure", Target: Scope, Context: Code, Output: Edit},
	{Name: "Comment", Help: "add useful comments", Target: Scope, Context: Code, Output: Edit},
	{Name: "Document", Help: "add documentation comments", Target: Scope, Context: Code, Output: Edit},
	{Name: "FixBug", Help: "fix a bug in the code", Target: Scope, Context: Code | Diagnostics, Output: Edit},
	{Name: "Normal", Help: "let the model make one Normal-mode edit", Needs: "Normal", Target: Scope, Context: Around, Output: Keys},

	{Name: "FixDiagnostic", Help: "fix the diagnostic nearest the cursor", Target: Diagnostic, Context: Code | Diagnostics, Output: Edit},
	{Name: "FixAllDiagnostics", Help: "fix the buffer's diagnostics", Target: EachDiagnostic, Context: Code | Diagnostics, Output: Edit},
	{Name: "FixQuickfix", Help: "fix the quickfix list's entries, as one change", Target: EachQuickfix, Context: Code | Diagnostics, Output: Edit},

	{Name: "ReviewDiff", Help: "review uncommitted changes, or those since a branch, or A..B", Target: Changes, Tools: permit.ReadOnly, Output: Answer, Locations: true},
	{Name: "Commit", Help: "write a message, and commit what is staged; with !, everything", Bang: true, Target: Nothing, Output: Commit},

	{Name: "Cmd", Help: "turn a task into a shell command, for :AIRun", Needs: "Command for", Target: Selection, Context: Place, Output: Command},
	{Name: "Agent", Help: "make a plan, for :AIPlan", Needs: "Plan", Target: Scope, Context: Code | Diagnostics | Search, Tools: permit.ReadOnly, Output: Plan},
	{Name: "Implement", Help: "implement a feature, as one change", Needs: "Implement", Target: Scope, Context: Code | Diagnostics | Search, Tools: permit.Read | permit.Edit, Output: Work},
	{Name: "Quick", Help: "give the chat a short task, and hear back by notification", Needs: "Quick", Reports: true, Target: Selection, Context: Place, Tools: permit.All, Output: Chat},

	{Name: "Translate", Help: "translate the text", Target: Paragraph, Context: Nearby, Output: Language, Field: "translation"},
	{Name: "Gloss", Help: "explain the text's grammar and words", Target: Paragraph, Context: Nearby, Output: Language, Field: "grammar_notes"},

	{Name: "Chat", Help: "open the chat in a split", First: "chat.split", Target: Selection, Context: Place, Tools: permit.All, Output: Chat},
	{Name: "PopChat", Help: "open the chat in a float", First: "chat.popup", Target: Selection, Context: Place, Tools: permit.All, Output: Chat},
}

// Ping is the request behind :AIPing.
var Ping = Action{Name: "Ping", Target: Selection, Output: Bare}

// Op is the action's name in snake_case.
func (a Action) Op() string { return editor.OpName(a.Name) }

// Many reports whether the action can take several requests.
func (a Action) Many() bool { return targets()[a.Target].each != nil }

// follows is as in editor.Spec.
func (a Action) follows() string {
	if a.Output == Chat {
		return "chat"
	}
	return ""
}

// Spec is what Lua needs to bind the action.
func (a Action) Spec() editor.Spec {
	spec := editor.Spec{
		Name: a.Name, Op: a.Op(), Help: a.Help, Bang: a.Bang, Range: true, Args: "[text]",
		Ask: a.Needs, Reads: targets()[a.Target].reads, First: a.First, Complete: true, Calls: true, Follows: a.follows(),
		Gathers: a.Output == Edit && a.Target == Scope,
	}
	if a.Needs != "" {
		spec.Args = "{text}"
	}
	return spec
}

// Fits reports whether the action has something to work on where a command was given.
func (a Action) Fits(in editor.Input) bool {
	hasText, changes := in.Buffer.Text != "", a.Output == Edit || a.Output == Keys
	switch {
	case a.Target == EachQuickfix && (a.Needs != "" || in.Quickfix == 0):
		return false
	case a.Target == EachQuickfix || a.Target == Changes || a.Target == Nothing:
		return in.Range == nil
	case a.First == "chat.popup" || a.Reports || a.Output == Command || a.Output == Plan: // the menu has the chat once, and must fit a small screen
		return false
	case a.Output == Language && in.Range == nil:
		return hasText && text.Prose(in.Buffer.Filetype)
	case changes && !in.Buffer.Editable:
		return false
	case a.Target == Diagnostic || a.Target == EachDiagnostic:
		return len(within(in.Diagnostics, in.Range)) > 0
	case a.Target == Cursor:
		return in.Range == nil
	case a.Target == Buffer:
		return in.Range == nil && hasText
	}
	return hasText || a.Needs != "" || a.Target == Selection
}
