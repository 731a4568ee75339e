package action

import (
	"cmp"
	"context"
	"slices"

	"aide/pkg/llm"
	"aide/pkg/permit"
	"aide/pkg/prompt"
	"aide/pkg/session"
)

func said(sent, typed string) session.Entry {
	return session.Entry{Message: llm.Say(llm.User, sent), Typed: typed}
}

// compose makes the user's message. A follow-up carries no context, since the conversation has it.
func (r *Request) compose(ctx context.Context, followUp bool) (session.Entry, error) {
	if again := r.Again; again != nil {
		r.Again = nil
		return *again, cmp.Or(r.checkImages(again.Parts), r.gate.Resend(ctx, again.Guarded))
	}
	var texts, notes []string
	if r.News != nil {
		texts = r.News()
	}
	for _, in := range r.Shared {
		shared, err := r.Find(ctx, r.Conversation.Root, Selection, in)
		if err == nil {
			err = r.admit(ctx, shared)
		}
		if err != nil {
			return session.Entry{}, err
		}
		texts = append(texts, shared.heading(), prompt.Join(prompt.Fit(shared.parts(), r.Config.Context.Budget)))
		notes = append(notes, shared.Label())
	}
	task := ""
	if !followUp {
		if err := r.admit(ctx, r.Subject); err != nil {
			return session.Entry{}, err
		}
		parts, err := r.gather(ctx)
		if err != nil {
			return session.Entry{}, err
		}
		texts, task = append(texts, r.Subject.heading(), prompt.Join(parts)), r.task()
		if !r.Subject.None {
			notes = append(notes, r.Subject.Label())
		}
	}
	along, err := r.pack(ctx)
	if err != nil {
		return session.Entry{}, err
	}
	if texts = append(append(texts, along.texts...), task, r.text); r.Output == Edit {
		texts = append(texts, r.promptText(r.Subject.Placement))
	}
	if r.Output != Bare {
		texts = append(texts, r.Config.PromptSuffix)
	}
	entry := said(prompt.Join(nil, texts...), r.typed())
	entry.Notes = slices.Concat(notes, r.notes, along.notes)
	entry.Parts, entry.Fleeting = append(entry.Parts, along.images...), prompt.Join(along.excerpts)
	return entry, r.checkImages(entry.Parts)
}

// admit passes a range that the user chose through the gate.
func (r *Request) admit(ctx context.Context, s *Subject) error {
	if s.None {
		return nil
	}
	file := s.File
	if file.Abs == "" { // it may still show a secret, as scp://host/.env does
		if file, _ = r.gate.Project.Resolve(s.Name); file.Abs == "" {
			file, _ = r.gate.Project.Resolve("/" + s.Name)
		}
		if s.Name == "" || !file.Secret {
			return nil
		}
	}
	return r.gate.Send(ctx, file, permit.Chosen)
}
