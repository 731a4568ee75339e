package action

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"aide/pkg/config"
	"aide/pkg/session"
)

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
