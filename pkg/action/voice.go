package action

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"aide/pkg/config"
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

func builtInPersonas() []string {
	personas := []string{"default"}
	for _, name := range promptNames() {
		if persona, found := strings.CutPrefix(name, "persona_"); found {
			personas = append(personas, persona)
		}
	}
	return personas
}

// Personas lists the personas' names.
func (p *Pipeline) Personas() []string {
	names := slices.AppendSeq(builtInPersonas(), maps.Keys(p.Config.Personas))
	slices.Sort(names)
	return slices.Compact(names)
}

// PersonaText is what a persona adds to the system prompt.
func (p *Pipeline) PersonaText(name string) string {
	if own, found := p.Config.Personas[name]; found {
		return own
	}
	return p.promptText("persona_" + name)
}

// Voice is what the user can change for a session.
type Voice struct {
	Persona, System string
	Language        config.Language
}

// voices holds a pipeline's Voice once the user has changed it.
type voices struct {
	mu     sync.Mutex
	chosen *Voice
	stale  map[*session.Conversation]bool
}

// Voice returns the voice in force.
func (p *Pipeline) Voice() Voice {
	p.voices.mu.Lock()
	defer p.voices.mu.Unlock()
	if p.voices.chosen != nil {
		return *p.voices.chosen
	}
	return Voice{p.Config.Persona, p.Config.SystemPrompt, p.Config.Language}
}

// SetVoice changes the voice of new conversations, and of the given ones from their next message.
func (p *Pipeline) SetVoice(voice Voice, also ...*session.Conversation) {
	p.voices.mu.Lock()
	defer p.voices.mu.Unlock()
	if p.voices.chosen = &voice; p.voices.stale == nil {
		p.voices.stale = map[*session.Conversation]bool{}
	}
	for _, conversation := range also {
		p.voices.stale[conversation] = true
	}
}

func (v *voices) takeStale(conversation *session.Conversation) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	defer delete(v.stale, conversation)
	return v.stale[conversation]
}

// WithOptions lays the options of a Lua call over the language settings.
func WithOptions(language config.Language, options map[string]any) (config.Language, error) {
	data, _ := json.Marshal(options) // plain data always encodes
	if err := json.Unmarshal(data, &language); err != nil || language.ContextLines < 0 {
		return language, fmt.Errorf("source, target and learner_level take text, and context_lines a count: %s", data)
	}
	return language, nil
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
		if file.Skipped == nil {
			rules = append(rules, prompt.Part{Tag: "rules", Label: file.Name, Text: file.Text})
		}
	}
	if rules = prompt.Fit(rules, min(r.Config.Context.RulesBudget, prompt.Room(r.model.Window)/4)); len(rules) == 0 {
		return ""
	}
	return "Follow the project's rules:\n\n" + prompt.Join(rules)
}
