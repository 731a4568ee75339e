package action

import "aide/pkg/permit"

// chatActions are the rows that run in the chat.
var chatActions = []Action{
	{Name: "Chat", Help: "open the chat in a split", First: "chat.split", Target: Selection, Context: Place, Tools: permit.All, Output: Chat},
	{Name: "PopChat", Help: "open the chat in a float", First: "chat.popup", Target: Selection, Context: Place, Tools: permit.All, Output: Chat},
}
