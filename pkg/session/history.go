package session

import (
	"slices"

	"aide/pkg/llm"
	"aide/pkg/text"
)

// History is the conversation as it is sent: the summary, and the entries after it with old results collapsed,
// in a form that every provider accepts.
func (c *Conversation) History() []llm.Message {
	c.mu.Lock()
	defer c.mu.Unlock()
	summary, cut := c.summarized()
	var view []Entry
	if !text.Blank(summary.Text) {
		intro := "Notes that stand for the earlier part of this conversation:"
		if summary.Through == "" {
			intro = "Notes from earlier work in this project. Take up a task only when asked:"
		}
		view = append(view, Entry{Message: llm.Say(llm.User, intro+"\n<summary>\n"+text.Fenced(summary.Text, "")+"\n</summary>")})
	}
	// No summary stands for the message that a turn is still answering, or for the range that a command was given.
	asked := cut
	for 0 < asked && asked < len(c.entries) && c.entries[asked].Role != llm.User {
		asked--
	}
	gone := after(c.entries, c.state.Collapsed)
	for i, entry := range c.entries {
		if i < gone && i >= cut && entry.Role == llm.ToolRole {
			entry = collapsed(entry)
		}
		if i >= cut || i == asked || i == 0 && c.Kind != "chat" {
			view = append(view, entry)
		}
	}
	return Repair(view)
}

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
	summary, _ := c.Summarized()
	files := slices.Clone(summary.Guarded)
	for _, entry := range c.Entries() {
		files = append(files, entry.Guarded...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// asked is a user's message as it is sent. Its fleeting context goes once it has been answered and another follows.
func (e Entry) asked(following []Entry) llm.Message {
	if e.Fleeting == "" {
		return e.Message
	}
	answer := slices.IndexFunc(following, func(other Entry) bool { return other.Role == llm.Assistant && len(other.Calls()) == 0 })
	if answer < 0 || !slices.ContainsFunc(following[answer:], func(other Entry) bool { return other.Role == llm.User }) {
		e.Parts = slices.Clone(e.Parts)
		e.Parts[0].Text = e.Fleeting + "\n\n" + e.Parts[0].Text
	}
	return e.Message
}
