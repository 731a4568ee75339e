package editor

import "context"

// Kind is a kind of waiting item.
type Kind string

// The kinds of waiting item.
const (
	Change  Kind = "change"
	Commit  Kind = "commit"
	Plan    Kind = "plan"
	Command Kind = "command"
	Consent Kind = "consent"
)

// Question is something that waits for the user's yes or no.
type Question struct {
	Kind  Kind
	Title string
	Body  string
	// Diff says that the body is a unified diff.
	Diff bool
	// Editable lets the user change the body before they approve it.
	Editable bool
	// Detail stands under the body, and cannot be edited.
	Detail string
	// Ways are further ways to say yes, each with a key of its own.
	Ways []Way
}

// Way is a yes that does more. It is named as its entry in `keys.panel`.
type Way string

// The further ways to say yes.
const (
	// Always allows the same for the rest of the chat.
	Always Way = "always"
	// Save first accepts and saves the chat's edits.
	Save Way = "save"
)

// Answer is the user's reply to a Question.
type Answer struct {
	Yes bool
	Way Way
	// Text is the body as the user approved it, with their edits.
	Text string
}

// Asker puts a question to the user, who keeps typing, and returns once it is answered or ctx ends.
type Asker func(ctx context.Context, question Question) (Answer, error)
