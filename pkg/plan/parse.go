package plan

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"aide/pkg/text"
)

// UnmarshalJSON reads a string, or an object under the names that models commonly choose.
func (s *Step) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &s.Title) == nil {
		return nil
	}
	var given struct{ Type, Kind, Title, Description, Details, Path, File, Patch, Command string }
	if err := json.Unmarshal(data, &given); err != nil {
		return err
	}
	texts := slices.DeleteFunc([]string{given.Title, given.Description, given.Details, given.Path, given.File, given.Patch}, text.Blank)
	s.Command, s.Title = text.BareCommand(given.Command), given.Command
	if len(texts) > 0 {
		s.Title, s.Details = texts[0], text.Join(texts[1:])
	}
	s.Kind = map[string]StepKind{"patch": EditStep, "edit": EditStep, "inspect": NoteStep, "note": NoteStep}[cmp.Or(given.Type, given.Kind)]
	return nil
}

type stepPatterns struct{ numbered, runs, fenced, looks *regexp.Regexp }

var stepForms = sync.OnceValue(func() stepPatterns {
	return stepPatterns{
		numbered: regexp.MustCompile(`^( *)(?:#+ +)?(?:\*\*)?(?:Step )?\d+[.):](?:\*\*)? +(\S.*)`),
		runs:     regexp.MustCompile("(?i)^\\W*(?:(?:then|finally|verify|check|confirm|test)\\b[^`]*?)?\\b(?:(?:re-?)?run(?:ning)?|execute)\\b[^`]*(?:`[^`]+`[^`]*)*?`([^`]+)`[^`]*$"),
		fenced:   regexp.MustCompile("(?s)```(?:sh|bash|shell|console)\n(.*?)\n *```"),
		looks:    regexp.MustCompile(`(?i)^\W*(?:read|inspect|review|look|examine|verify|confirm)\b`),
	}
})

// classify settles what the model left open.
func (s *Step) classify() {
	forms := stepForms()
	if s.Command == "" && s.Kind == "" {
		if found := forms.fenced.FindStringSubmatch(s.Details); found != nil {
			s.Command = text.BareCommand(found[1])
		} else if found := forms.runs.FindStringSubmatch(s.Title); found != nil {
			s.Command = text.BareCommand(found[1])
		}
	}
	switch {
	case s.Kind == EditStep:
	case s.Command != "":
		s.Kind = CommandStep
	case s.Kind == NoteStep || forms.looks.MatchString(s.Title):
		s.Kind = NoteStep
	default:
		s.Kind = EditStep
	}
}

// Parse reads the steps of a reply: JSON, bare or fenced, or else a numbered Markdown list.
func Parse(reply string) []Step {
	steps := jsonSteps(reply)
	if len(steps) == 0 {
		steps = listedSteps(reply)
	}
	steps = slices.DeleteFunc(steps, func(s Step) bool { return text.Blank(s.Title) })
	for i := range steps {
		steps[i].classify()
	}
	return steps
}

func jsonSteps(reply string) []Step {
	lines, _ := text.Extract(reply, nil, false)
	var plan struct{ Steps []Step }
	if data := []byte(text.Join(lines)); json.Unmarshal(data, &plan) != nil && json.Unmarshal(data, &plan.Steps) != nil {
		return nil
	}
	if stepForms().numbered.MatchString(reply) { // the JSON is an example within a list
		return nil
	}
	return plan.Steps
}

// listedSteps takes what is indented under an item, or fenced after it, for its details.
func listedSteps(reply string) (steps []Step) {
	var open text.Fence
	indent, parted := 0, false
	for _, line := range text.Lines(strings.ReplaceAll(reply, "\r\n", "\n")) {
		next, isFence := open.After(line)
		item := stepForms().numbered.FindStringSubmatch(line)
		switch {
		case item != nil && open.Mark == "" && (len(steps) == 0 || len(item[1]) <= indent+1):
			steps, indent = append(steps, Step{Title: strings.TrimSpace(item[2])}), len(item[1])
		case len(steps) == 0, open.Mark == "" && !isFence && (text.Blank(line) || parted && text.Indent(line) == ""):
			parted = true
			continue
		default:
			last := &steps[len(steps)-1]
			last.Details = strings.TrimPrefix(last.Details+"\n"+strings.TrimPrefix(line, "   "), "\n")
		}
		open, parted = next, false
	}
	return steps
}
