package action

import (
	"context"
	"errors"
	"fmt"

	"aide/pkg/permit"
	"aide/pkg/text"
)

// Output is what becomes of a reply.
type Output string

// The kinds of output. Each is also the kind of its stored conversation.
const (
	// Answer shows in a float that takes follow-up questions.
	Answer Output = "answer"
	// Chat continues the chat.
	Chat Output = "chat"
	// Edit replaces the subject, through review.
	Edit Output = "edit"
	// Show is added to a split, whose turns are one conversation.
	Show Output = "show"
	// Language is an Answer in the pair's target language, with no persona and no rules.
	Language Output = "language"
	// Keys are played on a copy of the buffer, and the result goes through review.
	Keys Output = "keys"
	// Commit is the message of a commit that waits for the user.
	Commit Output = "commit"
	// Command is a shell command that waits for the user.
	Command Output = "command"
	// Plan is a list of steps that waits for the user.
	Plan Output = "plan"
	// Work is the change set that the model's tools stage.
	Work Output = "work"
	// Bare has no system prompt and no rules, and its caller takes the reply.
	Bare Output = "bare"
)

type output struct {
	system string // the name of its system prompt
	field  string // for constrained decoding
	// ready refuses a request before anything is sent; it may be nil.
	ready func(*Request) error
	// prepare finds what the first message needs; it may be nil.
	prepare func(context.Context, *Request) error
	// check turns a whole reply into what is delivered; it may be nil.
	check  func(context.Context, *Request) error
	speaks bool          // whether the persona and the reply language hold
	tools  permit.Effect // the most that a user's row may have
}

func outputs() map[Output]output {
	return map[Output]output{
		Answer:   {system: "system_answer", field: "answer", ready: hasQuestion, speaks: true, tools: permit.ReadOnly},
		Show:     {system: "system_answer", field: "answer", ready: hasQuestion, speaks: true, tools: permit.ReadOnly},
		Chat:     {system: "system_chat", speaks: true, tools: permit.All},
		Language: {system: "system_language", field: "answer", ready: hasQuestion},
		Edit:     {system: "system_edit", field: "replacement", ready: canEdit, check: checkEdit},
		Keys:     {system: "system_keys", field: "keys", ready: canEdit, prepare: prepareKeys, check: checkKeys},
		Command:  {system: "system_command", field: "command", ready: canRun, check: checkCommand},
		Plan:     {system: "system_plan", check: checkPlan, tools: permit.ReadOnly},
		Work:     {system: "system_chat", ready: editsAllowed, speaks: true, tools: permit.Read | permit.Edit},
		Commit:   {system: "system_commit", field: "commit_message", prepare: prepareCommit, check: checkCommit},
	}
}

// mendable is a fault in a reply that the model is asked, once, to put right.
type mendable struct{ error }

func hasQuestion(r *Request) error {
	if r.text != "" && r.Output != Language && text.Blank(r.Subject.Text) { // an empty buffer is no subject
		r.Subject.None = true
	}
	if (r.text == "" || r.Output == Language) && r.Subject.empty() && r.wantsText() {
		return errNothingThere
	}
	return nil
}

// wantsText reports whether all that the action has to go on is its subject.
func (r *Request) wantsText() bool {
	target := targets()[r.Target]
	return target.find != nil && !target.problems && r.Context&Diff == 0 && (r.Output != Edit || len(r.Input.Diagnostics) == 0)
}

// ErrEditsOff refuses an edit that the configuration forbids.
var ErrEditsOff = errors.New(`edits are turned off (safety.edits = "off")`)

func editsAllowed(r *Request) error {
	if r.Config.Safety.Edits == "off" {
		return ErrEditsOff
	}
	return nil
}

func canEdit(r *Request) error {
	switch err := editsAllowed(r); {
	case err != nil:
		return err
	case r.Target == EachQuickfix:
		return nil
	case r.Subject.None:
		return errNothingThere
	case !r.Subject.Editable:
		return fmt.Errorf("%s cannot be edited: it is read-only or not modifiable", r.Subject.Title())
	}
	return hasQuestion(r)
}

func checkEdit(_ context.Context, r *Request) (err error) {
	r.edits, err = r.Subject.editsOf(r.Reply)
	return err
}
