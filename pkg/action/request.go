package action

import (
	"strconv"

	"aide/pkg/change"
	"aide/pkg/editor"
	"aide/pkg/llm"
	"aide/pkg/permit"
	"aide/pkg/project"
	"aide/pkg/session"
	"aide/pkg/syntax"
	"aide/pkg/text"
	"aide/pkg/turn"
	"aide/pkg/workspace"
)

// Request is one run of an action. The caller fills the exported fields, and the pipeline the rest.
type Request struct {
	Action
	Input        editor.Input
	Conversation *session.Conversation
	// Changes receives what the model proposes.
	Changes *change.Set
	// Shared are ranges that the user gave the conversation before this message.
	Shared []editor.Input
	// Subject is what the action works on. When it is set from the start, the request is a follow-up.
	Subject *Subject
	// News takes what the model should know of the user's doings since it last heard; it may be nil.
	News func() []string
	Reach
	// Queued takes the messages typed since the turn began; it may be nil.
	Queued func() []editor.Input
	// Show gets the turn's events in order, some at a time. It must not wait.
	Show func([]turn.Event)

	*Pipeline
	text  string // the user's, less any $alias
	gate  *permit.Gate
	model llm.Info
}

// Subject is a range of a buffer, as it was when the command was typed.
type Subject struct {
	editor.Buffer
	File  project.Path // zero when the buffer shows no file
	Lines []string
	// Range is what the model is shown, and Place is where its edit goes.
	Range, Place text.Range
	// Placement names the prompt that says where an edit goes.
	Placement string
	// None says that the command came with no range, and wants none.
	None bool

	scopes []syntax.Scope
}

// Ref names the subject's file or buffer.
func (s *Subject) Ref() workspace.Ref {
	if s.File.Abs == "" {
		return workspace.Ref{Buf: s.Buf}
	}
	return workspace.Ref{Path: s.File.Abs}
}

// Title is the name of the subject's file as the user and the model see it.
func (s *Subject) Title() string {
	switch {
	case s.File.Name != "":
		return s.File.Name
	case s.Name != "":
		return s.Name
	}
	return "[No Name]"
}

// Label is the title with the range's line numbers.
func (s *Subject) Label() string {
	label := s.Title() + ":" + strconv.Itoa(s.Range.Start+1)
	if s.Range.End > s.Range.Start+1 {
		label += "-" + strconv.Itoa(s.Range.End)
	}
	return label
}
