package action

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"aide/pkg/change"
	"aide/pkg/config"
	"aide/pkg/editor"
	"aide/pkg/permit"
	"aide/pkg/project"
	"aide/pkg/session"
	"aide/pkg/store"
	"aide/pkg/syntax"
	"aide/pkg/turn"
)

// Pipeline runs requests under one configuration. It never changes, and is safe for concurrent use.
type Pipeline struct {
	Config   *config.Config
	Lua      editor.Lua
	Store    *store.Store
	Models   *Models
	Consents *permit.Consents
}

// Project returns the project at a root.
func (p *Pipeline) Project(root string) *project.Project {
	return project.New(root, project.Options{Secrets: p.Config.Safety.Secrets, Ignore: p.Config.Context.Ignore})
}

// Parser returns the parser, which asks Neovim about the languages that it lacks.
func (p *Pipeline) Parser() syntax.Parser { return syntax.Parser{Lua: p.Lua} }

// Run takes a request from its target to a checked reply. What it proposes is then in r.Changes.
func (p *Pipeline) Run(ctx context.Context, r *Request) (err error) {
	r.Pipeline = p
	out, followUp := outputs[r.Output], r.Subject != nil
	alias, typed := p.Models.splitAlias(strings.TrimSpace(r.Input.Text))
	r.text, r.Input.Provider = typed, cmp.Or(alias, r.Input.Provider)
	if !followUp {
		if r.Subject, err = p.Find(ctx, r.Conversation.Root, r.Target, r.Input); err != nil {
			return err
		}
	}
	if out.ready != nil {
		if err := out.ready(r); err != nil {
			return err
		}
	}
	runner, err := p.Models.Runner(ctx, r.route(), r.Input.Provider, r.Input.Model)
	if err != nil {
		return err
	}
	r.model = runner.Info(ctx)
	r.Show([]turn.Event{turn.Began{Model: r.model}})

	rec := newRecorder(r)
	defer rec.flush()
	r.gate = r.newGate(rec)
	if err := r.gate.Resend(ctx, r.Conversation.Guarded()); err != nil {
		return err
	}
	message, err := r.compose(ctx, followUp)
	if err != nil {
		return err
	}
	if r.Conversation.State().System == "" && out.system != "" {
		system := r.system(ctx)
		r.Conversation.Update(func(state *session.State) { state.System = system })
	}
	rec.emit(turn.Added{Entry: message})
	r.Changes.Attribute(change.Source{Instruction: message.Typed, Model: r.model.Origin(), Message: r.Conversation.Head()})
	return r.converse(ctx, runner, rec)
}

// route is the operation under which `op_defaults` is looked up.
func (r *Request) route() string {
	if r.Output == Chat && r.Config.OpDefaults[r.Op()] == "" {
		return "chat"
	}
	return r.Op()
}

// converse runs the turn, and again once if its reply can be mended.
func (r *Request) converse(ctx context.Context, runner turn.Runner, rec *recorder) error {
	out := outputs[r.Output]
	t := &turn.Turn{
		Conversation: r.Conversation, Field: out.field, Emit: rec.emit,
		Steer: func(ctx context.Context) bool { return r.steer(ctx, rec) },
		Env:   r.env(rec),
	}
	for retried := false; ; retried = true {
		if err := runner.Run(ctx, t); err != nil || out.check == nil {
			return err
		}
		err := out.check(r, rec.reply)
		if _, ok := errors.AsType[mendable](err); !ok || retried {
			return err
		}
		rec.emit(turn.Added{Entry: said(strings.ReplaceAll(promptText("retry"), "{{problem}}", err.Error()), "(asked again: "+err.Error()+")")})
	}
}

// steer adds the messages that were typed during the turn.
func (r *Request) steer(ctx context.Context, rec *recorder) (steered bool) {
	if r.Queued == nil {
		return false
	}
	for _, in := range r.Queued() {
		next := *r
		next.Input, next.text, next.Shared = in, in.Text, nil
		var message session.Entry
		var err error
		if next.Subject, err = r.Find(ctx, r.Conversation.Root, Selection, in); err == nil {
			message, err = next.compose(ctx, r.Output != Chat)
		}
		if err != nil {
			rec.emit(turn.Notice("Not sent (" + err.Error() + "): " + in.Text))
			continue
		}
		rec.emit(turn.Added{Entry: message})
		steered = true
	}
	return steered
}
