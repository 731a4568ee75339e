package engine

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"aide/pkg/action"
	"aide/pkg/editor"
	"aide/pkg/session"
	"aide/pkg/text"
)

// revoice changes the system prompt, also of the conversations that are open.
func (e *Engine) revoice(change func(*action.Voice)) {
	pipeline := e.pipeline.Load()
	voice := pipeline.Voice()
	if change(&voice); voice == pipeline.Voice() {
		return
	}
	var open []*session.Conversation
	for _, t := range e.threads {
		open = append(open, t.conversation)
	}
	e.setVoice(voice, open...)
}

func (e *Engine) setVoice(voice action.Voice, also ...*session.Conversation) {
	e.voiced = true
	e.pipeline.Load().SetVoice(voice, also...)
	kept, _ := json.Marshal(voice) // plain data always encodes
	e.lua.Send("voice.keep", string(kept))
}

// takeUpVoice goes on with the voice of the host before this one.
func (e *Engine) takeUpVoice(kept string) {
	var voice action.Voice
	if !e.voiced && kept != "" && json.Unmarshal([]byte(kept), &voice) == nil {
		e.voiced = true
		e.pipeline.Load().SetVoice(voice)
	}
}

func (e *Engine) personaNames(editor.Input) []string { return e.pipeline.Load().Personas() }

func (e *Engine) choosePersona(in editor.Input) error {
	pipeline, name := e.pipeline.Load(), strings.TrimSpace(in.Text)
	names := pipeline.Personas()
	use := func(i int) error {
		e.revoice(func(voice *action.Voice) { voice.Persona = names[i] })
		e.inform("persona: " + names[i])
		return nil
	}
	if i := slices.Index(names, name); i >= 0 {
		return use(i)
	}
	if name != "" {
		return fmt.Errorf("there is no persona %q; there are: %s", name, strings.Join(names, ", "))
	}
	var labels []string
	for _, name := range names {
		labels = append(labels, strings.TrimSpace(current(name, name == pipeline.Voice().Persona)+"  "+text.Clip(pipeline.PersonaText(name), 50)))
	}
	e.choose("Persona", labels, use)
	return nil
}

func (e *Engine) editSystem(in editor.Input) error {
	switch {
	case in.Bang && text.Blank(in.Text):
		in.Text = e.config().SystemPrompt
	case text.Blank(in.Text):
		e.lua.Send("draft.edit", map[string]string{
			"name": "system", "title": "Added to the system prompt; :w applies it for this session", "text": e.pipeline.Load().Voice().System,
		})
		return nil
	}
	return e.setSystem(in)
}

func (e *Engine) setSystem(in editor.Input) error {
	e.revoice(func(voice *action.Voice) { voice.System = strings.TrimSpace(in.Text) })
	e.inform("the system prompt is set for this session")
	return nil
}
