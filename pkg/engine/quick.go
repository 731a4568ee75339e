package engine

import (
	"cmp"
	"strings"

	"aide/pkg/action"
	"aide/pkg/text"
	"aide/pkg/turn"
)

// A reply within these bounds is shown as a notification.
const briefLines, briefBytes = 4, 320

// quickReport is the state of a request that reports by notifications.
type quickReport struct {
	ID   int    `msgpack:"id"`
	Text string `msgpack:"text"`
	// Long says that the reply needs the popup.
	Long bool `msgpack:"long"`
}

// reporting adds notifications to a request's show and deliver.
func (e *Engine) reporting(r *action.Request, show func([]turn.Event), deliver func(error) error) (func([]turn.Event), func(error) error) {
	report := quickReport{ID: e.nextID(), Text: "thinking"}
	e.lua.Send("quick.progress", report)
	return func(events []turn.Event) {
			show(events)
			before := report.Text
			for _, event := range events {
				switch event := event.(type) {
				case turn.Working:
					report.Text = text.Clip(event.Title, 60)
				case turn.State:
					report.Text = cmp.Or(string(event), "thinking")
				case turn.Added:
					if calls := event.Calls(); len(calls) > 0 {
						report.Text = text.Clip(calls[0].Name, 60)
					}
				case turn.Notice:
					e.warn(string(event))
				}
			}
			if report.Text != before {
				e.lua.Send("quick.progress", report)
			}
		}, func(err error) error {
			if report.Text = ""; err == nil {
				report.Text = cmp.Or(text.Visible(strings.TrimSpace(r.Reply)), "done")
				report.Long = len(report.Text) > briefBytes || len(text.Lines(report.Text)) > briefLines
			}
			e.lua.Send("quick.finish", report)
			return deliver(err)
		}
}
