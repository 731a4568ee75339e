package session

import (
	"slices"

	"aide/pkg/llm"
	"aide/pkg/text"
)

// History is the conversation as it is sent: a view of the entries that every provider accepts.
func (c *Conversation) History() []llm.Message { return Repair(c.Entries()) }

// Repair keeps only the text of broken replies, and gives each call exactly one result.
// A stop or a crash can leave a call without one at any instant.
func Repair(entries []Entry) []llm.Message {
	messages := make([]llm.Message, 0, len(entries))
	for i, entry := range entries {
		calls := entry.Calls()
		switch {
		case entry.Role == llm.ToolRole:
		case entry.Role == llm.User:
			messages = append(messages, entry.asked(entries[i+1:]))
		case entry.Broken == "" && len(calls) > 0:
			messages = append(messages, entry.Message, results(calls, entries[i+1:]))
		case text.Blank(entry.Text()):
		case entry.Broken != "":
			messages = append(messages, llm.Say(llm.Assistant, entry.Text()))
		default:
			messages = append(messages, entry.Message)
		}
	}
	return messages
}

// results gathers the answers to some calls from the tool messages that follow them.
func results(calls []*llm.Call, following []Entry) llm.Message {
	var given []llm.Part
	for _, entry := range following {
		if entry.Role != llm.ToolRole {
			break
		}
		given = append(given, entry.Parts...)
	}
	message := llm.Message{Role: llm.ToolRole}
	for _, call := range calls {
		part := llm.Result(call, "cancelled", true)
		if i := slices.IndexFunc(given, func(p llm.Part) bool { return p.Call.ID == call.ID }); i >= 0 {
			part = given[i]
		}
		message.Parts = append(message.Parts, part)
	}
	return message
}

// Guarded lists the files in the conversation that needed consent.
func (c *Conversation) Guarded() []string {
	var files []string
	for _, entry := range c.Entries() {
		files = append(files, entry.Guarded...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}
