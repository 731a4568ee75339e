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
	}
}

// memoryKeys are the operations that only the keys of their lists send.
func memoryKeys() map[string]handler {
	return map[string]handler{
		"sessions_preview": (*Engine).previewSession, "sessions_open": onSession((*Engine).openSession),
		"sessions_rename": onSession((*Engine).renameSession), "sessions_delete": onSession((*Engine).deleteSession),
		"sessions_search": (*Engine).searchSessions, "sessions_all": (*Engine).widenSessions,
	}
}
