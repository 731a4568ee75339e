package view

import (
	"encoding/json"
	"fmt"
	"strings"

	"aide/pkg/llm"
	"aide/pkg/prompt"
	"aide/pkg/text"
)

// Sent draws a request part by part, each in a fold.
func Sent(page *Page, sent prompt.Sent) {
	heading := fmt.Sprintf("%s: about %s tokens", sent.Model.Origin(), Tokens(sent.Tokens))
	if sent.Model.Window > 0 {
		heading += " of " + Tokens(prompt.Room(sent.Model.Window))
	}
	if sent.Counted.Input > 0 {
		heading += fmt.Sprintf("; the server counted %s, %s cached", Tokens(sent.Counted.Input), Tokens(sent.Counted.Cached))
	}
	page.Line(heading, "Dim")
	fold := func(tokens int, label, gist, body string) {
		page.Fold(fmt.Sprintf("%s, %s tok: %s", label, Tokens(tokens), text.Clip(gist, 50)), "Tool", text.Visible(body))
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
			case part.Kind == llm.TextPart && message.Role == llm.User:
				label = "user"
			case part.Kind == llm.TextPart:
				label = "assistant"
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
