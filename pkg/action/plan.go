package action

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"aide/pkg/plan"
)

func checkPlan(_ context.Context, r *Request) error {
	if r.Steps = plan.Parse(r.Reply); len(r.Steps) == 0 {
		return mendable{errors.New("the reply is no numbered list of steps")}
	}
	return nil
}

// ForStep is the action that carries out one step of a plan. The steps are a model's words, so they
// go in its prompt, where `@path` attaches nothing.
func (p *Pipeline) ForStep(steps []plan.Step, index int) Action {
	a, _ := p.Named("implement")
	a.Target, a.Context = Selection, Place|Search
	a.Prompt = strings.NewReplacer("{{plan}}", plan.Outline(steps), "{{step}}", strconv.Itoa(index+1)).Replace(p.promptText("plan_step"))
	return a
}
