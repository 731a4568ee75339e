package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"aide/pkg/change"
	"aide/pkg/config"
	"aide/pkg/editor"
	"aide/pkg/llm"
	"aide/pkg/permit"
	"aide/pkg/project"
	"aide/pkg/prompt"
	"aide/pkg/session"
	"aide/pkg/store"
	"aide/pkg/syntax"
	"aide/pkg/turn"
)

// Pipeline runs requests under one configuration. It is safe for concurrent use.
type Pipeline struct {
	Config   *config.Config
	Lua      editor.Lua
	Store    *store.Store
	Models   *Models
	Consents *permit.Consents
	// Cache is the folder of the code indexes.
	Cache string
	// Attached are the files that go along with the user's messages.
	Attached *Attachments

	voices   voices
	projects projects
	latest   latest
}

// Project returns the project at a root.
func (p *Pipeline) Project(root string) *project.Project {
	return project.New(root, project.Options{Secrets: p.Config.Safety.Secrets, Ignore: p.Config.Context.Ignore})
}

// Parser returns the parser, which asks Neovim about the languages that it lacks.
func (p *Pipeline) Parser() syntax.Parser { return syntax.Parser{Lua: p.Lua} }

// Run takes a request from its target to a checked reply. What it proposes is then in r.Changes.
func (p *Pipeline) Run(ctx context.Context, r *Request) (err error) {
	r.Pipeline, r.omitted = p, &omissions{}
	r.purse = newPurse()
	r.Conversation.InUse.RLock()
	defer r.Conversation.InUse.RUnlock()
	followUp := r.Subject != nil
	alias, typed := p.Models.splitAlias(strings.TrimSpace(r.Input.Text))
	r.text, r.Input.Provider = typed, cmp.Or(alias, r.Input.Provider)
	if !followUp {
		if r.Subject, err = p.Find(ctx, r.Conversation.Root, r.Target, r.Input); err != nil {
			return err
		}
	}
	if err := r.check(followUp); err != nil {
		return err
	}
	r.runner, err = p.Models.Runner(ctx, r.route(), r.Input.Provider, r.Input.Model)
	if err != nil {
		return err
	}
	r.model = r.runner.Info(ctx)
	r.Show([]turn.Event{turn.Began{Model: r.model}})

	rec := newRecorder(r)
	defer rec.flush()
	r.gate = r.newGate(rec)
	if err := r.gate.Resend(ctx, r.Conversation.Guarded()); err != nil {
		return err
	}
	r.carryOver(ctx, rec)
	if each := targets()[r.Target].each; each != nil && !followUp {
		err = each(ctx, r)
	} else {
		err = r.exchange(ctx, rec, followUp)
	}
	if err == nil {
		r.Changes.Propose(r.Subject.Ref(), r.Subject.Title(), r.Subject.Lines, r.edits)
	}
	if omitted := r.omitted.String(); omitted != "" && r.Output != Commit { // whose list shows it all
		rec.emit(turn.Notice("left out: " + omitted))
	}
	return err
}

// check refuses a request before anything is sent.
func (r *Request) check(followUp bool) (err error) {
	out, target := outputs()[r.Output], targets()[r.Target]
	if r.language, err = WithOptions(r.Voice().Language, r.Input.Options); err != nil {
		return err
	}
	switch {
	case target.only != "" && target.only != r.Output:
		return fmt.Errorf("commands.%s: the target %q needs the output %q", r.Name, r.Target, target.only)
	case target.problems && !followUp && len(within(r.Input.Diagnostics, r.Input.Range)) == 0:
		return errNoDiagnostic
	case out.ready != nil:
		return out.ready(r)
	}
	return nil
}

// exchange sends one message, and checks its reply.
func (r *Request) exchange(ctx context.Context, rec *recorder, followUp bool) error {
	defer rec.flush()
	if prepare := outputs()[r.Output].prepare; prepare != nil && !followUp {
		if err := prepare(ctx, r); err != nil {
			return err
		}
	}
	if r.Again != nil {
		if err := r.repack(ctx); err != nil {
			return err
		}
	}
	message, err := r.compose(ctx, followUp)
	if err != nil {
		return err
	}
	r.settleSystem(ctx)
	rec.emit(turn.Added{Entry: message})
	if r.preview == nil {
		r.Changes.Attribute(change.Source{Instruction: message.Typed, Model: r.model.Origin(), Message: r.Conversation.Head()})
	}
	return r.converse(ctx, rec)
}

// route is the operation under which `op_defaults` is looked up: the command that was given, else the action
// that it runs, as a retry or a plan's step does.
func (r *Request) route() string {
	switch {
	case r.Config.OpDefaults[r.Input.Op] != "":
		return r.Input.Op
	case r.Output == Chat && r.Config.OpDefaults[r.Op()] == "":
		return "chat"
	}
	return r.Op()
}

// converse runs the turn, and again once if its reply can be mended.
func (r *Request) converse(ctx context.Context, rec *recorder) error {
	out := outputs()[r.Output]
	t := &turn.Turn{
		Conversation: r.Conversation, Field: cmp.Or(r.Field, out.field), Emit: rec.emit,
		Steer: func(ctx context.Context) bool { return r.steer(ctx, rec) },
		Env:   r.env(rec), Background: r.background, Clear: rec.clear, Restore: r.restore,
	}
	if r.Config.Economy.Summaries && r.Op() != Compact.Op() {
		t.Compact = func(ctx context.Context, keep int) error { return r.compactNow(ctx, rec, keep) }
	}
	t.Env.Extra = r.serverTools(ctx, rec)
	for retried := false; ; retried = true {
		err := r.runTurn(ctx, rec, t)
		if r.Reply = rec.reply; err != nil || out.check == nil {
			return err
		}
		err = out.check(ctx, r)
		if _, ok := errors.AsType[mendable](err); !ok || retried {
			return err
		}
		rec.emit(turn.Added{Entry: said(strings.ReplaceAll(r.promptText("retry"), "{{problem}}", err.Error()), "(asked again: "+err.Error()+")")})
	}
}

// runTurn clears an external agent's whole turn as one call, since its rounds are its own.
func (r *Request) runTurn(ctx context.Context, rec *recorder, t *turn.Turn) error {
	defer rec.release()
	if r.Models.IsProgram(r.model.Provider) {
		request := llm.Request{System: r.Conversation.State().System, Messages: r.Conversation.History()}
		if err := t.Clear(ctx, request, prompt.Size(request)); err != nil {
			return err
		}
	}
	return r.runner.Run(ctx, t)
}

// steer adds the messages that were typed during the turn.
func (r *Request) steer(ctx context.Context, rec *recorder) (steered bool) {
	if r.Queued == nil {
		return false
	}
	for _, in := range r.Queued() {
		next := *r
		next.Input, next.text, next.Shared, next.notes = in, in.Text, nil, nil
		if a, found := r.Named(in.Op); found && r.Output == Chat {
			next.Action = a
		}
		var message session.Entry
		var err error
		if next.Subject, err = r.Find(ctx, r.Conversation.Root, map[bool]Target{true: next.Target, false: Selection}[in.Buffer.Text != ""], in); err == nil {
			message, err = next.compose(ctx, r.Output != Chat)
		}
		if err != nil {
			rec.emit(turn.Notice("Not sent (" + err.Error() + "): " + in.Text))
			continue
		}
		rec.emit(turn.Added{Entry: message})
		steered, r.standing = true, next.standing
	}
	return steered
}
