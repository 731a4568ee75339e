package provider

import (
	"cmp"

	"aide/pkg/config"
	"aide/pkg/provider/anthropic"
	"aide/pkg/provider/chat"
	"aide/pkg/provider/gemini"
	"aide/pkg/provider/ollama"
	"aide/pkg/provider/responses"
	"aide/pkg/provider/wire"
)

// vendor is a provider type: a wire, and the facts that set it apart from others on that wire.
type vendor struct {
	name string
	wire wire.Wire
	wire.Dialect

	url     string // the default base URL; a bare path where there is no default host
	urlVars []string
	// address replaces the usual joining of base URL and endpoint.
	address   func(b *backend, path, model string) string
	proxyVars []string

	keyVars   []string
	keyHeader string // empty for a bearer token
	headers   map[string]string

	catalogue    string // the vendor's id there
	defaultModel string // for a vendor that the catalogue lacks
	listPath     string // if not /models
	probe        prober

	// local servers are free, need no key, run one request at a time, and may be slow to start.
	local      bool
	discovered bool // looked for when nothing is configured
	startCure  string
}

// vendors is in the order of discovery.
func vendors() []vendor {
	return []vendor{
		{
			name: "openai", wire: responses.Wire{}, Dialect: wire.Dialect{LimitField: "max_completion_tokens"},
			url: "https://api.openai.com/v1", urlVars: []string{"OPENAI_BASE_URL", "OPENAI_API_BASE"},
			keyVars: []string{"OPENAI_API_KEY"}, proxyVars: []string{"OPENAI_PROXY"}, catalogue: "openai",
		},
		{
			name: "azure", wire: chat.Wire{}, Dialect: wire.Dialect{LimitField: "max_completion_tokens"},
			url: "/openai/v1", urlVars: []string{"AZURE_OPENAI_ENDPOINT"}, address: azureAddress,
			keyVars: []string{"AZURE_OPENAI_API_KEY"}, keyHeader: "api-key", proxyVars: []string{"OPENAI_PROXY"}, catalogue: "azure",
		},
		{
			name: "anthropic", wire: anthropic.Wire{}, url: "https://api.anthropic.com/v1", urlVars: []string{"ANTHROPIC_BASE_URL"},
			keyVars: []string{"ANTHROPIC_API_KEY"}, keyHeader: "x-api-key", headers: map[string]string{"anthropic-version": "2023-06-01"},
			catalogue: "anthropic", listPath: "/models?limit=1000",
		},
		{
			name: "gemini", wire: gemini.Wire{}, url: "https://generativelanguage.googleapis.com/v1beta",
			urlVars: []string{"GOOGLE_GEMINI_BASE_URL"}, keyVars: []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"}, keyHeader: "x-goog-api-key",
			catalogue: "gemini", listPath: "/models?pageSize=1000",
		},
		{
			name: "openrouter", wire: chat.Wire{}, Dialect: wire.Dialect{Reasoning: openRouterReasoning, CachedModels: "anthropic/"},
			url: "https://openrouter.ai/api/v1", urlVars: []string{"OPENROUTER_BASE_URL"}, keyVars: []string{"OPENROUTER_API_KEY"},
			catalogue: "openrouter", probe: probeList,
		},
		{
			name: "deepseek", wire: chat.Wire{}, Dialect: wire.Dialect{Reasoning: deepSeekReasoning, NeedsReasoning: true},
			url: "https://api.deepseek.com/v1", urlVars: []string{"DEEPSEEK_BASE_URL"}, keyVars: []string{"DEEPSEEK_API_KEY"}, catalogue: "deepseek",
		},
		{
			name: "zhipu", wire: chat.Wire{}, Dialect: wire.Dialect{Reasoning: thinkingSwitch},
			url: "https://open.bigmodel.cn/api/paas/v4", urlVars: []string{"ZHIPUAI_BASE_URL"},
			keyVars: []string{"ZHIPUAI_API_KEY", "ZHIPU_API_KEY"}, catalogue: "zhipu",
		},
		{name: "xai", wire: chat.Wire{}, url: "https://api.x.ai/v1", keyVars: []string{"XAI_API_KEY"}, catalogue: "xai"},
		{
			name: "mistral", wire: chat.Wire{}, Dialect: wire.Dialect{NoStreamOptions: true, StrictTurns: true},
			url: "https://api.mistral.ai/v1", keyVars: []string{"MISTRAL_API_KEY"}, defaultModel: "mistral-medium-latest", probe: probeList,
		},
		{
			name: "groq", wire: chat.Wire{}, Dialect: wire.Dialect{LimitField: "max_completion_tokens"},
			url: "https://api.groq.com/openai/v1", urlVars: []string{"GROQ_BASE_URL"}, keyVars: []string{"GROQ_API_KEY"},
			catalogue: "groq", probe: probeList,
		},
		{
			name: "ollama", wire: ollama.Wire{}, url: "http://127.0.0.1:11434/api", urlVars: []string{"OLLAMA_HOST"},
			keyVars: []string{"OLLAMA_API_KEY"}, listPath: "/tags", probe: probeOllama,
			local: true, discovered: true, startCure: "start it with `ollama serve`",
		},
		{
			name: "lmstudio", wire: chat.Wire{}, url: "http://127.0.0.1:1234/v1", urlVars: []string{"LMSTUDIO_BASE_URL"},
			keyVars: []string{"LM_API_TOKEN"}, probe: probeLMStudio, local: true, discovered: true, startCure: "start it with `lms server start`",
		},
		{
			name: "llamacpp", wire: chat.Wire{}, url: "http://127.0.0.1:8080/v1", keyVars: []string{"LLAMA_API_KEY"},
			probe: probeLlamaCpp, local: true, startCure: "start llama-server",
		},
		{name: "openai_compat", wire: chat.Wire{}, url: "/v1", probe: probeList},
	}
}

// Types lists the names that are valid for `type`.
func Types() []string {
	var names []string
	for _, v := range vendors() {
		names = append(names, v.name)
	}
	return append(names, ProgramTypes()...)
}

func vendorNamed(name string) (vendor, bool) {
	for _, v := range vendors() {
		if v.name == name {
			return v, true
		}
	}
	return vendor{}, false
}

func thinkingSwitch(thinking *config.Thinking, effort string) wire.Object {
	fields := wire.Object{}
	if thinking != nil {
		wire.Set(fields, "thinking.type", map[bool]string{true: "enabled", false: "disabled"}[thinking.On])
	}
	wire.Set(fields, "reasoning_effort", effort)
	return fields
}

// deepSeekReasoning keeps thinking off until the user asks for it.
func deepSeekReasoning(thinking *config.Thinking, effort string) wire.Object {
	return thinkingSwitch(cmp.Or(thinking, &config.Thinking{On: effort != ""}), effort)
}

// openRouterReasoning sends one setting only, as two are refused.
func openRouterReasoning(thinking *config.Thinking, effort string) wire.Object {
	switch {
	case thinking != nil && thinking.Budget > 0:
		return wire.Object{"reasoning": wire.Object{"max_tokens": thinking.Budget}}
	case effort != "":
		return wire.Object{"reasoning": wire.Object{"effort": effort}}
	case thinking != nil:
		return wire.Object{"reasoning": wire.Object{"enabled": thinking.On}}
	}
	return nil
}
