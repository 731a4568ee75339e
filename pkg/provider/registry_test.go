package provider

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"aide/pkg/llm"
	"aide/pkg/provider/wire"
)

func TestBaseURLForms(t *testing.T) {
	const azure = "https://h/openai/deployments/d/chat/completions?api-version=2024-10-21"
	for _, c := range []struct {
		options, want string
		forms         []string
	}{
		{`"type":"openai_compat"`, "http://h/v1/chat/completions", []string{"http://h", "http://h/", "http://h/v1/", " http://h/v1/chat/completions/"}},
		{`"type":"openai_compat"`, "http://h/x/chat/completions?k=1", []string{"http://h/x/chat/completions?k=1"}},
		{`"type":"openai_compat"`, "http://h/v1beta/openai/chat/completions", []string{"http://h/v1beta/openai/"}},
		{`"type":"openai_compat"`, "http://localhost:9/v1/chat/completions", []string{"localhost:9"}},
		{`"type":"openai"`, "https://api.openai.com/v1/responses", []string{"", "api.openai.com", "https://api.openai.com/v1/responses"}},
		{`"type":"openai"`, "http://h/v1/chat/completions", []string{"http://h/v1/chat/completions"}},
		{`"type":"openai","api":"chat"`, "http://h/v1/chat/completions", []string{"http://h"}},
		{`"type":"groq"`, "https://api.groq.com/openai/v1/chat/completions", []string{"", "https://api.groq.com", "https://api.groq.com/openai"}},
		{`"type":"anthropic"`, "http://h/v1/x/v1/messages", []string{"http://h/v1/x", "http://h/v1/x/v1", "http://h/v1/x/v1/messages"}},
		{`"type":"gemini"`, "http://h/v1beta/models/m:streamGenerateContent?alt=sse", []string{"http://h", "http://h/v1beta/models", "http://h/v1beta/models/x:generateContent"}},
		{`"type":"ollama"`, "http://127.0.0.1:11434/api/chat", []string{"", "127.0.0.1", ":11434", "http://127.0.0.1:11434/v1/chat/completions", "http://127.0.0.1:11434/api/chat"}},
		{`"type":"azure"`, "https://h/openai/v1/chat/completions", []string{"https://h/", "https://h/openai/v1"}},
		{`"type":"azure"`, azure, []string{azure}},
		{`"type":"azure","deployment":"d","api_version":"2024-10-21"`, azure, []string{"https://h"}},
		{`"type":"azure","api":"responses","api_version":"2025"`, "https://h/openai/responses?api-version=2025", []string{"https://h"}},
	} {
		for _, form := range c.forms {
			m := modelOf(t, registry(t, fmt.Sprintf(`{"p":{%s,"base_url":%q,"model":"m","context_window":1}}`, c.options, form), nil, nil), "p").(*model)
			options := m.options(t.Context())
			equal(t, m.backend.address(m.backend.wire.Path(options), options.ModelID), c.want)
		}
	}
}

func TestMisconfigurationsNameTheirCure(t *testing.T) {
	r := registry(t, `{"odd":{},"bare":{"type":"openai_compat"},"ftp":{"type":"openai","base_url":"ftp://h"}}`, nil, nil)
	for alias, phrase := range map[string]string{"odd": "set its type", "bare": "set its base_url", "ftp": "not an http", "nobody": "not a provider"} {
		_, err := r.Model(t.Context(), alias, "")
		mentions(t, err, phrase)
	}
	keyless, err := r.backend("anthropic")
	check(t, err)
	_, err = keyless.key(t.Context())
	mentions(t, err, "set ANTHROPIC_API_KEY")
}

func TestEachVendorGetsItsOwnKeyInAHeaderOnly(t *testing.T) {
	env := map[string]string{}
	for _, name := range registry(t, "{}", nil, nil).keyVariables() {
		env[name] = "canary-" + name
	}
	headers := map[string]string{"azure": "Api-Key", "anthropic": "X-Api-Key", "gemini": "X-Goog-Api-Key"}
	for _, v := range vendors() {
		server := serve(t, say(replyOf(t, v.name)))
		ask(t, modelOf(t, registry(t, fmt.Sprintf(`{%q:{"base_url":%q,"model":"m"}}`, v.name, server.URL), env, nil), v.name), question())
		sent := server.last()
		if v.keyVars != nil {
			name, want := "Authorization", "Bearer canary-"+v.keyVars[0]
			if headers[v.name] != "" {
				name, want = headers[v.name], "canary-"+v.keyVars[0]
			}
			equal(t, sent.Header.Get(name), want)
			sent.Header.Del(name)
		}
		if rest := fmt.Sprint(sent.Header, sent.URL, string(sent.body)); strings.Contains(rest, "canary") {
			t.Errorf("%s leaks a key: %s", v.name, rest)
		}
	}
}

func TestKeySources(t *testing.T) {
	server, runs := serve(t, chatReply()), filepath.Join(t.TempDir(), "runs")
	configure := func(options string) (*Registry, llm.Model) {
		env := map[string]string{"XAI_API_KEY": "usual-key", "WORK": "named-key\n"}
		r := registry(t, fmt.Sprintf(`{"xai":{"base_url":%q,"model":"m",%s}}`, server.URL, options), env, nil)
		return r, modelOf(t, r, "xai")
	}
	for options, key := range map[string]string{
		`"api_key":"given-key"`: "given-key", `"api_key_env":"WORK"`: "named-key",
		`"extra_headers":{"authorization":"Bearer header-key"}`:                                    "header-key",
		fmt.Sprintf(`"api_key_cmd":["sh","-c","echo >>\"$0\"; echo run-key; echo note",%q]`, runs): "run-key",
		`"api_key_cmd":["printf","\\357\\273\\277marked-key\\r\\n"]`:                               "marked-key",
		`"api_key_cmd":["printf","\\377\\376w\\0i\\0d\\0e\\0r\\0\\r\\0\\n\\0"]`:                    "wider",
	} {
		r, model := configure(options)
		var group sync.WaitGroup
		for range 3 {
			group.Go(func() { equal(t, try(t, model, question()).err, nil) })
		}
		group.Wait()
		equal(t, server.last().Header.Get("Authorization"), "Bearer "+key)
		equal(t, r.Redact("a "+key+" usual-key"), "a [hidden] [hidden]")
	}
	lines, err := os.ReadFile(runs)
	check(t, err)
	equal(t, bytes.Count(lines, []byte("\n")), 1)

	for options, phrase := range map[string]string{
		`"api_key_env":"UNSET"`: "set UNSET", `"api_key_cmd":["sh","-c","echo locked >&2; exit 3"]`: "locked", `"api_key":"two\nlines"`: "stray character",
	} {
		_, model := configure(options)
		mentions(t, try(t, model, question()).err, phrase)
	}
	r, _ := configure(`"api_key_env":"WORK"`)
	equal(t, slices.Contains(r.keyVariables(), "WORK"), true)
}

func TestAPlaceholderIsNoKey(t *testing.T) {
	t.Setenv("STAGE", "local")
	r := registry(t, `{"a":{"api_key":"local"},"b":{"api_key":"ollama"},"c":{"api_key":"x"}}`, nil, nil)
	equal(t, r.Redact("local x = ollama"), "local x = ollama")
	equal(t, slices.Contains(r.Environ(), "STAGE=local"), true)
}

func TestProxyAndAddressVariables(t *testing.T) {
	for _, variable := range []string{"OPENAI_PROXY", "http_proxy", "ALL_PROXY"} {
		proxy := serve(t, say(replyOf(t, "openai")))
		env := map[string]string{variable: proxy.URL, "OPENAI_API_BASE": "http://gateway.invalid/v1"}
		ask(t, modelOf(t, registry(t, "{}", env, nil), "openai"), question())
		equal(t, proxy.last().URL.String(), "http://gateway.invalid/v1/responses")
	}
}

func TestDefaultAndDiscovery(t *testing.T) {
	ollama, studio := serve(t), serve(t)
	env := map[string]string{"OLLAMA_HOST": ollama.URL, "LMSTUDIO_BASE_URL": studio.URL, "AZURE_OPENAI_API_KEY": "no endpoint"}
	expect := func(providers, configured, want, named string) *Registry {
		t.Helper()
		r := registry(t, providers, env, nil)
		alias, found, err := r.Default(t.Context(), configured)
		check(t, err)
		if alias != want || !strings.Contains(found, named) || named == "" && found != "" {
			t.Errorf("got %q, %q", alias, found)
		}
		return r
	}
	_, _, err := registry(t, "{}", env, nil).Default(t.Context(), "")
	mentions(t, err, "ANTHROPIC_API_KEY")
	ollama.pages["/api/tags"] = `{"models":[]}`
	_, err = expect("{}", "", "ollama", "ollama").Model(t.Context(), "ollama", "")
	mentions(t, err, "lists no model")
	studio.pages["/v1/models"] = `{"data":[{"id":"text-embedding"},{"id":"gemma"}]}`
	r := expect("{}", "", "lmstudio", "lmstudio")
	equal(t, r.Aliases(), []string{"lmstudio"})
	equal(t, modelOf(t, r, "lmstudio").Info(t.Context()), llm.Info{Provider: "lmstudio", Model: "gemma", Price: &llm.Price{}})
	env["GEMINI_API_KEY"] = "k"
	r = expect("{}", "", "gemini", "GEMINI_API_KEY")
	equal(t, []bool{r.Has("gemini"), r.Has("ollama"), r.Has("openai"), r.Has("openai_compat")}, []bool{true, true, false, false})
	expect(`{"b":{},"a":{}}`, "", "a", "")
	expect(`{"b":{},"a":{}}`, "b", "b", "")
}

func TestTheCatalogueGivesDefaultsAndTheUserOverridesThem(t *testing.T) {
	server := serve(t)
	for _, v := range vendors() {
		if v.catalogue != "" {
			info := modelOf(t, registry(t, fmt.Sprintf(`{%q:{"base_url":%q}}`, v.name, server.URL), nil, nil), v.name).Info(t.Context())
			if info.Window == 0 || info.Price == nil || info.Price.Input == 0 || info.Price.Cached >= info.Price.Input {
				t.Errorf("%+v costs %+v", info, info.Price)
			}
		}
	}
	info := func(kind, options string) llm.Info { return server.model(kind, options).Info(t.Context()) }
	equal(t, info("anthropic", `"model":"claude-sonnet-4-5"`).Price, &llm.Price{Input: 3, Output: 15, Cached: 0.3, CacheWrite: 3.75})
	equal(t, info("deepseek", `"model":"deepseek-v4-pro"`).NoImages, true)
	equal(t, info("openai_compat", "").Price, nil)
	own := info("openai", `"model":"gpt-5","price":{"input":1},"context_window":5,"models":[{"id":"gpt-5","context_window":9}]`)
	equal(t, []any{own.Window, own.Price}, []any{9, &llm.Price{Input: 1}})
}

func TestChoicesAndChecksCoverEveryProvider(t *testing.T) {
	up, down := serve(t), serve(t)
	down.Close()
	up.pages["/api/tags"] = `{"models":[{"name":"qwen:latest"}]}`
	up.pages["/v1/models"] = `{"data":[{"id":"x"}]}`
	r := registry(t, fmt.Sprintf(`{
		"a":{"type":"openai_compat","base_url":%[1]q,"billing":"work","models":["x",{"id":"y","name":"Why","billing":"free"}]},
		"b":{"type":"ollama","base_url":%[1]q}, "c":{"type":"llamacpp","base_url":%[2]q}, "d":{"type":"ollama","base_url":%[1]q,"model":"gone"}}`,
		up.URL, down.URL), nil, nil)
	choices, errs := r.Choices(t.Context())
	equal(t, choices, []Choice{{"a", "x", "x", "work"}, {"a", "y", "Why", "free"}, {"b", "qwen:latest", "qwen:latest", "local"}, {"d", "gone", "gone", "local"}})
	equal(t, len(errs), 1)
	var cures []string
	for _, finding := range r.Check(t.Context()) {
		equal(t, finding.OK, finding.Cure == "")
		cures = append(cures, finding.Cure)
	}
	equal(t, cures, []string{"", "", "start llama-server, or correct base_url.", "download it, or pick another with :AIModel."})
	equal(t, len(up.requests()), 0)
}

func BenchmarkBuildA200KBRequest(b *testing.B) {
	request := withTools("a", "b", "c", "d", "e", "f", "g", "h")
	for range 25 {
		text := strings.Repeat("\tif a < b { return \"x\" }\n", 160)
		request.Messages = append(request.Messages, llm.Say(llm.Assistant, text), llm.Say(llm.User, text))
	}
	for kind := range wires {
		v, _ := vendorNamed(kind)
		b.Run(kind, func(b *testing.B) {
			for b.Loop() {
				prepared, _ := wire.Prepare(&wire.Options{}, request)
				_, _ = wire.Encode(v.wire, &wire.Options{}, prepared)
			}
		})
	}
}
