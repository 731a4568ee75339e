package engine

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"aide/pkg/action"
	"aide/pkg/editor"
	"aide/pkg/llm"
	"aide/pkg/memory"
	"aide/pkg/prompt"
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

func current(label string, is bool) string {
	if is {
		return label + " (current)"
	}
	return label
}

func (e *Engine) editSystem(in editor.Input) error {
	switch {
	case in.Bang && text.Blank(in.Text):
		in.Text = e.config().SystemPrompt
	case text.Blank(in.Text):
		e.lua.Send("voice.edit", map[string]string{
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

func (e *Engine) showRules(in editor.Input) error {
	pipeline := e.pipeline.Load()
	voice, tokens := pipeline.Voice(), 0
	var sections []string
	section := func(title, body string) {
		if body != "" {
			sections = append(sections, "## "+title, text.Fenced(body, ""))
		}
	}
	for _, file := range pipeline.Rules(e.ctx, rootOf(in)) {
		if tokens += llm.Tokens(len(file.Text)); file.Skipped != nil {
			sections = append(sections, "## "+file.Name, "Left out: "+file.Skipped.Error())
		}
		section(file.Name, file.Text)
	}
	if len(sections) == 0 {
		sections = []string{"This project has no rules. They are read from " + strings.Join(memory.RuleFiles, ", ") + "."}
	}
	if budget := e.config().Context.RulesBudget; tokens > budget {
		sections = slices.Insert(sections, 0, fmt.Sprintf("These are about %d tokens, and are cut to %d (`context.rules_budget`).", tokens, budget))
	}
	section("Persona: "+voice.Persona, pipeline.PersonaText(voice.Persona))
	section("Your system prompt", voice.System)
	section("Reply language", e.config().ReplyLanguage)
	section("Prompt suffix", e.config().PromptSuffix)
	e.showText("rules", "Rules", prompt.Join(nil, sections...))
	return nil
}

func (e *Engine) showMenu(in editor.Input) error {
	actions := slices.DeleteFunc(e.pipeline.Load().Actions(), func(a action.Action) bool { return !a.Fits(in) })
	var labels []string
	for _, a := range actions {
		labels = append(labels, fmt.Sprintf("%-20s %s", ":AI"+a.Name, text.Clip(a.Help, 52)))
	}
	e.choose("aide", labels, func(i int) error {
		e.lua.Send("command.chosen", map[string]string{"op": actions[i].Op()})
		return nil
	})
	return nil
}
