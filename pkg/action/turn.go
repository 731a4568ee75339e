package action

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"aide/pkg/change"
	"aide/pkg/llm"
	"aide/pkg/prompt"
	"aide/pkg/session"
	"aide/pkg/turn"
)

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
		if in.Buffer.Text == "" {
			next.Target = Selection
		}
		var message session.Entry
		var err error
		if next.Subject, err = r.Find(ctx, r.Conversation.Root, next.Target, in); err == nil {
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
