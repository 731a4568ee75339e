package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"aide/pkg/editor"
	"aide/pkg/llm"
	"aide/pkg/memory"
	"aide/pkg/prompt"
	"aide/pkg/text"
	"aide/pkg/view"
)

func (e *Engine) showUsage(in editor.Input) error {
	period := cmp.Or(strings.TrimSpace(in.Text), time.Now().Format("2006-01"))
	_, notMonth := time.Parse("2006-01", period)
	if _, notYear := time.Parse("2006", period); notMonth != nil && notYear != nil && period != "all" {
		return fmt.Errorf("%q is no period; give a month such as 2027-01, a year, or all", period)
	}
	sums, err := e.store.Usage(strings.TrimSuffix(period, "all"))
	if err != nil {
		return err
	}
	panel := view.Panel{Name: "usage", Title: "Usage", Show: "focus"}
	view.Usage(&panel.Page, period, sums)
	panel.Send(e.lua)
	return nil
}

func (e *Engine) showConfig(editor.Input) error {
	shown := e.models().Redact(e.config().Lua())
	if alias, model := e.models().Chosen(); alias != "" {
		shown = "-- in use: " + strings.TrimSuffix(alias+"/"+model, "/") + "\n" + shown
	}
	e.showText("config", "Configuration", text.Fenced(shown, "lua"))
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
