package wire

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"aide/pkg/llm"
)

// filter feeds text to a builder in pieces of that size.
func filter(field, text string, size uint8) (answer, reasoning string, stop llm.Stop) {
	var shown [2]strings.Builder
	builder := NewBuilder(llm.Request{Field: field}, func(event llm.Event) { shown[event.Kind].WriteString(event.Text) })
	for piece := range slices.Chunk([]byte(text), int(size)+1) {
		builder.Text(string(piece))
	}
	builder.End(llm.Finished)
	stop = builder.Reply("", false).Stop
	return shown[llm.TextDelta].String(), shown[llm.ReasoningDelta].String(), stop
}

func TestOnlyALeadingThoughtAndTheNamedFieldAreUnwrapped(t *testing.T) {
	for _, c := range [][3]string{
		{"<think>hm</think>x = 1", "x = 1", "hm"},
		{"\n<think>a<b</think>\n\n    x = 1\n", "    x = 1\n", "a<b"},
		{"  x = '<think>hm</think>'", "  x = '<think>hm</think>'", ""},
		{"<think>never closed</thi", "", "never closed</thi"},
		{"<thi", "<thi", ""},
		{"<thinking>a</think></thinking>\nx", "x", "a</think>"},
		{"<thought>hm</thought>x", "x", "hm"},
		{"<think></think>\r\n\r\n<think>x", "<think>x", ""},
		{"x = '</think>'", "x = '</think>'", ""},
		{"<thinker>", "<thinker>", ""},
		{`<think>hm</think> { "answer" : "a\n\"\u00e9\ud83d\ude00" } `, "a\n\"é😀", "hm"},
		{`{"answer":"\ud83d lone \d \uZ"}`, "\uFFFD lone \\d \\uZ", ""},
		{`{"answers": 1}`, `{"answers": 1}`, ""},
		{`{"answer": 1}`, `{"answer": 1}`, ""},
		{"{", "{", ""},
	} {
		for size := range uint8(len(c[0])) {
			if answer, reasoning, stop := filter("answer", c[0], size); answer != c[1] || reasoning != c[2] || stop != llm.Finished {
				t.Errorf("%q in pieces of %d gave %q, %q, %s", c[0], size+1, answer, reasoning, stop)
			}
		}
	}
}

func FuzzAFieldDecodesAsJSONDoes(f *testing.F) {
	for _, seed := range []string{`plain`, `a\\n\t\/`, `\ud83d\ude00\ud83d\u0041\ud83d\n`, `\udE00 世界`, `\u12`, `x"y`} {
		f.Add(seed, uint8(0))
	}
	f.Fuzz(func(t *testing.T, value string, size uint8) {
		quoted := `"` + strings.ToValidUTF8(value, "?") + `"`
		want, _, _ := filter("f", `{"f":`+quoted+"}", 255)
		_ = json.Unmarshal([]byte(quoted), &want) // where it is not JSON, the cutting must still not matter
		if got, _, _ := filter("f", `{"f":`+quoted+"}", size); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func FuzzThoughtsAreSplitOffWhereverTheTextIsCut(f *testing.F) {
	for _, seed := range []string{"<think>a</think>\n b", " <think><</think</think>", "x<think>", "<think>"} {
		f.Add(seed, uint8(2))
	}
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		answer, reasoning, _ := filter("", text, size)
		name, rest, whole := strings.Cut(strings.TrimLeft(text, whitespace), ">")
		thinks := whole && slices.Contains(thinkTags[:], name+">")
		thought, after, _ := strings.Cut(rest, closing(name+">"))
		if !thinks && (answer != text || reasoning != "") ||
			thinks && (reasoning != thought || strings.TrimLeft(answer, whitespace) != strings.TrimLeft(after, whitespace)) {
			t.Errorf("got %q and %q", answer, reasoning)
		}
	})
}
