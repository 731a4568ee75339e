package view

import (
	"strings"

	"aide/pkg/llm"
	"aide/pkg/markdown"
	"aide/pkg/session"
	"aide/pkg/text"
)

// Transcript draws a conversation. What is under way stands at its end until an entry takes its place.
type Transcript struct {
	Page

	speaker string
	// While live, the rows from settled on are provisional.
	live, writing bool
	settled       int
	thoughts      strings.Builder
	asked         []asked
}

// asked is a message of the user's, and the rows that show it.
type asked struct {
	id         string
	start, end int
}

// Asked finds the user's last message that starts at or above a row, and whether the row is in it.
func (t *Transcript) Asked(row int) (id string, within bool) {
	for i, message := range t.asked {
		if message.start <= row || i == 0 {
			id, within = message.id, row < message.end
		}
	}
	return id, within
}

func (t *Transcript) heading(speaker, group string) {
	if t.speaker != speaker {
		t.Gap()
		line := "## " + speaker
		t.Marked(line, markdown.Whole(line, group).With(0, 3, "Hide"))
	}
	t.speaker = speaker
}

// rewind drops the provisional rows, or marks where they begin.
func (t *Transcript) rewind() {
	if t.live {
		t.Cut(t.settled)
	}
	t.end()
	t.live, t.settled = true, t.Len()
}

func (t *Transcript) settle() {
	t.rewind()
	t.live, t.writing = false, false
	t.thoughts.Reset()
}

// Answering opens a model's turn.
func (t *Transcript) Answering(origin string) {
	if !t.live {
		t.heading(origin, "Assistant")
	}
}

// Think shows the latest line of reasoning.
func (t *Transcript) Think(more string) {
	if t.thoughts.WriteString(more); !t.writing {
		t.rewind()
		t.Fold("Thinking… "+text.Clip(text.LastLine(t.thoughts.String()), 60), "Dim", "")
	}
}

// Write shows more of a reply.
func (t *Transcript) Write(more string) {
	if !t.writing {
		if more = strings.TrimLeft(more, "\r\n"); more == "" {
			return
		}
		t.rewind()
		t.reasoning(t.thoughts.String())
		t.writing = true
	}
	t.Markdown(more)
}

// Working shows what a tool is doing, with the tail of its output.
func (t *Transcript) Working(title, output string) {
	t.rewind()
	t.Fold(text.Visible(title)+" …", "Tool", "")
	if output != "" {
		t.Line("    "+strings.ReplaceAll(strings.TrimRight(output, "\n"), "\n", "\n    "), "Dim")
	}
}

func (t *Transcript) reasoning(thoughts string) {
	if !text.Blank(thoughts) {
		t.Fold("Reasoning", "Dim", strings.TrimSpace(thoughts))
	}
}

// Note adds a line that is no message.
func (t *Transcript) Note(note, group string) {
	t.settle()
	t.Gap()
	t.Line(note, group)
}

// Rest drops whatever was under way.
func (t *Transcript) Rest() { t.settle() }

// Add shows a whole message.
func (t *Transcript) Add(entry session.Entry) {
	t.settle()
	switch entry.Role {
	case llm.User:
		t.speaker = ""
		t.heading("You", "User")
		start := t.Len() - 1
		for _, note := range entry.Notes {
			t.Line("+ "+text.Visible(note), "Dim")
		}
		t.Markdown(entry.Typed)
		t.asked = append(t.asked, asked{entry.ID, start, t.Len()})
	case llm.ToolRole:
		for i, part := range entry.Parts {
			group := "Tool"
			if part.Failed {
				group = "Warn"
			}
			t.Fold(entry.Notes[i], group, part.Text)
		}
	default:
		t.reply(entry)
	}
}

func (t *Transcript) reply(entry session.Entry) {
	t.heading(entry.Origin, "Assistant")
	var thoughts strings.Builder
	for _, part := range entry.Parts {
		if part.Kind == llm.ReasoningPart {
			thoughts.WriteString(part.Text)
		}
	}
	t.reasoning(thoughts.String())
	if reply := strings.TrimLeft(entry.Text(), "\r\n"); !text.Blank(reply) {
		t.Markdown(reply)
	}
	if entry.Broken != "" {
		t.Line("[partial: "+entry.Broken+"]", "Warn")
	}
}
