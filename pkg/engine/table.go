package engine

import (
	"aide/pkg/action"
	"aide/pkg/editor"
)

// commands lists every command that is no row of the pipeline's table.
func commands() []command {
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

		{Spec: spec{Name: "ChatToggle", Help: "show or hide the chat's split", First: "chat.toggle_split"}, run: (*Engine).showChat},
		{Spec: spec{Name: "PopChatToggle", Help: "show or hide the chat's float", First: "chat.toggle_popup"}, run: (*Engine).showChat},
		{Spec: spec{Name: "ChatStop", Help: "stop the chat's reply"}, run: (*Engine).stopThread},
		{Spec: spec{Name: "ChatReset", Help: "start a new chat; the old one stays stored"}, run: (*Engine).resetChat},
		{Spec: spec{Name: "ChatResume", Help: "continue this project's latest chat", First: "chat.reveal"}, run: (*Engine).resumeChat},
		{Spec: spec{Name: "ChatSessions", Help: "list or search this project's chats; with !, every project's", Args: "[words]", Bang: true}, run: (*Engine).listSessions},
		{Spec: spec{Name: "ChatExport", Help: "write the chat as Markdown or JSON; with !, over a file", Args: "[file]", Bang: true}, run: (*Engine).exportChat},
		{Spec: spec{Name: "ChatFork", Help: "branch the chat at the message under the cursor", First: "chat.mark"}, run: (*Engine).forkChat},
		{Spec: spec{Name: "ChatRetry", Help: "ask for a reply again, perhaps of another model", Args: "[model]", First: "chat.mark"}, asks: true, run: (*Engine).retryReply, choices: (*Engine).modelNames},
		{Spec: spec{Name: "ChatRewind", Help: "propose the code as it was at the message under the cursor", First: "chat.mark"}, run: (*Engine).rewindCode},
		{Spec: spec{Name: "Context", Help: "attach files: add, pin, remove, list, clear, or the tree", Args: "[verb] [path]"}, run: (*Engine).manageContext, choices: (*Engine).contextWords},
		{Spec: spec{Name: "Orient", Help: "propose an overview of the project and its structure", Args: "[text]"}, asks: true, run: (*Engine).orient},
		{Spec: spec{Name: "Decision", Help: "add to the project's dated log of decisions", Args: "{text}", Ask: "Decision"}, run: (*Engine).noteDecision},
		{Spec: spec{Name: "Remember", Help: "keep knowledge, as \"category: text\"", Args: "{text}", Ask: "Remember"}, asks: true, run: (*Engine).noteKnowledge},

		{Spec: spec{Name: "Usage", Help: "show tokens and cost", Args: "[YYYY-MM|YYYY|all]"}, run: (*Engine).showUsage},
		{Spec: spec{Name: "Compact", Help: "replace the chat so far by a summary, which may stress what you name", Args: "[text]"}, asks: true, run: (*Engine).compact},
		{Spec: spec{Name: "Summary", Help: "edit the chat's summary"}, run: (*Engine).editSummary},
		{Spec: spec{Name: "Inspect", Help: "show the chat's next request and the last one sent, part by part", Args: "[text]"}, run: (*Engine).inspect},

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
		{Spec: spec{Name: "Log", Help: "open the log", First: "log.open"}},
		{Spec: spec{Name: "Restart", Help: "restart the host", First: "host.restart"}},
	}
}

func words(all ...string) func(*Engine, editor.Input) []string {
	return func(*Engine, editor.Input) []string { return all }
}

// keys are the operations that only aide's own keys and autocommands send.
func keys() map[string]handler {
	return map[string]handler{
		"send": (*Engine).send, "repaint": (*Engine).repaint, "propose": (*Engine).propose,
		"next_answer": stepAnswer(1), "previous_answer": stepAnswer(-1),
		"jump": (*Engine).jump, "to_chat": (*Engine).toChat, "system_written": (*Engine).setSystem,
		"summary_written": (*Engine).setSummary,

		"accept_at": answerAt(true, false), "both_at": answerAt(true, true), "reject_at": answerAt(false, false),
		"refine": (*Engine).refine, "redraw": (*Engine).redraw,
		"approve_always": (*Engine).approveAlways, "approve_save": (*Engine).saveAt,
		"open_at": (*Engine).openAt, "quickfix": (*Engine).fillQuickfix,
		"plan_next": planKey("next"), "plan_apply": planKey("apply"), "plan_run": planKey("run"),
		"plan_done": planKey("done"), "plan_skip": planKey("skip"), "why_open": (*Engine).openSource,

		"sessions_preview": (*Engine).previewSession, "sessions_open": onSession((*Engine).openSession),
		"sessions_rename": onSession((*Engine).renameSession), "sessions_delete": onSession((*Engine).deleteSession),
		"sessions_search": (*Engine).searchSessions, "sessions_all": (*Engine).widenSessions,
		"tree_open": inTree((*Engine).openFolder), "tree_toggle": inTree((*Engine).toggleRow), "tree_pin": inTree((*Engine).pinRow),
		"tree_all": inTree((*Engine).attachAll), "tree_none": inTree((*Engine).attachNone),
	}
}

// deliveries start an action by the kind of its output.
func deliveries() map[action.Output]func(*Engine, action.Action, editor.Input) error {
	return map[action.Output]func(*Engine, action.Action, editor.Input) error{
		action.Answer: (*Engine).answer, action.Chat: (*Engine).chat, action.Edit: (*Engine).edit,
		action.Language: (*Engine).answer, action.Show: (*Engine).show, action.Keys: (*Engine).edit, action.Commit: (*Engine).writeCommit,
		action.Command: (*Engine).command, action.Plan: (*Engine).makePlan, action.Work: (*Engine).implement,
	}
}
