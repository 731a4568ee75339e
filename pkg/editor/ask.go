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
}

// Answer is the user's reply to a Question.
type Answer struct {
	Yes bool
}

// Asker puts a question to the user, who keeps typing, and returns once it is answered or ctx ends.
type Asker func(ctx context.Context, question Question) (Answer, error)
