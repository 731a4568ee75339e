package permit

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"aide/pkg/editor"
	"aide/pkg/text"
)

// Grants are what the user allowed for the rest of one chat.
type Grants struct{ given sync.Map }

type grant struct{ what, where string }

func (g *Grants) has(key grant) bool {
	if g == nil {
		return false
	}
	_, given := g.given.Load(key)
	return given
}

// ErrRejected says that the user answered no.
var ErrRejected = errors.New("the user rejected this; do not try it another way, but ask what they want")

// Command returns the shell command to run in a folder, which the user may have edited.
func (g *Gate) Command(ctx context.Context, command, dir string) (approved string, err error) {
	var stale []string
	if g.Stale != nil {
		stale = g.Stale(ctx)
	}
	question, err := g.Weigh(command, dir, stale)
	switch {
	case err != nil:
		return "", err
	case question == nil:
		return command, nil
	}
	return g.approve(ctx, *question, dir)
}

// Weigh returns the question that a command needs, or nil where it may run unasked. Stale names edits that it would miss.
func (g *Gate) Weigh(command, dir string, stale []string) (*editor.Question, error) {
	if err := g.MayRun(); err != nil {
		return nil, err
	}
	if text.Blank(command) {
		return nil, errors.New("the command is empty")
	}
	if err := g.planned(command, func(plan *Plan) []string { return plan.Commands }); err != nil {
		return nil, err
	}
	question := editor.Question{Kind: editor.Command, Title: "Run this command?", Body: command, Editable: true}
	unasked, danger := g.Safety.Commands == "auto" || g.allowed(command, dir), destructive(command)
	var details []string
	if dir != g.Project.Root {
		details = append(details, "In "+dir)
	}
	if danger != "" && g.Safety.Blocklist {
		unasked, details = false, append(details, "Take care: it "+danger+".")
	}
	if len(stale) > 0 {
		question.Ways = []editor.Way{editor.Save}
		details = append(details, "It will not see the edits to "+strings.Join(stale, ", ")+" unless you accept and save them.")
	}
	if len(question.Ways) == 0 && (unasked || g.Grants.has(grant{command, dir})) {
		return nil, nil
	}
	question.Detail = strings.Join(details, "\n")
	return &question, nil
}

// Call returns nil when a tool that aide cannot see into may run with these arguments.
func (g *Gate) Call(ctx context.Context, name, arguments string) error {
	if err := g.MayRun(); err != nil {
		return err
	}
	if err := g.planned(name, func(plan *Plan) []string { return plan.Commands }); err != nil {
		return err
	}
	if g.Safety.Commands == "auto" || g.Grants.has(grant{arguments, name}) {
		return nil
	}
	_, err := g.approve(ctx, editor.Question{Title: "Run the tool " + name + "?", Body: arguments}, name)
	return err
}

// MayRun returns nil unless no command at all may run.
func (g *Gate) MayRun() error {
	switch {
	case g.Safety.Commands == "off":
		return errors.New(`commands are turned off (safety.commands = "off")`)
	case g.Effects&Run == 0:
		return errors.New("this request may not run commands")
	}
	return nil
}

func (g *Gate) approve(ctx context.Context, question editor.Question, where string) (string, error) {
	if question.Kind = editor.Command; g.Grants != nil {
		question.Ways = append(question.Ways, editor.Always)
	}
	answer, err := g.Ask(ctx, question)
	switch {
	case err != nil:
		return "", err
	case !answer.Yes:
		return "", ErrRejected
	case answer.Way == editor.Always:
		g.Grants.given.Store(grant{answer.Text, where}, true)
	}
	return answer.Text, nil
}

// allowed reports whether a command is one plain call, inside the project, that starts with the words of a rule.
func (g *Gate) allowed(command, dir string) bool {
	if place, err := g.Project.Resolve(dir); err != nil || !place.Inside {
		return false
	}
	words := plainWords(command)
	for root, rules := range g.Safety.AllowCommands {
		if place, err := g.Project.Resolve(root); root != "" && (err != nil || place.Abs != g.Project.Root) {
			continue
		}
		for _, rule := range rules {
			if start := plainWords(rule); len(start) > 0 && len(start) <= len(words) && slices.Equal(start, words[:len(start)]) {
				return true
			}
		}
	}
	return false
}
