package action

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"aide/pkg/change"
	"aide/pkg/editor"
	"aide/pkg/project"
	"aide/pkg/prompt"
	"aide/pkg/syntax"
	"aide/pkg/text"
	"aide/pkg/workspace"
)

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
	cursor text.Pos // where a diagnostic stands, or where keys begin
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

// parts is the subject itself, and the rest of its first and last lines.
func (s *Subject) parts() []prompt.Part {
	if s.None {
		return nil
	}
	parts := []prompt.Part{{Tag: "selection", Text: text.Join(s.Range.Of(s.Lines)), Language: s.Filetype, Keep: prompt.Whole}}
	if s.Placement == "place_insert" {
		parts = nil
	}
	if s.Range.Block {
		return append(parts, prompt.Part{Tag: "whole_lines", Text: text.Join(s.Lines[s.Range.Start:s.Range.End])})
	}
	prefix, suffix := s.Range.Margins(s.Lines)
	return slices.Concat([]prompt.Part{{Tag: "prefix", Text: prefix, Keep: prompt.Tail}}, parts, []prompt.Part{{Tag: "suffix", Text: suffix}})
}

// heading says where the subject stands.
func (s *Subject) heading() string {
	if s.None {
		return ""
	}
	return strings.TrimSuffix("From "+s.Label()+", "+s.Filetype, ", ") + ":"
}

// empty reports whether the subject holds no text.
func (s *Subject) empty() bool { return s.None || text.Blank(text.Join(s.Range.Of(s.Lines))) }

// Propose stages a reply in the subject's place, unless it is broken.
func (s *Subject) Propose(changes *change.Set, reply string) error {
	edits, err := s.editsOf(reply)
	changes.Propose(s.Ref(), s.Title(), s.Lines, edits)
	return err
}

func (s *Subject) editsOf(reply string) ([]text.Edit, error) {
	original := s.Place.Of(s.Lines)
	body, err := text.Extract(reply, original, text.Prose(s.Filetype))
	switch {
	case errors.Is(err, text.ErrAmbiguous), errors.Is(err, text.ErrPatch):
		return nil, mendable{err}
	case err != nil:
		return nil, err
	case text.Elided(original, body):
		return nil, mendable{text.ErrElided}
	}
	body = s.Place.TrimEcho(s.Lines, text.Unquote(body, original, s.Filetype))
	if !s.Place.Block || len(body) != len(original) {
		body = text.KeepEdges(body, original)
	}
	rows, err := s.Place.Replace(s.Lines, text.Fit(body, s.Lines, s.Place, s.Range))
	if err != nil {
		return nil, mendable{err}
	}
	return text.Shift(text.Diff(s.Lines[s.Place.Start:s.Place.End], rows), s.Place.Start), nil
}
