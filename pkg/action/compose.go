package action

import (
	"cmp"
	"context"

	"aide/pkg/llm"
	"aide/pkg/memory"
	"aide/pkg/permit"
	"aide/pkg/project"
	"aide/pkg/prompt"
	"aide/pkg/session"
)

func said(sent, typed string) session.Entry {
	return session.Entry{Message: llm.Say(llm.User, sent), Typed: typed}
}

// compose makes the user's message. A follow-up carries no context, since the conversation has it.
func (r *Request) compose(ctx context.Context, followUp bool) (session.Entry, error) {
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
	if !followUp {
		if err := r.admit(ctx, r.Subject); err != nil {
			return session.Entry{}, err
		}
		parts, err := r.gather(ctx)
		if err != nil {
			return session.Entry{}, err
		}
		texts = append(texts, r.Subject.heading(), prompt.Join(parts), promptText(r.Op()))
		if !r.Subject.None {
			notes = append(notes, r.Subject.Label())
		}
	}
	if texts = append(texts, r.text); r.Output == Edit {
		texts = append(texts, promptText(r.Subject.Placement))
	}
	entry := said(prompt.Join(nil, texts...), cmp.Or(r.text, ":AI"+r.Action.Name))
	entry.Notes = notes
	return entry, nil
}

// admit passes a range that the user chose through the gate.
func (r *Request) admit(ctx context.Context, s *Subject) error {
	if s.None || s.File.Abs == "" {
		return nil
	}
	return r.gate.Send(ctx, s.File, permit.Chosen)
}

// system makes a conversation's system prompt.
func (r *Request) system(ctx context.Context) string {
	var rules []prompt.Part
	for _, file := range memory.Rules(r.gate.Project, func(path project.Path) error { return r.gate.Send(ctx, path, permit.Automatic) }) {
		if file.Skipped == nil {
			rules = append(rules, prompt.Part{Tag: "rules", Label: file.Name, Text: file.Text})
		}
	}
	texts := []string{promptText(outputs[r.Output].system)}
	if rules = prompt.Fit(rules, min(r.Config.Context.RulesBudget, prompt.Room(r.model.Window)/4)); len(rules) > 0 {
		texts = append(texts, "Follow the project's rules:", prompt.Join(rules))
	}
	return prompt.Join(nil, texts...)
}
