package prompt

import (
	"encoding/json"
	"fmt"
	"slices"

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

// TooLong is the error for a request that nothing can make fit.
func TooLong(tokens int, model llm.Info) error {
	return &llm.Error{Code: llm.TooLong, Sentence: fmt.Sprintf(
		"this needs about %d tokens, and %s has room for %d; send less, or pick a model with a larger window", tokens, model.Origin(), Room(model.Window))}
}

// DropOldest drops a request's oldest turns until it fits, or only the newest is left, and returns how many messages went.
func DropOldest(request *llm.Request, room int) (dropped int) {
	tokens := Size(*request)
	for i, kept := 0, tokens; tokens > room && i < len(request.Messages); i++ {
		if request.Messages[i].Role == llm.User {
			dropped, tokens = i, kept
		}
		kept -= request.Messages[i].Tokens()
	}
	request.Messages = request.Messages[dropped:]
	return dropped
}

// FitWindow is DropOldest for a model's window. If the newest turn alone is too long, it is an error.
func FitWindow(request *llm.Request, model llm.Info) (dropped int, err error) {
	dropped = DropOldest(request, Room(model.Window))
	if tokens := Size(*request); tokens > Room(model.Window) {
		return 0, TooLong(tokens, model)
	}
	return dropped, nil
}

// CutResults takes that many tokens out of the tool results that end some messages, and tells the model so.
func CutResults(messages []llm.Message, excess int) []llm.Message {
	const leastKept = 200
	const note = "\n[Cut to fit the context window; ask for less at once.]"
	last := len(messages) - 1
	if excess <= 0 || last < 0 || messages[last].Role != llm.ToolRole {
		return messages
	}
	results := slices.Clone(messages[last].Parts)
	total := messages[last].Tokens()
	kept := max(total-excess-len(results)*llm.Tokens(2*len(note)), min(total, leastKept))
	for i, result := range results {
		if cut := shorten(result.Text, len(result.Text)*kept/total, Head) + note; len(cut) < len(result.Text) {
			results[i].Text = cut
		}
	}
	return append(slices.Clone(messages[:last]), llm.Message{Role: llm.ToolRole, Parts: results})
}
