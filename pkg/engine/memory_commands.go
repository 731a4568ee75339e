package engine

// memoryCommands are the commands of chats, and of what is kept between them.
func memoryCommands() []command {
	return []command{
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
	}
}

// memoryKeys are the operations that only the keys of their lists send.
func memoryKeys() map[string]handler {
	return map[string]handler{
		"sessions_preview": (*Engine).previewSession, "sessions_open": onSession((*Engine).openSession),
		"sessions_rename": onSession((*Engine).renameSession), "sessions_delete": onSession((*Engine).deleteSession),
		"sessions_search": (*Engine).searchSessions, "sessions_all": (*Engine).widenSessions,
		"tree_open": inTree((*Engine).openFolder), "tree_toggle": inTree((*Engine).toggleRow), "tree_pin": inTree((*Engine).pinRow),
		"tree_all": inTree((*Engine).attachAll), "tree_none": inTree((*Engine).attachNone),
	}
}
