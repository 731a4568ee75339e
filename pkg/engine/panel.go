package engine

import "aide/pkg/view"

var answerKeys = []view.Key{{Name: "accept", Label: "accept", Op: "accept_at"}, {Name: "reject", Label: "reject", Op: "reject_at"}}

func (e *Engine) closePanel(name string) { e.lua.Send("panel.close", map[string]string{"name": name}) }

// showText opens some Markdown in a panel.
func (e *Engine) showText(name, title, markdown string) {
	panel := view.Panel{Name: name, Title: title, Show: "focus"}
	panel.Markdown(markdown)
	panel.Send(e.lua)
}

// choose shows a picker, and gives the index of the user's choice to a job on the loop.
func (e *Engine) choose(title string, labels []string, then func(int) error) {
	var picked int // counts from 1
	e.background(func() error {
		return e.lua.Stream(e.ctx, "pick.one", map[string]any{"title": title, "labels": labels}, nil, &picked)
	}, func(err error) {
		if err == nil && picked > 0 {
			err = then(picked - 1)
		}
		e.fail(err)
	})
}

func current(label string, is bool) string {
	if is {
		return label + " (current)"
	}
	return label
}
