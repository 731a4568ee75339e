package view

import (
	"fmt"
	"slices"
	"strings"

	"aide/pkg/plan"
	"aide/pkg/text"
)

// Plan draws each step with its state.
func Plan(page *Page, p *plan.Progress) {
	for i, step := range p.Steps {
		mark, group := "[ ]", ""
		if how := p.Closed[i]; how != "" {
			mark, group = map[string]string{plan.Done: "[x]", plan.Skipped: "[-]"}[how], "Dim"
		} else if i == p.Active {
			mark, group = "[>]", "Heading"
		}
		state := slices.DeleteFunc([]string{string(step.Kind), p.Ends[i], p.Closed[i]}, text.Blank)
		page.Line(text.Visible(fmt.Sprintf("%s %d. %s (%s)", mark, i+1, step.Title, strings.Join(state, ", "))), group)
		if body := step.Body(); body != "" && p.Closed[i] == "" {
			page.Line("       "+strings.ReplaceAll(text.Visible(body), "\n", "\n       "), "Dim")
		}
	}
}
