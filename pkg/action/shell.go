package action

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"aide/pkg/editor"
	"aide/pkg/permit"
	"aide/pkg/project"
	"aide/pkg/text"
	"aide/pkg/tool"
)

func canRun(r *Request) error {
	if r.Conversation.Root == "" {
		return fmt.Errorf("%w to run a command in", project.ErrNoProject)
	}
	return (&permit.Gate{Safety: r.Config.Safety, Effects: permit.Run}).MayRun()
}

func checkCommand(_ context.Context, r *Request) error {
	lines, err := text.Extract(r.Reply, nil, false)
	if errors.Is(err, text.ErrAmbiguous) {
		return mendable{err}
	}
	if r.Reply = text.BareCommand(text.Join(lines)); err == nil && r.Reply == "" {
		return text.ErrEmpty
	}
	return err
}

// Weigh returns what the user must be asked before a command runs in a project, or nil where the policy allows it.
// Stale is as in permit.Gate.
func (p *Pipeline) Weigh(root, command string, stale []string) (*editor.Question, error) {
	gate := &permit.Gate{Project: p.Project(root), Effects: permit.Run, Safety: p.Config.Safety}
	return gate.Weigh(command, gate.Project.Root, stale)
}

// RunApproved runs a command that Weigh or the user has let pass, as the tool run_command does.
func (p *Pipeline) RunApproved(ctx context.Context, r *Request, command string) (tool.Result, error) {
	r.Tools = permit.Run
	r.Ask = func(_ context.Context, question editor.Question) (editor.Answer, error) {
		return editor.Answer{Yes: true, Text: question.Body}, nil
	}
	arguments, _ := json.Marshal(map[string]string{"command": command}) // strings always encode
	return p.RunTool(ctx, r, "run_command", string(arguments))
}
