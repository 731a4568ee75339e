package engine

import (
	"cmp"

	"aide/pkg/action"
	"aide/pkg/text"
	"aide/pkg/turn"
	"aide/pkg/workspace"
)

// spinner marks a request's range with the latest line of its output.
type spinner struct {
	ID    int    `msgpack:"id"`
	Buf   int    `msgpack:"buf"`
	Tick  int    `msgpack:"tick"` // 0 places it whatever the buffer holds
	Start int    `msgpack:"start"`
	End   int    `msgpack:"stop"`
	Label string `msgpack:"label"`
	Text  string `msgpack:"text"`

	tail string
}

// runSpinning runs a request under a spinner, and delivers its reply if that is whole.
func (e *Engine) runSpinning(r *action.Request, deliver func() error) {
	var s spinner
	e.run(r, func(events []turn.Event) { e.spin(&s, r, events) }, func(err error) error {
		if e.stopSpinner(&s); err != nil {
			return err
		}
		return deliver()
	})
}

func (e *Engine) spin(s *spinner, r *action.Request, events []turn.Event) {
	before := s.Text
	for _, event := range events {
		switch event := event.(type) {
		case turn.Began:
			s.Label, s.Text = event.Model.Model, text.Clip(cmp.Or(r.Input.Text, r.Help), 120)
			before = s.Text
			e.anchor(s, r)
		case turn.Text:
			s.tail = s.tail[max(len(s.tail)-400, 0):] + string(event)
			s.Text = cmp.Or(text.Clip(text.LastLine(s.tail), 120), s.Text)
		case turn.Reasoning:
			s.Text = "thinking…"
		case turn.State:
			s.Text = cmp.Or(string(event), "…")
		case turn.Working:
			s.Text = text.Clip(event.Title, 120)
		case turn.Notice:
			e.warn(string(event))
		}
	}
	if s.Text != before && s.ID != 0 {
		e.lua.Send("progress.update", *s)
	}
}

// anchor puts the spinner where the subject is now, which the user's typing may have moved.
func (e *Engine) anchor(s *spinner, r *action.Request) {
	subject := r.Subject
	s.ID, s.Buf, s.Tick, s.Start, s.End = e.nextID(), subject.Buf, subject.Tick, subject.Range.Start, subject.Range.End
	var placed bool
	if subject.None {
		s.Tick, s.Start, s.End = 0, r.Input.Cursor.Row, r.Input.Cursor.Row+1
	}
	if e.lua.Call(e.ctx, "progress.show", *s, &placed) != nil || placed {
		return
	}
	if doc, err := e.files.Peek(e.ctx, workspace.Ref{Buf: subject.Buf}); err == nil {
		s.Tick = 0
		s.Start, s.End = rowsNow(subject, doc)
		e.lua.Send("progress.show", *s)
	}
}

func rowsNow(subject *action.Subject, doc workspace.Doc) (start, end int) {
	typed := text.Diff(subject.Lines, doc.Lines)
	return text.Follow(subject.Range.Start, typed), text.Follow(subject.Range.End-1, typed) + 1
}

func (e *Engine) stopSpinner(s *spinner) {
	if s.ID != 0 {
		e.lua.Send("progress.hide", *s)
		s.ID = 0
	}
}
