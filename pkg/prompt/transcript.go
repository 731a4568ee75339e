package prompt

import (
	"strings"

	"aide/pkg/llm"
)

// Transcript gives what was said, called and answered as parts, for a model that was not there.
func Transcript(messages []llm.Message) (parts []Part) {
	for _, message := range messages {
		tag := map[llm.Role]string{llm.User: "user", llm.Assistant: "assistant", llm.ToolRole: "tool_result"}[message.Role]
		for _, part := range message.Parts {
			switch {
			case part.Kind == llm.CallPart:
				parts = append(parts, Part{Tag: "tool_call", Text: part.Call.Name + " " + part.Call.Arguments})
			case part.Kind != llm.ReasoningPart && strings.TrimSpace(part.Text) != "":
				parts = append(parts, Part{Tag: tag, Text: part.Text})
			}
		}
	}
	return parts
}
