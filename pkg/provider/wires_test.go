package provider

import (
	"bytes"
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"aide/pkg/llm"
)

// wires has a type for each wire. Its fixtures think "hm", say "Look 世界" and call read and list.
// The history is what goes back after them, with both results and two more messages of the user's.
var wires = map[string]struct {
	usage                  llm.Usage
	field, history, schema string
}{
	"openai_compat": {llm.Usage{Input: 30, Cached: 20, Output: 9, Reasoning: 4}, "messages", `[
		{"role":"system","content":"sys"}, {"role":"user","content":"hi"},
		{"role":"assistant","content":"Look 世界","reasoning_content":"hm","tool_calls":[
			{"id":"a","type":"function","function":{"name":"read","arguments":"{\"n\":1}"}},
			{"id":"b","type":"function","function":{"name":"list","arguments":"{}"}}]},
		{"role":"tool","tool_call_id":"a","content":"ok"}, {"role":"tool","tool_call_id":"b","content":"ok"},
		{"role":"user","content":[{"type":"text","text":"more"},{"type":"image_url","image_url":{"url":"data:image/png;base64,cG5n"}}]}]`,
		"tools.0.function.parameters"},
	"openai": {llm.Usage{Input: 30, Cached: 20, Output: 9, Reasoning: 4}, "input", `[
		{"type":"message","role":"user","content":[{"type":"input_text","text":"hi"}]},
		{"type":"reasoning","id":"rs","encrypted_content":"SIG","summary":[{"type":"summary_text","text":"hm"}]},
		{"type":"message","role":"assistant","content":"Look 世界","phase":"commentary"},
		{"type":"function_call","call_id":"a","name":"read","arguments":"{\"n\":1}"},
		{"type":"function_call","call_id":"b","name":"list","arguments":"{}"},
		{"type":"function_call_output","call_id":"a","output":"ok"}, {"type":"function_call_output","call_id":"b","output":"ok"},
		{"type":"message","role":"user","content":[{"type":"input_text","text":"more"},
			{"type":"input_image","detail":"auto","image_url":"data:image/png;base64,cG5n"}]}]`,
		"tools.0.parameters"},
	"anthropic": {llm.Usage{Input: 30, Cached: 20, CacheWrite: 3, Output: 9}, "messages", `[
		{"role":"user","content":[{"type":"text","text":"hi","cache_control":{"type":"ephemeral"}}]},
		{"role":"assistant","content":[{"type":"thinking","thinking":"hm","signature":"SIG"}, {"type":"redacted_thinking","data":"DARK"},
			{"type":"text","text":"Look 世界"},
			{"type":"tool_use","id":"a","name":"read","input":{"n":1}}, {"type":"tool_use","id":"b","name":"list","input":{}}]},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","content":"ok"}, {"type":"tool_result","tool_use_id":"b","content":"ok"},
			{"type":"text","text":"more"},
			{"type":"image","source":{"type":"base64","media_type":"image/png","data":"cG5n"},"cache_control":{"type":"ephemeral"}}]}]`,
		"tools.0.input_schema"},
	"gemini": {llm.Usage{Input: 30, Cached: 20, Output: 9, Reasoning: 4}, "contents", `[
		{"role":"user","parts":[{"text":"hi"}]},
		{"role":"model","parts":[{"text":"Look 世界"}, {"functionCall":{"id":"a","name":"read","args":{"n":1}},"thoughtSignature":"SIG"},
			{"functionCall":{"id":"b","name":"list","args":{}}}]},
		{"role":"user","parts":[{"functionResponse":{"id":"a","name":"read","response":{"result":"ok"}}},
			{"functionResponse":{"id":"b","name":"list","response":{"result":"ok"}}}]},
		{"role":"user","parts":[{"text":"more"},{"inlineData":{"mimeType":"image/png","data":"cG5n"}}]}]`,
		"tools.0.functionDeclarations.0.parametersJsonSchema"},
	"ollama": {llm.Usage{Input: 30, Output: 9}, "messages", `[
		{"role":"system","content":"sys"}, {"role":"user","content":"hi"},
		{"role":"assistant","content":"Look 世界","thinking":"hm","tool_calls":[
			{"id":"a","function":{"name":"read","arguments":{"n":1}}}, {"id":"b","function":{"name":"list","arguments":{}}}]},
		{"role":"tool","tool_call_id":"a","tool_name":"read","content":"ok"}, {"role":"tool","tool_call_id":"b","tool_name":"list","content":"ok"},
		{"role":"user","content":"more","images":["cG5n"]}]`,
		"tools.0.function.parameters"},
}

var portable = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_-]{0,63}$`)

func fixture(t testing.TB, name string) string {
	data, err := os.ReadFile("testdata/" + name)
	check(t, err)
	return string(data)
}

func eachWire(t *testing.T, test func(t *testing.T, kind, stream string)) {
	for kind := range wires {
		t.Run(kind, func(t *testing.T) { test(t, kind, fixture(t, kind+".stream")) })
	}
}

func TestRepliesAreReadAndSentBackAfterAReload(t *testing.T) {
	eachWire(t, func(t *testing.T, kind, stream string) {
		for options, body := range map[string]string{"": stream, `"stream":false`: fixture(t, kind+".json")} {
			server := serve(t, say(body))
			model, request := server.model(kind, options), withTools("read", "list")
			request.System = "sys"
			got := ask(t, model, request)
			equal(t, []string{got.Message.Text(), got.shown[llm.ReasoningDelta], got.calls()}, []string{"Look 世界", "hm", `read{"n":1} list{}`})
			equal(t, got.Usage, wires[kind].usage)
			equal(t, got.Stop, llm.Finished)
			sent := server.last()
			equal(t, bytes.Contains(sent.body, []byte(`"stream":true`)) || sent.URL.RawQuery == "alt=sse", options == "")

			request = answered(t, request, got.Reply)
			picture := llm.Part{Kind: llm.ImagePart, Image: &llm.Image{MIME: "image/png", Data: []byte("png")}}
			request.Messages = append(request.Messages, llm.Say(llm.User, "more"), llm.Say(llm.Assistant, ""),
				llm.Message{Role: llm.User, Parts: []llm.Part{picture}})
			ask(t, model, request)
			server.expect(wires[kind].field, wires[kind].history)
		}
	})
}

func TestAStreamCutAnywhereBeforeItsEndFailsAndRunsNoTool(t *testing.T) {
	ends := []string{`"finish_reason"`, `"response.completed"`, `"stop_reason"`, `"finishReason"`, `"done_reason"`}
	eachWire(t, func(t *testing.T, kind, stream string) {
		end := 0
		for _, mark := range ends {
			end = max(end, strings.Index(stream, mark))
		}
		for cut := end; cut >= 0; cut -= 23 {
			got := try(t, serve(t, say(stream[:cut])).model(kind, `"retries":0,"context_window":9000`), question())
			if got.err == nil || got.calls() != "" || got.Stop != "" {
				t.Fatalf("cut at %d gave %+v", cut, got)
			}
		}
	})
}

func TestStopReasons(t *testing.T) {
	for _, c := range []struct {
		kind, body string
		want       llm.Stop
	}{
		{"openai_compat", events(delta(`"tool_calls":[{"id":"a","function":{"name":"f","arguments":"{\"x"}}]`), finish("length"), "[DONE]"), llm.CutOff},
		{"openai_compat", events(finish("content_filter")), llm.Refused},
		{"openai_compat", events(delta(`"refusal":"no"`), finish("stop")), llm.Refused},
		{"openai_compat", events(content("x"), finish("error"), "[DONE]"), ""},
		{"openai_compat", events(content("x"), finish("null")), ""},
		{"openai_compat", events(content("x"), finish("RECITATION"), "[DONE]"), llm.Refused},
		{"openai_compat", events(content("x"), finish("max_output_tokens"), "[DONE]"), llm.CutOff},
		{"openai_compat", events(content("x"), finish("cancelled"), "[DONE]"), ""},
		{"openai_compat", events(content("x"), finish("eos"), "[DONE]"), llm.Finished},
		{"anthropic", events(`{"type":"message_delta","delta":{"stop_reason":"length"}}`, `{"type":"message_stop"}`), llm.CutOff},
		{"anthropic", events(`{"type":"message_delta","delta":{"stop_reason":"error"}}`, `{"type":"message_stop"}`), ""},
		{"gemini", events(`{"candidates":[{"finishReason":"OTHER"}]}`), ""},
		{"openai_compat", "error: no room\n\n" + events("[DONE]"), ""},
		{"openai", events(`{"type":"response.incomplete","response":{"incomplete_details":{"reason":"max_output_tokens"}}}`), llm.CutOff},
		{"openai", events(`{"type":"response.refusal.delta","delta":"no"}`, `{"type":"response.completed"}`), llm.Refused},
		{"openai", events(`{"type":"response.failed","response":{"status":"failed"}}`), ""},
		{"anthropic", events(`{"type":"message_delta","delta":{"stop_reason":"max_tokens"}}`, `{"type":"message_stop"}`), llm.CutOff},
		{"anthropic", events(`{"type":"message_delta","delta":{"stop_reason":"refusal"}}`), llm.Refused},
		{"gemini", events(`{"candidates":[{"finishReason":"MAX_TOKENS"}]}`), llm.CutOff},
		{"gemini", events(`{"promptFeedback":{"blockReason":"SAFETY"}}`), llm.Refused},
		{"gemini", events(`{"candidates":[{"finishReason":"MALFORMED_FUNCTION_CALL"}]}`), ""},
		{"ollama", `{"done":true,"done_reason":"length"}`, llm.CutOff},
	} {
		got := try(t, serve(t, say(c.body)).model(c.kind, `"retries":0`), question())
		if got.Stop != c.want || (got.err != nil) != (c.want == "") || got.calls() != "" {
			t.Errorf("%s gave %+v", c.body, got)
		}
	}
}

func TestReasoningOfAnotherModelIsDropped(t *testing.T) {
	eachWire(t, func(t *testing.T, kind, stream string) {
		server := serve(t, say(stream))
		request := withTools("read", "list")
		ask(t, server.model(kind, `"model":"other"`), answered(t, request, ask(t, server.model(kind, ""), request).Reply))
		for _, trace := range []string{"SIG", "DARK", `"hm"`} {
			if bytes.Contains(server.last().body, []byte(trace)) {
				t.Errorf("%s went back in %s", trace, server.last().body)
			}
		}
		if kind == "gemini" {
			server.expect("contents.1.parts.1.thoughtSignature", `"skip_thought_signature_validator"`)
		}
	})
}

func TestRefusedThinkingIsLeftOutOfOneMoreTry(t *testing.T) {
	stream := say(fixture(t, "anthropic.stream"))
	refusal := fail(400, `{"error":{"message":"messages.1.content.0: Invalid signature in thinking block"}}`)
	server := serve(t, stream, refusal, stream, refusal)
	model, request := server.model("anthropic", `"thinking":2000`), withTools("read", "list")
	request = answered(t, request, ask(t, model, request).Reply)
	server.expect("thinking", `{"type":"enabled","budget_tokens":2000}`)
	ask(t, model, request)
	server.expect("messages.1.content.0.type", `"text"`)
	server.expect("thinking", "")
	mentions(t, try(t, model, request).err, "Invalid signature")
	equal(t, len(server.requests()), 5)
}

func TestEmptyCollectionsKeepTheirForm(t *testing.T) {
	eachWire(t, func(t *testing.T, kind, stream string) {
		server := serve(t, say(stream))
		model := server.model(kind, `"extra_body":{"metadata":{}},"chat_template_kwargs":{},"omit":[]`)
		request := question()
		request.NoCalls = true
		ask(t, model, request)
		for _, absent := range []string{"tools", "tool_choice", "toolConfig", "chat_template_kwargs"} {
			server.expect(absent, "")
		}
		server.expect("metadata", "{}")
		for _, schema := range []any{nil, map[string]any{"properties": nil, "required": []string(nil)}, json.RawMessage(`{"properties":[]}`)} {
			request = withTools("f")
			request.Tools[0].Parameters = schema
			ask(t, model, request)
			server.expect(wires[kind].schema, `{"type":"object","properties":{}}`)
		}
	})
}

func TestOddToolNamesAndSchemasAreMadePortable(t *testing.T) {
	names := []string{"1x", "a.b", "a/b", "読む", strings.Repeat("n", 80)}
	server := serve(t, say(fixture(t, "gemini.stream")))
	request := withTools(names...)
	request.Tools[0].Parameters = json.RawMessage(`{"$schema":"s","additionalProperties":false,"properties":{"k":{"const":1}}}`)
	ask(t, server.model("gemini", ""), request)
	server.expect(wires["gemini"].schema, `{"type":"object","additionalProperties":false,"properties":{"k":{"const":1}}}`)

	var sent struct {
		Tools []struct{ FunctionDeclarations []llm.Tool }
	}
	check(t, json.Unmarshal(server.last().body, &sent))
	for i, tool := range sent.Tools[0].FunctionDeclarations {
		if !portable.MatchString(tool.Name) {
			t.Errorf("%q is not portable", tool.Name)
		}
		caller := serve(t, say(`{"candidates":[{"finishReason":"STOP","content":{"parts":[{"functionCall":{"name":"`+tool.Name+`"}}]}}]}`))
		model := caller.model("gemini", "")
		got := ask(t, model, request)
		equal(t, got.calls(), names[i]+"{}")
		ask(t, model, answered(t, request, got.Reply))
		caller.expect("contents.2.parts.0.functionResponse.name", `"`+tool.Name+`"`)
	}
}

func TestALargeEventIsReadAndAHugeOneRefused(t *testing.T) {
	eachWire(t, func(t *testing.T, kind, stream string) {
		large := strings.Repeat("x", 2<<20)
		got := ask(t, serve(t, say(strings.Replace(stream, "世界", large, 1))).model(kind, ""), question())
		equal(t, len(got.Message.Text()), len("Look "+large))
	})
	huge := strings.Repeat("x", 17<<20)
	for kind, body := range map[string]string{
		"openai_compat": events(content(huge)), "ollama": `{"message":{"content":"` + huge,
		"xai": strings.Repeat(events(content(huge[:1<<20])), 17),
	} {
		mentions(t, try(t, serve(t, say(body)).model(kind, ""), question()).err, "limit of 16 MiB")
	}
}
