package prompt

import (
	"encoding/json"
	"fmt"

	"aide/pkg/llm"
)

// Room is how many tokens of a window a request may fill, leaving the rest for the reply.
func Room(window int) int {
	if window == 0 {
		window = 1 << 20 // unknown, so the server judges
	}
	return window - min(window/4, 16_000)
}

// Size estimates a request's tokens.
func Size(request llm.Request) int {
	tools, _ := json.Marshal(request.Tools) // plain data always encodes
	tokens := llm.Tokens(len(request.System) + len(tools))
	for _, message := range request.Messages {
		tokens += message.Tokens()
	}
	return tokens
}

// FitWindow drops a request's oldest exchanges until it fits, and returns how many messages went.
// The newest exchange is never cut: if that alone is too long, it is an error.
func FitWindow(request *llm.Request, model llm.Info) (dropped int, err error) {
	tokens, room := Size(*request), Room(model.Window)
	for i, kept := 0, tokens; tokens > room && i < len(request.Messages); i++ {
		if request.Messages[i].Role == llm.User {
			dropped, tokens = i, kept
		}
		kept -= request.Messages[i].Tokens()
	}
	if tokens > room {
		return 0, &llm.Error{Code: llm.TooLong, Sentence: fmt.Sprintf(
			"this needs about %d tokens, and %s has room for %d; send less, or pick a model with a larger window", tokens, model.Origin(), room)}
	}
	request.Messages = request.Messages[dropped:]
	return dropped, nil
}
