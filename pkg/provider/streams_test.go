package provider

import (
	"strings"
	"testing"

	"aide/pkg/llm"
)

// halves cuts a fixture between the events that say "Look " and "世界".
func halves(stream string) (start, rest string) {
	cut := strings.LastIndex(stream[:strings.Index(stream, "世界")], "\n") + 1
	return stream[:cut], stream[cut:]
}

func TestAnErrorInsideAStreamKeepsThePartialTextAndIsNotRetried(t *testing.T) {
	const failure = `{"error":{"message":"ran dry"}}`
	eachWire(t, func(t *testing.T, kind, stream string) {
		forms := []string{failure + "\n", "{\n  \"error\": {\n    \"message\": \"ran dry\"\n  }\n}\n", `{"error":"ran dry"}` + "\n"}
		if kind != "ollama" {
			forms = append(forms, events(failure), events("["+failure+"]"), "error: "+failure+"\n\n", "event: error\ndata: ran dry\n\n",
				events(`{"type":"error","message":"ran dry"}`), events(`{"type":"error","error":{"type":"overloaded_error","message":"ran dry"}}`))
		}
		start, rest := halves(stream)
		for _, form := range forms {
			for _, ending := range []string{"", events("[DONE]"), rest} {
				server := serve(t, say(start+form+ending))
				got := try(t, server.model(kind, ""), question())
				if got.err == nil || !strings.Contains(got.err.Error(), "ran dry") || got.Message.Text() != "Look " || got.calls() != "" || len(server.requests()) != 1 {
					t.Errorf("%q, then %.20q, gave %q, %v", form, ending, got.Message.Text(), got.err)
				}
			}
		}
	})
}

func TestAPageInsideAStreamIsAFailure(t *testing.T) {
	got := try(t, serve(t, say(events(content("x"))+"<html>Bad Gateway</html>\n\n"+events("[DONE]"))).model("openai_compat", ""), question())
	mentions(t, got.err, "HTML page")
}

func TestAChunkWithNoChoiceStillGivesItsUsageAndError(t *testing.T) {
	const usage = `{"choices":[],"usage":{"prompt_tokens":7,"completion_tokens":2}`
	empty := []string{`{"choices":[],"prompt_filter_results":[]}`, `{"choices":null}`, `{"choices":[{"content_filter_results":{}}]}`, `{"choices":[{"delta":null}]}`}
	got := ask(t, serve(t, chatReply(append(empty, usage+"}", content("x"))...)).model("azure", ""), question())
	equal(t, []any{got.Message.Text(), got.Usage}, []any{"x", llm.Usage{Input: 7, Output: 2}})

	got = try(t, serve(t, chatReply(content("x"), usage+`,"error":{"message":"ran dry"}}`)).model("azure", ""), question())
	mentions(t, got.err, "ran dry")
	equal(t, got.Usage, llm.Usage{Input: 7, Output: 2})
}

func TestHeartbeatsAndEmptyEventsAreIgnoredOnEveryWire(t *testing.T) {
	eachWire(t, func(t *testing.T, kind, stream string) {
		beats := []string{"\n", " \r\n", "{}\n"}
		if kind != "ollama" {
			beats = []string{
				": ping\n\n", ":\n\n", ":\n", "data: : keepalive\n\n", "data: : keepalive\n", "data:\n\n", "data:\n", "retry: 10\nid: 1\n\n",
				"event: ping\ndata: 2027-01-04\n\n", events("{}", "null", "[]", "[keepalive]", `{"type":"ping"}`, `{"candidates":[],"choices":[]}`),
				"event: ping\ndata: {\"type\":\"ping\",\"message\":\"alive\",\"usage\":0}\n\n",
			}
		}
		start, rest := halves(stream)
		for _, beat := range beats {
			got := try(t, serve(t, say(beat+start+beat+rest+beat)).model(kind, ""), question())
			if got.err != nil || got.Message.Text() != "Look 世界" || got.calls() != `read{"n":1} list{}` {
				t.Errorf("%q gave %q, %q, %v", beat, got.Message.Text(), got.calls(), got.err)
			}
		}
		unstreamed := serve(t, say("\n: ping\n\n"+fixture(t, kind+".json"))).model(kind, `"stream":false,"retries":0`)
		equal(t, ask(t, unstreamed, question()).Message.Text(), "Look 世界")
	})
}

func TestEventsMayShareOrSpanLines(t *testing.T) {
	for _, body := range []string{
		strings.ReplaceAll(events(content("a"), content("b"), finish("stop"), "[DONE]"), "\n\n", "\n"),
		"\uFEFFdata: {\"choices\":\ndata: [{\"delta\":{\"content\":\"ab\"}}]}\n\n" + events(finish("stop")),
	} {
		equal(t, ask(t, serve(t, say(body)).model("openai_compat", ""), question()).Message.Text(), "ab")
	}
}

func TestALeadingThoughtIsReasoningOnEveryWire(t *testing.T) {
	eachWire(t, func(t *testing.T, kind, stream string) {
		stream = strings.NewReplacer("Look ", "<thi", "世界", "nk>so</think>x = '<think>'").Replace(stream)
		got := ask(t, serve(t, say(stream)).model(kind, ""), question())
		equal(t, got.shown, map[llm.EventKind]string{llm.TextDelta: "x = '<think>'", llm.ReasoningDelta: "hmso"})
	})
}
