package session

import (
	"slices"

	"aide/pkg/llm"
)

// smallResult is the size in bytes under which shortening a result gains nothing.
const smallResult = 300

// collapsed gives a tool's entry with each large result as the one line that the user saw of it.
func collapsed(entry Entry) Entry {
	entry.Parts = slices.Clone(entry.Parts)
	for i, part := range entry.Parts {
		if len(part.Text) > smallResult && i < len(entry.Notes) {
			entry.Parts[i].Text = "[" + entry.Notes[i] + ": this old result is no longer shown]"
		}
	}
	return entry
}

// Collapse shortens all but the newest tool results, up to that many tokens of them, and reports whether any went.
// Those that the model has not answered yet always stay.
func (c *Conversation) Collapse(keep int) (changed bool) {
	c.Update(func(state *State) {
		_, summarized := c.summarized()
		answered := false
		for _, entry := range slices.Backward(c.entries[max(summarized, after(c.entries, state.Collapsed)):]) {
			answered = answered || entry.Role == llm.Assistant
			if entry.Role != llm.ToolRole {
				continue
			}
			if keep -= entry.Message.Tokens(); keep < 0 && answered {
				state.Collapsed, changed = entry.ID, true
				return
			}
		}
	})
	return changed
}

// IsCollapsed reports whether a message has no result left that could be shortened.
func IsCollapsed(message llm.Message) bool {
	return !slices.ContainsFunc(message.Parts, func(part llm.Part) bool { return len(part.Text) > smallResult })
}
