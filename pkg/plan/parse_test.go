package plan

import (
	"reflect"
	"testing"
)

func TestParse(t *testing.T) {
	edit, run := Step{Kind: EditStep, Title: "Fix a.go"}, Step{Kind: CommandStep, Title: "Run `make`", Command: "make"}
	for reply, want := range map[string][]Step{
		"Here:\n\n1. Fix a.go\n2) Run `make`\n\nGood luck.": {edit, run},
		"```json\n[\"Fix a.go\", \"Run `make`\"]\n```":      {edit, run},
		`{"steps":[{"type":"patch","title":"Fix a.go"},{"type":"test","command":"make"},{"type":"inspect","title":"See it"}]}`: {
			edit, {Kind: CommandStep, Title: "make", Command: "make"}, {Kind: NoteStep, Title: "See it"},
		},
		"1. Fix a.go\n   1. first\n2. Test it\n```sh\n3. x\n```": {
			{Kind: EditStep, Title: "Fix a.go", Details: "1. first"},
			{Kind: CommandStep, Title: "Test it", Details: "```sh\n3. x\n```", Command: "3. x"},
		},
		"1. Make `run` call `stop`": {{Kind: EditStep, Title: "Make `run` call `stop`"}},
		"I cannot plan this.":       nil,
	} {
		if got := Parse(reply); !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v, want %+v", reply, got, want)
		}
	}
}
