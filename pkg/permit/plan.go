package permit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"aide/pkg/editor"
)

// Plan is what a model means to do, with every file that it will change and every command that it will run.
type Plan struct{ Steps, Files, Commands []string }

// RequirePlan holds back every edit and command that no approved plan names.
func (g *Gate) RequirePlan() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.plan = &Plan{}
}

// Propose puts a plan to the user. Once approved, it replaces the one before.
func (g *Gate) Propose(ctx context.Context, plan Plan) error {
	if len(plan.Steps) == 0 {
		return errors.New("the plan has no steps")
	}
	var lines []string
	for i, step := range plan.Steps {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, step))
	}
	for i, file := range plan.Files {
		path, err := g.Project.Resolve(file)
		if err != nil {
			return err
		}
		plan.Files[i], lines = path.Name, append(lines, "Changes "+path.Name)
	}
	for _, command := range plan.Commands {
		lines = append(lines, "Runs "+command)
	}
	answer, err := g.Ask(ctx, editor.Question{Kind: editor.Plan, Title: "Follow this plan?", Body: strings.Join(lines, "\n")})
	if err != nil {
		return err
	}
	if !answer.Yes {
		plan, err = Plan{}, ErrRejected
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.plan = &plan
	return err
}

func (g *Gate) planned(what string, in func(*Plan) []string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case g.plan == nil || slices.Contains(in(g.plan), what):
		return nil
	case len(g.plan.Steps) == 0:
		return errors.New("the user must approve a plan first; call propose_plan")
	}
	return fmt.Errorf("%q is not in the approved plan; call propose_plan with a revised one", what)
}
