package provider

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"aide/pkg/llm"
)

func constrained() llm.Request {
	request := question()
	request.Field = "replacement"
	return request
}

func TestConstrainedRepliesStreamAsText(t *testing.T) {
	const required = "response_format.json_schema.schema.required"
	server := serve(t, chatReply(content(`{"replace`), content(`ment": "x\`), content(`n= 1"}`)), chatReply(content("{plain}")))
	model := server.model("lmstudio", "")
	equal(t, ask(t, model, constrained()).Message.Text(), "x\n= 1")
	server.expect(required, `["replacement"]`)
	equal(t, ask(t, model, constrained()).Message.Text(), "{plain}")

	armed := withTools("f")
	armed.Field = "answer"
	ask(t, model, armed)
	server.expect(required, "")
	for kind, options := range map[string]string{"lmstudio": `"json_schema":false`, "openai_compat": ""} {
		ask(t, server.model(kind, options), constrained())
		server.expect(required, "")
	}
}

func TestEveryWireCanBeConstrained(t *testing.T) {
	paths := map[string]string{
		"openai_compat": "response_format.json_schema.schema", "openai": "text.format.schema", "anthropic": "output_config.format.schema",
		"gemini": "generationConfig.responseJsonSchema", "ollama": "format",
	}
	eachWire(t, func(t *testing.T, kind, stream string) {
		server := serve(t, say(stream))
		ask(t, server.model(kind, `"json_schema":true`), constrained())
		server.expect(paths[kind]+".required", `["replacement"]`)
	})
}

func TestAnUnclosedFieldIsCutOff(t *testing.T) {
	equal(t, ask(t, serve(t, chatReply(content(`{"replacement":"x =`))).model("llamacpp", ""), constrained()).Stop, llm.CutOff)
}

func TestAServerThatRefusesASchemaIsAskedWithoutFromThenOn(t *testing.T) {
	server := serve(t, fail(400, `{"error":"no grammars here"}`), chatReply(content("x")))
	model := server.model("llamacpp", "")
	ask(t, model, constrained())
	ask(t, model, constrained())
	server.expect("response_format", "")
	equal(t, len(server.requests()), 3)
}

func TestTheWindowIsAskedOfTheServer(t *testing.T) {
	const props = `{"total_slots":2,"default_generation_settings":{"n_ctx":4096},"modalities":{"vision":false}}`
	for _, c := range []struct {
		kind     string
		pages    map[string]string
		window   int
		noImages bool
	}{
		{"ollama", map[string]string{"/api/show": `{"model_info":{"q.context_length":8192},"capabilities":["tools"]}`}, 8192, true},
		{"ollama", map[string]string{"/api/show": `{"model_info":{"q.context_length":262144}}`}, 32768, false},
		{"ollama", map[string]string{"/api/show": `{"parameters":"num_ctx   65536","model_info":{"q.context_length":262144}}`}, 65536, false},
		{"llamacpp", map[string]string{"/props": props}, 4096, true},
		{"lmstudio", map[string]string{"/api/v0/models": `{"data":[{"id":"m","max_context_length":9000,"loaded_context_length":4096}]}`}, 4096, false},
		{"openai_compat", map[string]string{"/v1/models": `{"data":[{"id":"other"},{"id":"m","max_model_len":5000}]}`}, 5000, false},
		{"openai_compat", map[string]string{"/v1/models": `{"data":[{"id":"x","owned_by":"llamacpp"}]}`, "/props": props}, 4096, true},
		{"openai_compat", nil, 0, false},
	} {
		server := serve(t)
		server.pages = c.pages
		equal(t, server.model(c.kind, `"context_window":7`).Info(t.Context()).Window, 7)
		equal(t, len(server.asked), 0)
		asked := server.model(c.kind, "")
		info := asked.Info(t.Context())
		for c.window != 0 && info.Window == 0 { // on a slow machine the answer serves a later call
			info = asked.Info(t.Context())
		}
		equal(t, []any{info.Window, info.NoImages}, []any{c.window, c.noImages})
	}
}

func TestASilentListOfModelsDoesNotStopARequest(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		map[string]http.HandlerFunc{"GET": hang(""), "POST": chatReply(content("x"))}[r.Method](w, r)
	}))
	defer server.Close()
	defer server.CloseClientConnections()
	equal(t, ask(t, (&mock{Server: server, t: t}).model("openai_compat", ""), question()).Message.Text(), "x")
}

func TestOllamaNeverTruncatesSilently(t *testing.T) {
	server := serve(t, say(`{"done":true,"prompt_eval_count":2050}`), say(`{"done":true,"prompt_eval_count":8000}`))
	model, request := server.model("ollama", ""), llm.Request{Messages: []llm.Message{llm.Say(llm.User, strings.Repeat("word ", 8000))}}
	equal(t, llm.Is(try(t, model, request).err, llm.TooLong), true)
	server.expect("truncate", "false")
	server.expect("options.num_ctx", "32768")
	equal(t, server.last().URL.Path, "/api/chat")
	ask(t, model, request)
}

func TestOllamasCompatibleEndpointNeverTruncatesSilently(t *testing.T) {
	request := llm.Request{Messages: []llm.Message{llm.Say(llm.User, strings.Repeat("word ", 8000))}}
	for counted, cut := range map[string]bool{"1026": true, "2050": true, "4096": true, "8000": false} {
		for fingerprint, ollama := range map[string]bool{"fp_ollama": true, "fp_1": false} {
			usage := `{"system_fingerprint":"` + fingerprint + `","choices":[],"usage":{"prompt_tokens":` + counted + `}}`
			server := serve(t, say(events(content("x"), finish("stop"), usage, "[DONE]")))
			equal(t, llm.Is(try(t, server.model("openai_compat", ""), request).err, llm.TooLong), cut && ollama)
		}
	}
}

func TestAOneSlotServerTakesTheUsersRequestsFirst(t *testing.T) {
	server := serve(t, hang(events(content("x"))), chatReply())
	model := server.model("llamacpp", "")
	var group sync.WaitGroup
	// start returns at the request's first event: its text if it runs, "queued" if it waits.
	start := func(name string, background bool) context.CancelFunc {
		ctx, cancel := context.WithCancel(t.Context())
		heard := make(chan struct{}, 2)
		group.Go(func() {
			request := llm.Request{Messages: []llm.Message{llm.Say(llm.User, name)}, Background: background}
			if _, err := model.Stream(ctx, request, func(llm.Event) { heard <- struct{}{} }); err != nil && !errors.Is(err, context.Canceled) {
				t.Error(err)
			}
		})
		<-heard
		return cancel
	}
	stopFirst := start("first", false)
	start("summary", true)
	start("dropped", false)()
	start("edit", false)
	equal(t, len(server.requests()), 1)
	stopFirst()
	group.Wait()
	equal(t, len(server.requests()), 3)
	server.expect("messages.0.content", `"summary"`)
}
