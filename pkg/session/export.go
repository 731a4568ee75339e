package session

import (
	"encoding/json"
	"strings"

	"aide/pkg/llm"
	"aide/pkg/text"
)

// JSON is the whole conversation, with all that was sent.
func (c *Conversation) JSON() []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	whole := map[string]any{"title": c.title, "root": c.Root, "system": c.state.System, "messages": c.entries}
	data, _ := json.MarshalIndent(whole, "", "  ") // plain data always encodes
	return append(data, '\n')
}

// Markdown is the conversation as the chat shows it.
func (c *Conversation) Markdown() []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	blocks := []string{"# " + c.title}
	for _, entry := range c.entries {
		switch entry.Role {
		case llm.User:
			blocks = append(blocks, "## You")
			for _, note := range entry.Notes {
				blocks = append(blocks, "+ "+note)
			}
			blocks = append(blocks, entry.Typed)
		case llm.ToolRole:
			for i, part := range entry.Parts {
				blocks = append(blocks, "> "+entry.Notes[i], text.Fenced(strings.TrimRight(part.Text, "\n"), ""))
			}
		default:
			blocks = append(blocks, "## "+entry.Origin)
			if reply := strings.TrimSpace(entry.Text()); reply != "" {
				blocks = append(blocks, reply)
			}
			if entry.Broken != "" {
				blocks = append(blocks, "[partial: "+entry.Broken+"]")
			}
		}
	}
	return []byte(strings.Join(blocks, "\n\n") + "\n")
}
