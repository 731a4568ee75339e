package engine

import "aide/pkg/editor"

// agentCommands are the commands of review and of the agent.
func agentCommands() []command {
	return []command{
		{Spec: spec{Name: "Apply", Help: "accept a change, commit or plan; with !, every change", Bang: true}, run: (*Engine).apply},
		{Spec: spec{Name: "Reject", Help: "refuse what waits"}, run: (*Engine).refuse},
		{Spec: spec{Name: "Run", Help: "approve a command or a request for consent", Args: "[always|save]"}, run: (*Engine).runCommand, choices: words("always", "save")},
		{Spec: spec{Name: "Changes", Help: "list all that waits, by file and hunk"}, run: (*Engine).listChanges},
		{Spec: spec{Name: "Undo", Help: "take back the last accepted change; with !, review that by hunk", Bang: true}, run: (*Engine).undo},
		{Spec: spec{Name: "Why", Help: "show the request that wrote this line", Range: true, Reads: true}, run: (*Engine).why},
		{Spec: spec{Name: "EditRetry", Help: "retry the places that a bulk edit left undone"}, asks: true, run: (*Engine).retryPlaces},
		{Spec: spec{Name: "Plan", Help: "step through the plan of :AIAgent", Args: "[verb]"}, asks: true, run: (*Engine).stepPlan, choices: words(planVerbs...)},
		{Spec: spec{Name: "Mode", Help: "switch edits between off, review and auto", Args: "[mode]"}, run: (*Engine).setMode, choices: words(editModes...)},
		{Spec: spec{Name: "Tools", Help: "list the tools that a model can call"}, run: (*Engine).listTools},
		{Spec: spec{Name: "Tool", Help: "run one tool", Args: "{name} [json]", Ask: "Tool"}, run: (*Engine).runTool, choices: (*Engine).toolNames},
	}
}

func words(all ...string) func(*Engine, editor.Input) []string {
	return func(*Engine, editor.Input) []string { return all }
}

// reviewKeys are the operations that only the keys and autocommands of review send.
func reviewKeys() map[string]handler {
	return map[string]handler{
		"accept_at": answerAt(true, false), "both_at": answerAt(true, true), "reject_at": answerAt(false, false),
		"refine": (*Engine).refine, "redraw": (*Engine).redraw,
		"approve_always": (*Engine).approveAlways, "approve_save": (*Engine).saveAt,
		"open_at": (*Engine).openAt, "quickfix": (*Engine).fillQuickfix,
		"plan_next": planKey("next"), "plan_apply": planKey("apply"), "plan_run": planKey("run"),
		"plan_done": planKey("done"), "plan_skip": planKey("skip"), "why_open": (*Engine).openSource,
	}
}
