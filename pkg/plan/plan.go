// Package plan reads the steps that a model proposes, and keeps how far the user has come with them.
package plan

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"aide/pkg/text"
)

// StepKind is what it takes to carry out a step.
type StepKind string

// The kinds of step. A NoteStep is left to the user.
const (
	EditStep    StepKind = "edit"
	CommandStep StepKind = "command"
	NoteStep    StepKind = "note"
)

// Step is one step of a plan.
type Step struct {
	Kind                    StepKind
	Title, Details, Command string
}

// Body is what stands under a step's title: its details, and its command unless either shows that.
func (s Step) Body() string {
	if strings.Contains(s.Title+s.Details, s.Command) {
		return s.Details
	}
	return strings.TrimPrefix(s.Details+"\n$ "+s.Command, "\n")
}

// Outline writes steps as a numbered list.
func Outline(steps []Step) string {
	var lines []string
	for i, step := range steps {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%d. %s\n%s", i+1, step.Title, step.Body())))
	}
	return text.Join(lines)
}

// The ends of a step.
const (
	Done    = "done"
	Skipped = "skipped"
)

// Progress is a plan that the user steps through.
type Progress struct {
	Steps []Step
	// Closed holds Done or Skipped, and Ends how a command ended, each by step.
	Closed, Ends map[int]string
	// Active is -1 when no step is.
	Active int
}

// Begin returns a plan of which no step has been taken.
func Begin(steps []Step) Progress {
	return Progress{Steps: steps, Closed: map[int]string{}, Ends: map[int]string{}, Active: -1}
}

// Open finds the first step of a kind, or of any, that is not closed; -1 when there is none.
func (p *Progress) Open(kind StepKind) int {
	for i, step := range p.Steps {
		if p.Closed[i] == "" && cmp.Or(kind, step.Kind) == step.Kind {
			return i
		}
	}
	return -1
}

// Close ends the active step, else the first open one, and says which that was.
func (p *Progress) Close(how string) (index int, err error) {
	if index = p.Active; index < 0 {
		index = p.Open("")
	}
	if index < 0 {
		return index, errors.New("the plan has no step left")
	}
	p.Closed[index], p.Active = how, -1
	return index, nil
}
