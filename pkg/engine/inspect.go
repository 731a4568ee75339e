package engine

import (
	"cmp"

	"aide/pkg/editor"
	"aide/pkg/prompt"
	"aide/pkg/text"
	"aide/pkg/view"
)

// inspect shows what the chat would send with a message, and what was sent last.
func (e *Engine) inspect(in editor.Input) error {
	pipeline, t := e.pipeline.Load(), e.chatThread(in)
	in.Text = cmp.Or(in.Text, "(your next message)")
	r := e.chatRequest(t, in)
	for _, it := range e.setsOf(t) {
		r.Changes = it.changes
	}
	r.Shared, r.Memory = t.shared, &t.memory
	var next prompt.Sent
	e.background(func() (err error) {
		next, err = pipeline.Preview(e.ctx, r)
		return err
	}, func(err error) {
		panel := view.Panel{Name: "inspect", Title: "Requests (za opens a part)", Show: "focus"}
		panel.Markdown("## Next in the chat")
		for _, notice := range next.Notices {
			panel.Line(text.Visible(notice), "Warn")
		}
		if err != nil {
			panel.Line(e.models().Redact(err.Error()), "Error")
		} else {
			view.Sent(&panel.Page, next)
		}
		panel.Gap()
		panel.Markdown("## Last sent")
		if last, found := pipeline.Last(); found {
			view.Sent(&panel.Page, last)
		} else {
			panel.Line("Nothing yet.", "Dim")
		}
		panel.Send(e.lua)
	})
	return nil
}
