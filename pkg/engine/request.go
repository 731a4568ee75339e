package engine

import (
	"cmp"
	"context"

	"aide/pkg/action"
	"aide/pkg/change"
	"aide/pkg/editor"
	"aide/pkg/project"
	"aide/pkg/session"
	"aide/pkg/text"
	"aide/pkg/turn"
)

func (e *Engine) newChanges(root string, a action.Action, in editor.Input) *change.Set {
	set := change.New(root, a.Op(), text.Clip(cmp.Or(in.Text, ":AI"+a.Name), 80))
	set.Editor, set.Bulk = e.start.Editor, a.Output == action.Work
	return set
}

// newRequest starts a conversation of its own for an action.
func (e *Engine) newRequest(a action.Action, in editor.Input) *action.Request {
	root := rootOf(in)
	return &action.Request{Action: a, Input: in, Conversation: session.New(e.store, root, string(a.Output)), Changes: e.newChanges(root, a, in)}
}

// followUp continues an earlier request, on the same subject and with the same model.
func (e *Engine) followUp(earlier *action.Request, in editor.Input) *action.Request {
	in.Provider, in.Model, in.Options = earlier.Input.Provider, earlier.Input.Model, earlier.Input.Options
	return &action.Request{
		Action: earlier.Action, Input: in, Conversation: earlier.Conversation, Subject: earlier.Subject,
		Changes: e.newChanges(earlier.Conversation.Root, earlier.Action, in),
	}
}

// run launches a request of the pipeline. Show runs on the loop.
func (e *Engine) run(r *action.Request, show func([]turn.Event), deliver func(error) error) *job {
	pipeline := e.pipeline.Load()
	if r.Ask == nil {
		r.Ask = e.asker(nil)
	}
	if r.Reports {
		show, deliver = e.reporting(r, show, deliver)
	}
	r.Show = func(events []turn.Event) {
		e.post(func() {
			e.count(events)
			show(events)
		})
	}
	return e.launch(r.Op(), func(ctx context.Context) error { return pipeline.Run(ctx, r) }, func(err error) error {
		if err = deliver(err); err == nil {
			e.summarizeLater(r)
		}
		return err
	})
}

// count adds to this Neovim's cost.
func (e *Engine) count(events []turn.Event) {
	for _, event := range events {
		if used, ok := event.(turn.Used); ok {
			e.cost += used.Cost
		}
	}
}

func rootOf(in editor.Input) string { return project.FindRoot(in.Buffer.Path, in.Cwd) }
