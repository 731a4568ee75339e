package provider

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"aide/pkg/llm"
)

var callID = regexp.MustCompile(`"(?:id|call_id|tool_call_id|tool_use_id)":"(\w*)"`)

// expectPairs holds that the last request has that many call ids, each on one call and one result.
func (m *mock) expectPairs(want int) {
	m.t.Helper()
	counts := map[string]int{}
	for _, match := range callID.FindAllSubmatch(m.last().body, -1) {
		counts[string(match[1])]++
	}
	delete(counts, "rs")
	for id, count := range counts {
		if id == "" || count != 2 || len(counts) != want {
			m.t.Fatalf("the ids are %v", counts)
		}
	}
}

func TestEmptyAndRepeatedIDsArePairedOnEveryWire(t *testing.T) {
	eachWire(t, func(t *testing.T, kind, stream string) {
		for _, id := range []string{`""`, `"a"`, `null`} {
			server := serve(t, say(strings.NewReplacer(`id":"a"`, `id":`+id, `id":"b"`, `id":`+id).Replace(stream)))
			model, request := server.model(kind, ""), withTools("read", "list")
			for range 3 {
				got := ask(t, model, request)
				equal(t, got.calls(), `read{"n":1} list{}`)
				request = answered(t, request, got.Reply)
			}
			server.expectPairs(4)
		}
	})
}

func TestAnIDIsUniqueThoughItsFirstUseWasOutOfSight(t *testing.T) {
	eachWire(t, func(t *testing.T, kind, stream string) {
		server := serve(t, say(stream))
		model := server.model(kind, "")
		reply := ask(t, model, question()).Reply
		ask(t, model, answered(t, answered(t, question(), reply), reply))
		server.expectPairs(4)
	})
}

func TestCallsCountWhateverTheStopReason(t *testing.T) {
	eachWire(t, func(t *testing.T, kind, stream string) {
		stream = strings.NewReplacer(`reason":"tool_calls"`, `reason":"stop"`, `reason":"tool_use"`, `reason":"end_turn"`).Replace(stream)
		got := ask(t, serve(t, say(stream)).model(kind, ""), question())
		equal(t, []any{got.calls(), got.Stop}, []any{`read{"n":1} list{}`, llm.Finished})
	})
}

func TestAnthropicCallsStayApartWithoutTheirIndexes(t *testing.T) {
	stream := regexp.MustCompile(`"index":\d,`).ReplaceAllString(fixture(t, "anthropic.stream"), "")
	equal(t, ask(t, serve(t, say(stream)).model("anthropic", ""), question()).calls(), `read{"n":1} list{}`)
}

func TestResponsesCallsAreTakenOnceFromWhicheverEventsHaveThem(t *testing.T) {
	item := func(n int, arguments string) string {
		return fmt.Sprintf(`{"type":"function_call","id":"fc%d","call_id":"c%[1]d","name":"f","arguments":%q}`, n, arguments)
	}
	event := func(kind string, n int, arguments string) string {
		return fmt.Sprintf(`{"type":"response.output_item.%s","output_index":%d,"item":%s}`, kind, n, item(n, arguments))
	}
	piece := func(n int, text string) string {
		return fmt.Sprintf(`{"type":"response.function_call_arguments.delta","item_id":"fc%d","output_index":%[1]d,"delta":%q}`, n, text)
	}
	const one, two, message = `{"n":1}`, `{"n":2}`, `{"type":"message","content":[{"text":"x"}]}`
	said := []string{`{"type":"response.output_item.done","item":` + message + `}`}
	streamed := []string{event("added", 1, ""), event("added", 2, ""), piece(1, `{"n"`), piece(2, two), piece(1, ":1}")}
	done, emptyDone := []string{event("done", 1, one), event("done", 2, two)}, []string{event("done", 1, ""), event("done", 2, "")}
	bare := []string{`{"type":"response.completed"}`}
	whole := []string{`{"type":"response.completed","response":{"output":[` + message + "," + item(1, one) + "," + item(2, two) + `]}}`}
	for name, parts := range map[string][][]string{
		"all": {streamed, done, whole}, "deltas": {streamed, bare}, "deltas and the end": {streamed, whole}, "empty items": {streamed, emptyDone, bare},
		"the end": {whole}, "one item": {done[:1], whole}, "half the deltas": {streamed[:3], done, bare},
	} {
		got := ask(t, serve(t, say(events(slices.Concat(said, slices.Concat(parts...))...))).model("openai", ""), question())
		equal(t, []string{name, got.Message.Text(), got.calls()}, []string{name, "x", "f" + one + " f" + two})
	}
}

func TestNoArgumentsInAnyFormAreAnEmptyObject(t *testing.T) {
	for _, arguments := range []string{"", " ", "null", "[]", "{}{}"} {
		equal(t, ask(t, serve(t, chatReply(call(`"id":"a",`, "f", arguments))).model("openai_compat", ""), question()).calls(), "f{}")
	}
}

func TestAToolIsListedOnce(t *testing.T) {
	server := serve(t, chatReply())
	ask(t, server.model("openai_compat", ""), withTools("f", "g", "f"))
	server.expect("tools.1.function.name", `"g"`)
	server.expect("tools.2", "")
}
