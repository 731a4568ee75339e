package provider

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"aide/pkg/llm"
)

func call(fields, name, arguments string) string {
	return delta(fmt.Sprintf(`"tool_calls":[{%s"function":{"name":%q,"arguments":%q}}]`, fields, name, arguments))
}

func TestParallelCallsStayApart(t *testing.T) {
	one, two := `{"n":1}`, `{"n":2}`
	for name, chunks := range map[string][]string{
		"no index":        {call(`"id":"a",`, "f", one), call(`"id":"b",`, "f", two)},
		"index always 0":  {call(`"index":0,"id":"a",`, "f", one), call(`"index":0,"id":"b",`, "f", two)},
		"bare fragments":  {call(`"id":"a",`, "f", `{"n"`), call("", "", ":1}"), call(`"id":"b",`, "f", ""), call("", "", two)},
		"first index 3":   {call(`"index":3,"id":"a",`, "f", ""), call(`"index":5,"id":"b",`, "f", two), call(`"index":3,`, "", one)},
		"empty ids":       {call(`"index":0,"id":"",`, "f", one), call(`"index":1,"id":"",`, "f", two)},
		"nothing to tell": {call(`"id":"",`, "f", one), call(`"id":"",`, "f", two)},
		"one id twice":    {call(`"index":0,"id":"a",`, "f", ""), call(`"index":0,`, "", one), call(`"index":1,"id":"a",`, "f", two)},
		"repeated names":  {call(`"index":0,"id":"a",`, "f", `{"n"`), call(`"index":0,"id":"a",`, "f", ":1}"), call(`"index":1,"id":"b",`, "f", two)},
		"sent twice":      {call(`"id":"a",`, "f", one), call(`"id":"a",`, "f", one), call(`"id":"b",`, "f", two), call("", "f", "")},
		"placeholder":     {call(`"id":"a",`, "f", "{}"), call("", "", one), call(`"id":"b",`, "f", two)},
		"one id throughout": {
			call(`"index":0,"id":"a",`, "f", ""), call(`"index":1,"id":"a",`, "f", ""), call(`"index":0,"id":"a",`, "", one), call(`"index":1,"id":"a",`, "", two),
		},
		"index 0 in pieces": {call(`"index":0,"id":"a",`, "f", ""), call(`"index":0,`, "", one), call(`"index":0,"id":"b",`, "f", ""), call(`"index":0,`, "", two)},
		"woven by id":       {call(`"id":"a",`, "f", `{"n"`), call(`"id":"b",`, "f", `{"n"`), call(`"id":"a",`, "", ":1}"), call(`"id":"b",`, "", ":2}")},
		"a late name":       {call(`"id":"a",`, "f", one), call(`"id":"b",`, "", `{"n"`), call("", "f", ":2}")},
		"null index":        {call(`"index":null,"id":null,`, "f", one), call(`"index":null,"id":7,`, "f", two)},
		"objects":           {delta(`"tool_calls":[{"function":{"name":"f","arguments":` + one + `}},{"function":{"name":"f","arguments":` + two + `}}]`)},
	} {
		t.Run(name, func(t *testing.T) {
			got := ask(t, serve(t, chatReply(chunks...)).model("openai_compat", ""), question())
			equal(t, got.calls(), "f"+one+" f"+two)
			if calls := got.Message.Calls(); len(calls) == 2 && (calls[0].ID == calls[1].ID || calls[0].ID == "" || calls[1].ID == "") {
				t.Errorf("the ids are %q and %q", calls[0].ID, calls[1].ID)
			}
		})
	}
}

func TestANameMayComeInPieces(t *testing.T) {
	server := serve(t, chatReply(call(`"index":0,"id":"a",`, "read", ""), call(`"index":0,`, "_file", ""), call(`"index":0,`, "", `{"n":1}`)))
	equal(t, ask(t, server.model("openai_compat", ""), question()).calls(), `read_file{"n":1}`)
}

func TestAReusedCallIDIsReplaced(t *testing.T) {
	server := serve(t, chatReply(call(`"id":"a",`, "f", "{}")))
	model := server.model("openai_compat", "")
	request := answered(t, question(), ask(t, model, question()).Reply)
	second := ask(t, model, request)
	server.expect("messages.2.tool_call_id", `"a"`)
	id := second.Message.Calls()[0].ID
	if id == "a" {
		t.Fatal("the id was kept")
	}
	ask(t, model, answered(t, request, second.Reply))
	server.expect("messages.3.tool_calls.0.id", `"`+id+`"`)
	server.expect("messages.4.tool_call_id", `"`+id+`"`)
}

func TestAFinishReasonMakesNoCall(t *testing.T) {
	got := ask(t, serve(t, say(events(content("x"), finish("tool_calls")))).model("openai_compat", ""), question())
	equal(t, got.calls(), "")
	equal(t, got.Stop, llm.Finished)
}

func TestHeartbeatsAndLooseFramingAreAccepted(t *testing.T) {
	body := "\n" + events(content("a")) + ": ping\n\n:\n\ndata: : keepalive\n\ndata:\n\n" + events(content("b"), `{"error":""}`) + "data:" + finish("stop")
	for _, body := range []string{body, strings.ReplaceAll(body, "\n", "\r\n")} {
		equal(t, ask(t, serve(t, say(body)).model("openai_compat", ""), question()).Message.Text(), "ab")
	}
}

func TestReasoningGoesBackInTheFormInWhichItCame(t *testing.T) {
	detail := func(fields string) string {
		return delta(`"reasoning_details":[{"type":"reasoning.text","index":0,` + fields + `}]`)
	}
	for _, c := range []struct {
		kind       string
		chunks     []string
		path, want string
	}{
		{"deepseek", []string{delta(`"reasoning_content":"hm"`)}, "reasoning_content", `"hm"`},
		{"deepseek", nil, "reasoning_content", `""`},
		{"openai_compat", []string{delta(`"reasoning_content":""`)}, "reasoning_content", `""`},
		{"openai_compat", nil, "reasoning_content", ""},
		{"openai_compat", []string{content("<think>hm</think>")}, "reasoning_content", ""},
		{"groq", []string{delta(`"reasoning":"hm"`)}, "reasoning", `"hm"`},
		{"openrouter", []string{detail(`"text":"h"`), detail(`"text":"m"`), detail(`"signature":"S"`)},
			"reasoning_details", `[{"type":"reasoning.text","index":0,"text":"hm","signature":"S"}]`},
		{"openai_compat", []string{call(`"id":"a","extra_content":{"google":{"thought_signature":"S"}},`, "f", "")},
			"tool_calls.0.extra_content.google.thought_signature", `"S"`},
	} {
		server := serve(t, chatReply(append(c.chunks, call(`"id":"a",`, "f", "{}"))...))
		model := server.model(c.kind, "")
		ask(t, model, answered(t, withTools("f"), ask(t, model, withTools("f")).Reply))
		server.expect("messages.1."+c.path, c.want)
	}
}

func TestMistralGetsItsIDsAndTurnOrder(t *testing.T) {
	server := serve(t, chatReply(delta(`"content":[{"type":"thinking","thinking":[{"text":"hm"}]},{"type":"text","text":"x"}]`)))
	foreign := llm.Message{Role: llm.Assistant, Parts: []llm.Part{{Kind: llm.CallPart, Call: llm.NewCall("functions.f:0", "f", "{broken")}}}
	request := answered(t, question(), llm.Reply{Message: foreign})
	request.Messages = append(request.Messages, llm.Say(llm.User, "a"), llm.Say(llm.User, "b"))
	got := ask(t, server.model("mistral", ""), request)
	equal(t, got.shown, map[llm.EventKind]string{llm.TextDelta: "x", llm.ReasoningDelta: "hm"})
	var sent struct {
		Messages []struct {
			ID string `json:"tool_call_id"`
		}
	}
	check(t, json.Unmarshal(server.last().body, &sent))
	equal(t, len(sent.Messages[2].ID), 9)
	server.expect("messages.1.tool_calls.0", `{"id":"`+sent.Messages[2].ID+`","type":"function","function":{"name":"f","arguments":"{}"}}`)
	server.expect("messages.3.role", `"assistant"`)
	server.expect("messages.4.content", `"a\n\nb"`)
	ask(t, server.model("openai_compat", `"model":"Devstral-Small"`), request)
	server.expect("messages.3.role", `"assistant"`)
}

func replyOf(t *testing.T, kind string) string {
	if _, own := wires[kind]; !own {
		kind = "openai_compat"
	}
	return fixture(t, kind+".stream")
}

func TestNothingOptionalIsSentUnasked(t *testing.T) {
	special := map[string]string{
		"openai": "input model store stream", "anthropic": "max_tokens messages model stream", "gemini": "contents",
		"ollama": "messages model options shift stream truncate", "mistral": "messages model stream",
		"deepseek": "messages model stream stream_options thinking",
	}
	for _, v := range vendors() {
		server := serve(t, say(replyOf(t, v.name)))
		ask(t, server.model(v.name, ""), question())
		var body map[string]any
		check(t, json.Unmarshal(server.last().body, &body))
		want, ok := special[v.name]
		if !ok {
			want = "messages model stream stream_options"
		}
		equal(t, strings.Join(slices.Sorted(maps.Keys(body)), " "), want)
	}
}

func TestOptionsReachTheirFields(t *testing.T) {
	for _, c := range [][4]string{
		{"openai_compat", `"temperature":0`, "temperature", "0"},
		{"openai_compat", `"max_tokens":5`, "max_tokens", "5"},
		{"openai_compat", `"effort":"low"`, "reasoning_effort", `"low"`},
		{"openai_compat", `"omit":["stream_options"]`, "stream_options", ""},
		{"openai_compat", `"stream":false`, "stream_options", ""},
		{"azure", `"max_tokens":5`, "max_completion_tokens", "5"},
		{"azure", `"max_tokens":5`, "max_tokens", ""},
		{"llamacpp", `"chat_template_kwargs":{"enable_thinking":false}`, "chat_template_kwargs.enable_thinking", "false"},
		{"deepseek", "", "thinking.type", `"disabled"`},
		{"deepseek", `"thinking":true`, "thinking.type", `"enabled"`},
		{"zhipu", `"thinking":false`, "thinking.type", `"disabled"`},
		{"openrouter", `"thinking":900,"effort":"low"`, "reasoning", `{"max_tokens":900}`},
		{"openrouter", `"model":"anthropic/claude"`, "cache_control.type", `"ephemeral"`},
		{"openai", `"effort":"high"`, "reasoning", `{"effort":"high","summary":"auto"}`},
		{"openai", `"max_tokens":50`, "max_output_tokens", "50"},
		{"openai", "", "include", `["reasoning.encrypted_content"]`},
		{"openai", `"model":"gpt-4o"`, "include", ""},
		{"anthropic", `"model":"claude-sonnet-4-6","thinking":true`, "thinking.type", `"adaptive"`},
		{"anthropic", `"model":"claude-sonnet-4-5","thinking":true`, "thinking.budget_tokens", "4096"},
		{"anthropic", `"thinking":10000`, "max_tokens", "14096"},
		{"anthropic", `"effort":"low"`, "output_config.effort", `"low"`},
		{"anthropic", "", "tools.0.cache_control.type", `"ephemeral"`},
		{"gemini", `"effort":"low","max_tokens":5`, "generationConfig", `{"maxOutputTokens":5,"thinkingConfig":{"includeThoughts":true,"thinkingLevel":"LOW"}}`},
		{"gemini", `"thinking":false`, "generationConfig.thinkingConfig.thinkingBudget", "0"},
		{"ollama", `"thinking":false`, "think", "false"},
		{"ollama", `"context_window":9000,"max_tokens":5,"extra_body":{"options":{"top_k":3}}`, "options", `{"num_ctx":9000,"num_predict":5,"top_k":3}`},
		{"ollama", `"omit":["options.num_ctx"]`, "options", "{}"},
	} {
		server := serve(t, say(replyOf(t, c[0])))
		ask(t, server.model(c[0], c[1]), withTools("f"))
		server.expect(c[2], c[3])
	}
}

func TestCallsCanBeForbidden(t *testing.T) {
	want := map[string][2]string{
		"openai_compat": {"tool_choice", `"none"`}, "openai": {"tool_choice", `"none"`}, "anthropic": {"tool_choice.type", `"none"`},
		"gemini": {"toolConfig.functionCallingConfig.mode", `"NONE"`}, "ollama": {"tools", ""},
	}
	eachWire(t, func(t *testing.T, kind, stream string) {
		server, request := serve(t, say(stream)), withTools("f")
		request.NoCalls = true
		ask(t, server.model(kind, ""), request)
		server.expect(want[kind][0], want[kind][1])
	})
}
