package action

import (
	"context"
	"embed"
	"strings"

	"aide/pkg/memory"
	"aide/pkg/prompt"
	"aide/pkg/session"
)

//go:embed prompts
var prompts embed.FS

// promptText returns a prompt by name, the user's before the built-in one; empty when there is none.
func (p *Pipeline) promptText(name string) string {
	if own, overridden := p.Config.Prompts[name]; overridden {
		return own
	}
	data, _ := prompts.ReadFile("prompts/" + name + ".md")
	return strings.TrimSpace(string(data))
}

func promptNames() (names []string) {
	files, _ := prompts.ReadDir("prompts") // it is embedded
	for _, file := range files {
		names = append(names, strings.TrimSuffix(file.Name(), ".md"))
	}
	return names
}

// fill puts the request's languages into a prompt.
func (r *Request) fill(template string) string {
	source := r.language.Source
	if source == "auto" {
		source = "whatever language it is in"
	}
	return strings.NewReplacer("{{source}}", source, "{{target}}", r.language.Target, "{{level}}", r.language.LearnerLevel).Replace(template)
}

// task is the action's own instruction.
func (r *Request) task() string {
	_, overridden := r.Config.Prompts[r.Op()]
	switch asked := r.promptText(r.Op() + "_asked"); {
	case r.Prompt != "":
		return r.fill(r.Prompt)
	case asked != "" && r.text != "" && !overridden:
		return r.fill(asked)
	}
	return r.fill(r.promptText(r.Op()))
}

// Rules reads a project's rules files. None that is a secret, or leads outside, is among those sent.
func (p *Pipeline) Rules(ctx context.Context, root string) []memory.File {
	notes := p.Notes(ctx, root)
	return memory.Rules(notes.Project, notes.Allow)
}

// settleSystem gives a conversation its system prompt, which then stays unless the user changes the voice.
func (r *Request) settleSystem(ctx context.Context) {
	out, voice := outputs()[r.Output], r.Voice()
	if stale := r.voices.takeStale(r.Conversation); out.system == "" || r.Conversation.State().System != "" && !stale {
		return
	}
	texts := []string{r.fill(r.promptText(out.system))}
	if out.speaks {
		texts = append(texts, r.PersonaText(voice.Persona))
	}
	if texts = append(texts, voice.System); out.speaks && r.Config.ReplyLanguage != "" {
		texts = append(texts, "Reply in "+r.Config.ReplyLanguage+". Leave code and names as they are.")
	}
	if r.Output == Language {
		texts = append(texts, r.fill(r.promptText("language_pair")))
	} else {
		texts = append(texts, r.rules(ctx), r.orientation(ctx))
	}
	r.Conversation.Update(func(state *session.State) { state.System = prompt.Join(nil, texts...) })
}

func (r *Request) rules(ctx context.Context) string {
	var rules []prompt.Part
	for _, file := range r.Rules(ctx, r.Conversation.Root) {
		if file.Skipped != nil {
			r.omitted.add(file.Name, file.Skipped.Error())
		} else {
			rules = append(rules, prompt.Part{Tag: "rules", Label: file.Name, Text: file.Text})
		}
	}
	if rules = prompt.Fit(rules, min(r.Config.Context.RulesBudget, prompt.Room(r.model.Window)/4)); len(rules) == 0 {
		return ""
	}
	return "Follow the project's rules:\n\n" + prompt.Join(rules)
}
