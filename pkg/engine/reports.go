package engine

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"aide/pkg/editor"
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

// showText opens some Markdown in a panel.
func (e *Engine) showText(name, title, markdown string) {
	panel := view.Panel{Name: name, Title: title, Show: "focus"}
	panel.Markdown(markdown)
	panel.Send(e.lua)
}

func (e *Engine) showConfig(editor.Input) error {
	shown := e.models().Redact(e.config().Lua())
	if alias, model := e.models().Chosen(); alias != "" {
		shown = "-- in use: " + strings.TrimSuffix(alias+"/"+model, "/") + "\n" + shown
	}
	e.showText("config", "Configuration", text.Fenced(shown, "lua"))
	return nil
}
