package session

import (
	"slices"
	"strings"

	"aide/pkg/llm"
	"aide/pkg/text"
)

// Summary stands for the start of a conversation in what is sent. The entries themselves stay.
type Summary struct {
	Text string `json:"text"`
	// Through is the id of the last entry that it stands for; empty when it came from an earlier chat.
	Through string `json:"through,omitempty"`
	// Guarded lists the files that needed consent and may have gone into it.
	Guarded []string `json:"guarded,omitempty"`
}

// after is the index that follows an entry, or 0 when that is not among them.
func after(entries []Entry, id string) int {
	return 1 + slices.IndexFunc(entries, func(entry Entry) bool { return id != "" && entry.ID == id })
}

// Summarized returns the summary in force, and how many entries it stands for.
// A fork from before a summary's end has none.
func (c *Conversation) Summarized() (summary Summary, count int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.summarized()
}

func (c *Conversation) summarized() (Summary, int) {
	if s := c.state.Summary; s != nil {
		if count := after(c.entries, s.Through); count > 0 || s.Through == "" {
			return *s, count
		}
	}
	return Summary{}, 0
}

// Replace puts a summary in place of the one that it was made from, and reports whether that was still in force.
func (c *Conversation) Replace(earlier, summary Summary) (done bool) {
	c.Update(func(state *State) {
		now, _ := c.summarized()
		if done = now.Text == earlier.Text && now.Through == earlier.Through; done {
			state.Summary, state.Resume = &summary, "" // an external agent starts afresh from it
		}
	})
	return done
}

// Span is what a new summary would take in: the entries from the present one's end up to a cut.
type Span struct {
	Earlier Summary
	Entries []Entry
}

// Turns counts the user's messages in the span.
func (s Span) Turns() (turns int) {
	for _, entry := range s.Entries {
		if entry.Role == llm.User {
			turns++
		}
	}
	return turns
}

// Tokens estimates the span's size.
func (s Span) Tokens() (tokens int) {
	for _, entry := range s.Entries {
		tokens += entry.Message.Tokens()
	}
	return tokens
}

func (c *Conversation) rest() Span {
	c.mu.Lock()
	defer c.mu.Unlock()
	summary, count := c.summarized()
	return Span{summary, slices.Clone(c.entries[count:])}
}

// BeforeTurns is the span that leaves that many of the latest turns.
func (c *Conversation) BeforeTurns(keep int) Span {
	span := c.rest()
	for cut := len(span.Entries); keep > 0 && cut > 0; span.Entries = span.Entries[:cut] {
		if cut--; span.Entries[cut].Role == llm.User {
			keep--
		}
	}
	return span
}

// BeforeTokens is the shortest span that leaves at most that many tokens, else the longest that leaves the newest exchange.
// It ends before a user's message, or between two rounds of the last turn, so no call is parted from its result.
func (c *Conversation) BeforeTokens(keep int) Span {
	span, lastTurn := c.rest(), len(c.BeforeTurns(1).Entries)
	cut, left := 0, span.Tokens()
	for i := 1; i < len(span.Entries); i++ {
		left -= span.Entries[i-1].Message.Tokens()
		role := span.Entries[i].Role
		if role == llm.User || role == llm.Assistant && i > lastTurn && span.Entries[i-1].Role == llm.ToolRole {
			if cut = i; left <= keep {
				break
			}
		}
	}
	span.Entries = span.Entries[:cut]
	return span
}

// Lasting is the part of a summary that holds for other chats: the user's preferences and the open tasks.
func (s Summary) Lasting() Summary {
	var kept []string
	heading, lasts := "", false
	for _, line := range text.Lines(s.Text) {
		bare := strings.ToLower(strings.Trim(line, "#*:-.() \t"))
		switch {
		case bare == "preferences" || bare == "open tasks":
			heading, lasts = line, true
		case strings.HasPrefix(line, "#") || bare == "decisions" || bare == "state":
			lasts = false
		case lasts && bare != "" && bare != "none":
			if heading != "" {
				kept = append(kept, heading)
			}
			kept, heading = append(kept, line), ""
		}
	}
	return Summary{Text: text.Join(kept), Guarded: s.Guarded}
}
