package agent

import (
	"strings"
	"testing"

	"aide/pkg/llm"
)

func TestOnlyJSONThatIsMeantAsACallRuns(t *testing.T) {
	const call = `{"name": "grep", "arguments": {"pattern": "x"}}`
	for reply, want := range map[string]int{
		"Reading.<tool_call>\nCALL\n</tool_call>": 1,
		"Like so: <tool_call>CALL</tool_call>":    0,
		"CALL":                                    1,
		"```json\nCALL\n```":                      1,
		"Looking.\n<tool_call>\nCALL\n</tool_call>\n<tool_call>CALL</tool_call>": 2,
		`{"tool": "grep", "args": "{\"pattern\": \"x\"}"}`:                       1,

		"For example:\nCALL":                         0,
		"For example:\n```json\nCALL\n```":           0,
		"```json\nCALL\n```\nThat is how.":           0,
		"So:\n```\n<tool_call>CALL</tool_call>\n```": 0,
		"Write `<tool_call>CALL</tool_call>`":        0,
		"<tool_call>CALL</tool_call>\nis the form.":  0,
		"> CALL":                           0,
		`{"name": "Ada", "arguments": {}}`: 0,
		`{"name": "grep", "description": "", "parameters": {}}`: 0,
		`{"name": "grep", "arguments": {"pattern": "x"`:         0,
		"": 0,
	} {
		message := llm.Say(llm.Assistant, strings.ReplaceAll(reply, "CALL", call))
		liftCalls(&message, []string{"grep"})
		if len(message.Calls()) != want || want > 0 && message.Calls()[0].Arguments != `{"pattern": "x"}` {
			t.Errorf("%q gave %+v", reply, message)
		}
	}
}
