package action

import (
	"errors"
	"fmt"
	"slices"

	"aide/pkg/change"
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
	// Bare has no system prompt and no rules, and its caller takes the reply.
	Bare Output = "bare"
)

type output struct {
	system string // the name of its system prompt
	field  string // for constrained decoding
	// ready refuses a request before anything is sent; it may be nil.
	ready func(*Request) error
	// check turns a whole reply into what is delivered; it may be nil.
	check func(r *Request, reply string) error
}

var outputs = map[Output]output{
	Answer: {system: "system_answer", field: "answer", ready: hasQuestion},
	Chat:   {system: "system_chat"},
	Edit:   {system: "system_edit", field: "replacement", ready: canEdit, check: checkEdit},
}

// mendable is a fault in a reply that the model is asked, once, to put right.
type mendable struct{ error }

func hasQuestion(r *Request) error {
	if r.text == "" && r.Subject.empty() {
		return errNothingThere
	}
	return nil
}

func canEdit(r *Request) error {
	switch {
	case r.Config.Safety.Edits == "off":
		return errors.New(`edits are turned off (safety.edits = "off")`)
	case !r.Subject.Editable:
		return fmt.Errorf("%s cannot be edited: it is read-only or not modifiable", r.Subject.Title())
	}
	return hasQuestion(r)
}

func checkEdit(r *Request, reply string) error {
	return r.Subject.Propose(r.Changes, reply)
}

// Propose stages a reply in the subject's place, unless it is broken.
func (s *Subject) Propose(changes *change.Set, reply string) error {
	original := s.Place.Of(s.Lines)
	body, err := text.Extract(reply, original, text.Prose(s.Filetype))
	switch {
	case errors.Is(err, text.ErrAmbiguous):
		return mendable{err}
	case err != nil:
		return err
	case text.Elided(original, body):
		return mendable{text.ErrElided}
	}
	if !s.Place.Block || len(body) != len(original) {
		body = text.KeepEdges(body, original)
	}
	rows, err := s.Place.Replace(s.Lines, text.Fit(s.Place.TrimEcho(s.Lines, body), s.Lines, s.Place, s.Range))
	if err != nil {
		return mendable{err}
	}
	replaced := s.Lines[s.Place.Start:s.Place.End]
	if !slices.Equal(rows, replaced) {
		changes.Propose(s.Ref(), s.Title(), s.Lines, text.Shift(text.Diff(replaced, rows), s.Place.Start))
	}
	return nil
}
