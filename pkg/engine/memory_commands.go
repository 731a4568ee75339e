package engine

// memoryCommands are the commands of chats, and of what is kept between them.
func memoryCommands() []command {
	return []command{
		{Spec: spec{Name: "ChatToggle", Help: "show or hide the chat's split", First: "chat.toggle_split"}, run: (*Engine).showChat},
		{Spec: spec{Name: "PopChatToggle", Help: "show or hide the chat's float", First: "chat.toggle_popup"}, run: (*Engine).showChat},
		{Spec: spec{Name: "ChatStop", Help: "stop the chat's reply"}, run: (*Engine).stopThread},
		{Spec: spec{Name: "ChatReset", Help: "start a new chat; the old one stays stored"}, run: (*Engine).resetChat},
		{Spec: spec{Name: "ChatResume", Help: "continue this project's latest chat", First: "chat.reveal"}, run: (*Engine).resumeChat},
	}
}

// memoryKeys are the operations that only the keys of their lists send.
func memoryKeys() map[string]handler { return nil }
