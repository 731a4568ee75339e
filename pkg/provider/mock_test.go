package provider

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"testing"

	"aide/pkg/config"
	"aide/pkg/editor"
	"aide/pkg/llm"
)

// mock is a server that answers chat requests from a script, whose last answer repeats.
type mock struct {
	*httptest.Server
	t *testing.T

	mu     sync.Mutex
	script []http.HandlerFunc
	pages  map[string]string // the answers to all other requests, by path
	got    []received
	asked  []string
}

type received struct {
	*http.Request
	body []byte
}

func serve(t *testing.T, script ...http.HandlerFunc) *mock {
	m := &mock{t: t, script: script, pages: map[string]string{}}
	m.Server = httptest.NewServer(m)
	t.Cleanup(m.Close)
	return m
}

func (m *mock) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	m.mu.Lock()
	answer := http.NotFound
	if r.Method == http.MethodPost && r.URL.Path != "/api/show" {
		answer = m.script[min(len(m.got), len(m.script)-1)]
		m.got = append(m.got, received{r, body})
	} else if m.asked = append(m.asked, r.URL.Path); m.pages[r.URL.Path] != "" {
		answer = say(m.pages[r.URL.Path])
	}
	m.mu.Unlock()
	answer(w, r)
}

func (m *mock) requests() []received {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.got
}

func (m *mock) last() received { return m.requests()[len(m.requests())-1] }

// model configures one provider, named p, at the mock. Options are JSON fields.
func (m *mock) model(kind, options string) llm.Model {
	m.t.Helper()
	fields := fmt.Sprintf(`"type":%q,"base_url":%q,"model":"m"`, kind, m.URL)
	return modelOf(m.t, registry(m.t, `{"p":{`+strings.TrimSuffix(fields+","+options, ",")+`}}`, nil, nil), "p")
}

// expect compares the JSON at a dotted path of the last request. An empty want means that it is absent.
func (m *mock) expect(path, want string) {
	m.t.Helper()
	var got, wanted any
	check(m.t, json.Unmarshal(m.last().body, &got))
	present := true
	for step := range strings.SplitSeq(path, ".") {
		switch node := got.(type) {
		case map[string]any:
			got, present = node[step]
		case []any:
			i, _ := strconv.Atoi(step)
			if got, present = nil, i < len(node); present {
				got = node[i]
			}
		default:
			got, present = nil, false
		}
	}
	if want != "" {
		check(m.t, json.Unmarshal([]byte(want), &wanted))
	}
	if present != (want != "") || !reflect.DeepEqual(got, wanted) {
		m.t.Errorf("%s should be %q in %.2000s", path, want, m.last().body)
	}
}

func registry(t *testing.T, providers string, env map[string]string, lua editor.Lua) *Registry {
	t.Helper()
	var parsed map[string]config.Provider
	check(t, json.Unmarshal([]byte(providers), &parsed))
	return New(parsed, func(name string) string { return env[name] }, lua)
}

func modelOf(t *testing.T, r *Registry, alias string) llm.Model {
	t.Helper()
	model, err := r.Model(t.Context(), alias, "")
	check(t, err)
	return model
}

func say(body string) http.HandlerFunc { return fail(http.StatusOK, body) }

func fail(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if header != nil {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// hang sends the start of a body, and returns when the client goes away.
func hang(start string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		say(start)(w, r)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}
}

func events(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }

func delta(fields string) string { return `{"choices":[{"delta":{` + fields + `}}]}` }

func content(text string) string {
	quoted, _ := json.Marshal(text)
	return delta(`"content":` + string(quoted))
}

func finish(reason string) string {
	return `{"choices":[{"delta":{},"finish_reason":"` + reason + `"}]}`
}

func chatReply(data ...string) http.HandlerFunc {
	return say(events(append(data, finish("stop"), "[DONE]")...))
}

func question() llm.Request { return llm.Request{Messages: []llm.Message{llm.Say(llm.User, "hi")}} }

func withTools(names ...string) llm.Request {
	request := question()
	for _, name := range names {
		request.Tools = append(request.Tools, llm.Tool{Name: name, Description: "d"})
	}
	return request
}

// answered appends a reply, as it is after a save and a reload, and a result for each of its calls.
func answered(t *testing.T, request llm.Request, reply llm.Reply) llm.Request {
	saved, err := json.Marshal(reply.Message)
	check(t, err)
	var loaded llm.Message
	check(t, json.Unmarshal(saved, &loaded))
	results := llm.Message{Role: llm.ToolRole}
	for _, call := range loaded.Calls() {
		results.Parts = append(results.Parts, llm.Result(call, "ok", false))
	}
	request.Messages = append(request.Messages, loaded, results)
	return request
}

type outcome struct {
	llm.Reply
	err    error
	shown  map[llm.EventKind]string
	states []string
}

func try(t *testing.T, model llm.Model, request llm.Request) outcome {
	t.Helper()
	o := outcome{shown: map[llm.EventKind]string{}}
	o.Reply, o.err = model.Stream(t.Context(), request, func(event llm.Event) {
		if o.shown[event.Kind] += event.Text; event.Kind == llm.Waiting {
			o.states = append(o.states, event.Text)
		}
	})
	if o.shown[llm.TextDelta] != o.Message.Text() {
		t.Errorf("showed %.200q, but replied %.200q", o.shown[llm.TextDelta], o.Message.Text())
	}
	return o
}

func ask(t *testing.T, model llm.Model, request llm.Request) outcome {
	t.Helper()
	o := try(t, model, request)
	check(t, o.err)
	return o
}

func (o outcome) calls() string {
	var calls []string
	for _, call := range o.Message.Calls() {
		calls = append(calls, call.Name+call.Arguments)
	}
	return strings.Join(calls, " ")
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func mentions(t *testing.T, err error, phrase string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), phrase) {
		t.Errorf("the error should mention %q: %v", phrase, err)
	}
}
