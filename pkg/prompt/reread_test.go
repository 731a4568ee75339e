package prompt

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"aide/pkg/llm"
)

func file(count int) (lines []string) {
	for n := range count {
		lines = append(lines, map[bool]string{true: "", false: fmt.Sprint(n, "|line ", n)}[n%4 == 3])
	}
	return lines
}

func read(lines []string, first int, notes string) string {
	var result strings.Builder
	for i := range lines {
		result.WriteString(Numbered(lines, first, i) + "\n")
	}
	return result.String() + notes
}

func TestARereadSaysWhatChanged(t *testing.T) {
	whole := read(file(100), 1, "")
	for name, c := range map[string][3]string{
		"the same, with news":        {whole, whole + "\n<editor>", "Lines 1-100 are unchanged since you read them.\n\n<editor>"},
		"a range of it":              {whole, read(file(100)[11:60], 12, GoOn), "Lines 12-60 are unchanged since you read them.\n" + GoOn},
		"its empty last line gone":   {whole, read(file(99), 1, ""), "Changes since you last read it:\n@@ -98,3 +98,2 @@\n 97|line 97\n 98|line 98\n-\n"},
		"more than was read":         {read(file(90), 1, GoOn), whole, whole},
		"after a collapsed result":   {"[Read a: gone]", whole, whole},
		"a range whose lines moved":  {whole, read(file(100)[10:60], 12, GoOn), read(file(100)[10:60], 12, GoOn)},
		"an outline that is as long": {"1-5 func a()\n", "1-5 func a()\n", "1-5 func a()\n"},
	} {
		var history []llm.Message
		for i, result := range c[:2] {
			call := llm.NewCall(fmt.Sprint(i), "read_file", `{"path":"a"}`)
			history = append(history,
				llm.Message{Role: llm.Assistant, Parts: []llm.Part{{Kind: llm.CallPart, Call: call}}},
				llm.Message{Role: llm.ToolRole, Parts: []llm.Part{llm.Result(call, result, false)}})
		}
		sent := Rereads(history)
		if got := sent[3].Parts[0].Text; got != c[2] {
			t.Errorf("%s: got %q, want %q", name, got, c[2])
		}
		if !reflect.DeepEqual(sent[:3], history[:3]) || history[3].Parts[0].Text != c[1] {
			t.Errorf("%s: the cached prefix or the stored history has changed", name)
		}
	}
}
