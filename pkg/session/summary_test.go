package session

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"aide/pkg/llm"
)

// grow adds a message, a reply, or some calls whose results a stop may have cut short.
func grow(t *rapid.T, c *Conversation, step int) {
	words := strings.Repeat("word ", rapid.IntRange(1, 200).Draw(t, "words"))
	kind := rapid.IntRange(0, 3).Draw(t, "kind")
	if kind < 2 || step == 0 {
		role := map[bool]llm.Role{true: llm.User, false: llm.Assistant}[kind == 0 || step == 0]
		c.Add(Entry{Message: llm.Say(role, fmt.Sprint(step, words))})
		return
	}
	calls := []*llm.Call{llm.NewCall(fmt.Sprint("a", step), "grep", "{}"), llm.NewCall(fmt.Sprint("b", step), "grep", "{}")}
	c.Add(Entry{Message: llm.Message{Role: llm.Assistant, Parts: []llm.Part{{Kind: llm.CallPart, Call: calls[0]}, {Kind: llm.CallPart, Call: calls[1]}}}})
	for _, call := range calls[:rapid.IntRange(0, 2).Draw(t, "answered")] {
		c.Add(Entry{Message: llm.Message{Role: llm.ToolRole, Parts: []llm.Part{llm.Result(call, words, false)}}, Notes: []string{"Search"}})
	}
}

func TestASummaryNeverPartsACallFromItsResult(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		c := Unstored("/p", "chat")
		for step := range rapid.IntRange(1, 12).Draw(t, "steps") {
			grow(t, c, step)
			c.Collapse(rapid.IntRange(0, 900).Draw(t, "results kept"))
			span := c.BeforeTokens(rapid.IntRange(0, 900).Draw(t, "kept"))
			if len(span.Entries) > 0 {
				if !c.Replace(span.Earlier, Summary{Text: "notes", Through: span.Entries[len(span.Entries)-1].ID}) {
					t.Fatal("the summary was not taken")
				}
				if _, cut := c.Summarized(); c.Entries()[cut].Role == llm.ToolRole {
					t.Fatal("the cut is before a result")
				}
			}
			checkSent(t, c)
		}
	})
}

func checkSent(t *rapid.T, c *Conversation) {
	var asked, sent string
	for _, entry := range c.Entries() {
		if entry.Role == llm.User {
			asked = entry.Text()
		}
	}
	history := c.History()
	for i, message := range history {
		if message.Role == llm.User {
			sent = message.Text()
		}
		if message.Role == llm.ToolRole && len(history[i-1].Calls()) != len(message.Parts) {
			t.Fatalf("message %d answers other calls than were made", i)
		}
	}
	if sent != asked {
		t.Fatalf("the user's last message is %q, not %q", sent, asked)
	}
}

func TestASummaryMadeFromAnOlderOneIsDropped(t *testing.T) {
	c := Unstored("/p", "chat")
	id := c.Add(Entry{Message: llm.Say(llm.User, "hello")})
	c.Replace(Summary{}, Summary{Text: "by hand", Through: id})
	if c.Replace(Summary{}, Summary{Text: "late", Through: id}) || !strings.Contains(c.History()[0].Text(), "by hand") {
		t.Errorf("got %v", c.History())
	}
}

func TestOnlyPreferencesAndOpenTasksLast(t *testing.T) {
	for summary, want := range map[string]string{
		"## Preferences\n- tabs\n\n## Open tasks\n- None.\n## State\n- x": "## Preferences\n- tabs",
		"**Decisions:**\n- x\n**Open Tasks:**\n- y\n**State**\n- z":       "**Open Tasks:**\n- y",
		"no headings": "",
	} {
		if got := (Summary{Text: summary}).Lasting().Text; got != want {
			t.Errorf("%q: got %q, want %q", summary, got, want)
		}
	}
}
