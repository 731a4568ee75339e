//go:build live

package provider

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"aide/pkg/llm"
)

func liveModel(t *testing.T, kind, address, name, options string) llm.Model {
	return modelOf(t, registry(t, fmt.Sprintf(`{"p":{"type":%q,"base_url":%q,"model":%q%s}}`, kind, address, name, options), nil, nil), "p")
}

// toolRound has the model read a file, and returns both of its replies.
func toolRound(t *testing.T, model llm.Model) (first, second outcome) {
	request := llm.Request{
		System: "You review code.", Messages: []llm.Message{llm.Say(llm.User, "Read calc.py with the tool, then say what it holds.")},
		Tools: []llm.Tool{{Name: "read_file", Description: "Read a file.", Parameters: json.RawMessage(`{"properties":{"path":{"type":"string"}},"required":["path"]}`)}},
	}
	first = ask(t, model, request)
	if !strings.HasPrefix(first.calls(), "read_file") || !strings.Contains(first.calls(), "calc.py") || first.Usage.Input == 0 || first.Usage.Output == 0 {
		t.Fatalf("got %+v", first)
	}
	request = answered(t, request, first.Reply)
	request.Messages = append(request.Messages, llm.Say(llm.User, "Go on."), llm.Say(llm.User, "Be brief."))
	return first, ask(t, model, request)
}

func TestLiveEndpoint(t *testing.T) {
	kind := os.Getenv("AIDE_LIVE_TYPE")
	if kind == "" {
		t.Skip("set AIDE_LIVE_TYPE, and AIDE_LIVE_URL, AIDE_LIVE_MODEL and AIDE_LIVE_KEY as needed")
	}
	model := liveModel(t, kind, os.Getenv("AIDE_LIVE_URL"), os.Getenv("AIDE_LIVE_MODEL"), fmt.Sprintf(`,"api_key":%q`, os.Getenv("AIDE_LIVE_KEY")))
	if _, second := toolRound(t, model); second.Message.Text() == "" && second.calls() == "" {
		t.Error("the second reply is empty")
	}
}

func TestLiveLocalServers(t *testing.T) {
	for native, variable := range map[string]string{"llamacpp": "AIDE_LIVE_LLAMACPP", "ollama": "AIDE_LIVE_OLLAMA"} {
		t.Run(native, func(t *testing.T) {
			address := os.Getenv(variable)
			if address == "" {
				t.Skip("set " + variable)
			}
			for _, kind := range []string{native, "openai_compat", "openai", "anthropic"} {
				for _, options := range []string{`,"stream":true`, `,"stream":false`} {
					t.Run(kind+options, func(t *testing.T) {
						edit := ask(t, liveModel(t, kind, address, "scripted-edit", options), question())
						equal(t, edit.Message.Text(), "```python\n    return left + right\n```")
						first, second := toolRound(t, liveModel(t, kind, address, "scripted-agent", options))
						equal(t, strings.TrimSpace(first.shown[llm.ReasoningDelta]), "I should look at the file first.")
						// Ollama's unstreamed Responses API leaves out the text beside a call.
						if native+kind+options != `ollamaopenai,"stream":false` {
							equal(t, strings.TrimSpace(first.Message.Text()), "Reading it now.")
						}
						equal(t, second.Message.Text(), "It subtracts where it should add — 世界.")
					})
				}
			}
			t.Run("limits", func(t *testing.T) { liveLimits(t, native, address) })
		})
	}
}

func liveLimits(t *testing.T, kind, address string) {
	model := liveModel(t, kind, address, "scripted-edit", "")
	window := model.Info(t.Context()).Window
	if window == 0 {
		t.Fatal("the server gave no window")
	}
	long := llm.Request{Messages: []llm.Message{llm.Say(llm.User, strings.Repeat("a b ", window))}}
	if err := try(t, model, long).err; !llm.Is(err, llm.TooLong) {
		t.Errorf("a prompt past the window gave %v", err)
	}
	if err := try(t, liveModel(t, "openai_compat", address, "scripted-edit", ""), long).err; !llm.Is(err, llm.TooLong) {
		t.Errorf("through the compatible endpoint it gave %v", err)
	}
	if err := try(t, liveModel(t, kind, address, "absent", ""), question()).err; !llm.Is(err, llm.NotFound) {
		t.Errorf("an unknown model gave %v", err)
	}
	// The scripted model knows no JSON, so what it says under a grammar is noise, but never the wrapper.
	got := ask(t, liveModel(t, kind, address, "scripted-edit", `,"max_tokens":200`), constrained())
	if t.Logf("constrained: %q, %s", got.Message.Text(), got.Stop); strings.Contains(got.Message.Text(), `"replacement"`) {
		t.Error("the wrapper was not removed")
	}
	findings := registry(t, fmt.Sprintf(`{%q:{"base_url":%q}}`, kind, address), nil, nil).Check(t.Context())
	if !findings[0].OK {
		t.Errorf("got %+v", findings)
	}
}
