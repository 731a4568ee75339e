package engine

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"aide/pkg/action"
	"aide/pkg/editor"
	"aide/pkg/llm"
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
	var next action.Sent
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
			drawSent(&panel.Page, next)
		}
		panel.Gap()
		panel.Markdown("## Last sent")
		if last, found := pipeline.Last(); found {
			drawSent(&panel.Page, last)
		} else {
			panel.Line("Nothing yet.", "Dim")
		}
		panel.Send(e.lua)
	})
	return nil
}

func drawSent(page *view.Page, sent action.Sent) {
	heading := fmt.Sprintf("%s: about %s tokens", sent.Model.Origin(), view.Tokens(sent.Tokens))
	if sent.Model.Window > 0 {
		heading += " of " + view.Tokens(prompt.Room(sent.Model.Window))
	}
	if sent.Counted.Input > 0 {
		heading += fmt.Sprintf("; the server counted %s, %s cached", view.Tokens(sent.Counted.Input), view.Tokens(sent.Counted.Cached))
	}
	page.Line(heading, "Dim")
	fold := func(tokens int, label, gist, body string) {
		page.Fold(fmt.Sprintf("%s, %s tok: %s", label, view.Tokens(tokens), text.Clip(gist, 50)), "Tool", text.Visible(body))
	}
	if sent.System != "" {
		fold(llm.Tokens(len(sent.System)), "system", text.Lines(sent.System)[0], sent.System)
	}
	if len(sent.Tools) > 0 {
		var names, lines []string
		for _, tool := range sent.Tools {
			definition, _ := json.Marshal(tool) // plain data always encodes
			names, lines = append(names, tool.Name), append(lines, string(definition))
		}
		fold(prompt.Size(llm.Request{Tools: sent.Tools}), "tools", strings.Join(names, " "), text.Join(lines))
	}
	for _, message := range sent.Messages {
		for _, part := range message.Parts {
			label, gist, body := string(part.Kind), text.LastLine(part.Text), part.Text
			switch {
			case part.Kind == llm.TextPart && strings.HasSuffix(body, "</summary>"):
				label, gist = "summary", text.Lines(body)[0]
			case part.Kind == llm.TextPart:
				label = map[bool]string{true: "user", false: "assistant"}[message.Role == llm.User]
			case part.Image != nil:
				gist = part.Image.MIME
			case part.Kind == llm.CallPart:
				gist, body = part.Call.Name+" "+part.Call.Arguments, part.Call.Arguments
			case part.Kind == llm.ResultPart:
				gist = text.Lines(body)[0]
			}
			fold(llm.Message{Parts: []llm.Part{part}}.Tokens(), label, gist, body)
		}
	}
}
