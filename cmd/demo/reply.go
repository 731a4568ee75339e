package main

import (
	"regexp"
	"strings"

	"aide/pkg/harness/script"
)

const chatReply = "This is a scripted reply: **no model** is connected, and nothing read your message.\n\n" +
	"For real answers, set a key such as `ANTHROPIC_API_KEY` or `OPENAI_API_KEY`, or start Ollama, " +
	"then `make run` again. Code in an answer looks like this:\n\n" +
	"```python\ndef add(left, right):\n    return left + right\n```\n"

// reply stands in for a model. It knows one edit, the sample's wrong sign, and marks any other selection.
func reply(request script.Request) []script.Step {
	text := request.Text()
	selections := regexp.MustCompile("(?s)<selection>\n(`{3,})([^\n]*)\n(.*?)\n`{3,}\n</selection>").FindAllStringSubmatch(text, -1)
	if len(selections) == 0 || strings.Contains(string(request.Body), `"tools":`) {
		return words(chatReply)
	}
	last := selections[len(selections)-1]
	fence, language, code := last[1], last[2], last[3]
	label := "  # scripted, no model"
	if language == "lua" {
		label = " -- scripted, no model"
	}
	edited := strings.Replace(code, "left - right", "left + right"+label, 1)
	if edited == code {
		edited += label
	}
	return words(fence + language + "\n" + edited + "\n" + fence)
}

func words(text string) []script.Step {
	var steps []script.Step
	for word := range strings.SplitAfterSeq(text, " ") {
		steps = append(steps, script.Say(word))
	}
	return steps
}
