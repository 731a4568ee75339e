package action

import (
	"context"

	"aide/pkg/editor"
	"aide/pkg/permit"
	"aide/pkg/proc"
	"aide/pkg/tool"
	"aide/pkg/workspace"
)

// Reach is what a request's caller gives its gate and its tools.
type Reach struct {
	// Ask puts a question to the user.
	Ask editor.Asker
}

func (r *Request) newGate(rec *recorder) *permit.Gate {
	return &permit.Gate{
		Project: r.Project(r.Conversation.Root), Provider: r.model.Provider, Effects: r.Tools,
		Safety: r.Config.Safety, Consents: r.Consents,
		Ask: func(ctx context.Context, question editor.Question) (editor.Answer, error) {
			rec.flush()
			return r.Ask(ctx, question)
		},
	}
}

func (r *Request) env(*recorder) *tool.Env {
	return &tool.Env{
		Config: r.Config, Files: workspace.Workspace{Lua: r.Lua}, Parser: r.Parser(), Store: r.Store,
		Gate: r.gate, Changes: r.Changes, Buffer: r.Input.Buffer,
		Environ: func() []string { return proc.EnvWithout(r.Models.KeyVariables()...) },
	}
}
