package action

import (
	"cmp"
	"context"

	"aide/pkg/change"
	"aide/pkg/editor"
	"aide/pkg/index"
	"aide/pkg/permit"
	"aide/pkg/tool"
	"aide/pkg/turn"
	"aide/pkg/workspace"
)

// Reach is what a request's caller gives its gate and its tools. All but Ask may be nil.
type Reach struct {
	// Ask puts a question to the user.
	Ask editor.Asker
	// Memory and Grants last as long as the conversation.
	Memory *tool.Memory
	Grants *permit.Grants
	// Staged is called when a tool has added to the request's changes.
	Staged func()
	// Stale is as in permit.Gate.
	Stale func(context.Context) []string
}

func (r *Request) newGate(rec *recorder) *permit.Gate {
	return &permit.Gate{
		Project: r.Project(r.Conversation.Root), Provider: r.model.Provider, Effects: r.Tools,
		Safety: r.Config.Safety, Consents: r.Consents, Grants: r.Grants, Stale: r.Stale,
		Ask: func(ctx context.Context, question editor.Question) (editor.Answer, error) {
			rec.flush()
			return r.Ask(ctx, question)
		},
	}
}

func (r *Request) env(rec *recorder) *tool.Env {
	return &tool.Env{
		Config: r.Config, Files: workspace.Workspace{Lua: r.Lua}, Parser: r.Parser(), Store: r.Store,
		Gate: r.gate, Changes: r.Changes, Buffer: r.Input.Buffer, Memory: cmp.Or(r.Memory, &tool.Memory{}),
		Cursor: r.Input.Cursor, Range: r.Input.Range,
		Window: r.model.Window, Planned: r.Config.Safety.PlanApproval && r.Output == Chat,
		Index:    func() *index.Index { return r.Index(r.Conversation.Root) },
		Environ:  r.Models.Environ,
		Progress: func(title, output string) { rec.emit(turn.Working{Title: title, Output: output}) },
		Staged: func() {
			if r.Staged != nil {
				r.Staged()
			}
		},
	}
}

// ToolNews serves as News: what became of the model's edits, and of the files that it read.
func (r *Request) ToolNews() []string { return r.env(nil).News(context.Background(), true) }

// RunTool runs one tool for the user, through the same gate as a model's call.
func (p *Pipeline) RunTool(ctx context.Context, r *Request, name, arguments string) (tool.Result, error) {
	if r.Pipeline, r.model.Provider = p, ":AITool"; r.Show == nil {
		r.Show = func([]turn.Event) {}
	}
	rec := newRecorder(r)
	r.gate = r.newGate(rec)
	r.Changes.Attribute(change.Source{Instruction: r.Input.Text})
	return tool.Call(ctx, r.env(rec), append(tool.All(p.Config), p.Models.Servers().Named(ctx, r.Conversation.Root, name)...), name, arguments)
}

// serverTools are for a request that may run things in aide's own loop. An external agent has its own servers.
func (r *Request) serverTools(ctx context.Context, rec *recorder) []tool.Tool {
	if r.Tools&permit.Run == 0 || r.Config.Safety.Commands == "off" || r.Config.Tools.Calls == "off" || r.Models.IsProgram(r.model.Provider) {
		return nil
	}
	return r.Models.Servers().Tools(ctx, r.Conversation.Root, func(problem string) { rec.emit(turn.Notice(problem)) })
}
