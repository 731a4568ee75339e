package config

import (
	"encoding/json"
	"reflect"

	"aide/pkg/llm"
)

// Provider is one entry of `providers`.
type Provider struct {
	Type          ProviderType `json:"type" help:"the kind of provider, or a Lua table of your own; defaults to the alias"`
	Model         string       `json:"model" help:"the model to use; defaults to the first of models"`
	Models        []Model      `json:"models" help:"the models that :AIModel offers"`
	Billing       string       `json:"billing" help:"a tag shown beside the models, such as \"work account\""`
	ContextWindow int          `json:"context_window" help:"the model's window in tokens"`
	Price         *llm.Price   `json:"price" help:"overrides the catalogue's price"`

	BaseURL    string   `json:"base_url" help:"the server's address"`
	APIKey     string   `json:"api_key" help:"the key itself"`
	APIKeyEnv  string   `json:"api_key_env" help:"the variable that holds the key"`
	APIKeyCmd  []string `json:"api_key_cmd" help:"a command that prints the key; it runs once"`
	API        string   `json:"api" enum:"chat|responses" help:"which of OpenAI's two APIs to speak"`
	Deployment string   `json:"deployment" help:"Azure's deployment; defaults to the model"`
	APIVersion string   `json:"api_version" help:"Azure's dated API version; without it the v1 API is used"`

	Temperature        *float64          `json:"temperature" max:"2" help:"the sampling temperature"`
	MaxTokens          int               `json:"max_tokens" help:"the longest reply, in tokens"`
	Thinking           *Thinking         `json:"thinking" help:"turns reasoning on or off, or gives it a budget in tokens"`
	Effort             string            `json:"effort" help:"the reasoning effort, such as \"low\" or \"high\""`
	Stream             *bool             `json:"stream" help:"false asks for each reply in one piece"`
	JSONSchema         *bool             `json:"json_schema" help:"constrains answers to one JSON field; on for local types"`
	ChatTemplateKwargs map[string]any    `json:"chat_template_kwargs" help:"arguments for a local server's chat template"`
	ExtraHeaders       map[string]string `json:"extra_headers" help:"headers added to each request"`
	ExtraBody          map[string]any    `json:"extra_body" help:"fields merged into each request"`
	Omit               []string          `json:"omit" help:"fields removed from each request, such as \"options.num_ctx\""`

	Proxy       string  `json:"proxy" help:"the proxy for this provider"`
	IdleTimeout float64 `json:"idle_timeout" help:"seconds of silence after which a request fails; 300 by default"`
	Retries     *int    `json:"retries" max:"20" help:"how often a request is tried again; 3 by default"`
	Slots       int     `json:"slots" help:"how many requests the server runs at once; the rest queue"`
	Transport   Func    `json:"transport" help:"a Lua function that makes the HTTP requests"`

	Process
}

// FirstModel is the model to start with, where one is configured.
func (p Provider) FirstModel() string {
	if p.Model == "" && len(p.Models) > 0 {
		return p.Models[0].ID
	}
	return p.Model
}

// Process holds the options of the types that are programs.
type Process struct {
	Command      []string          `json:"command" help:"an agent's program, with its first arguments"`
	ExtraArgs    []string          `json:"extra_args" help:"arguments added after aide's own"`
	BuildCommand Func              `json:"build_command" help:"returns the whole command, as function(provider, request)"`
	PromptVia    string            `json:"prompt_via" enum:"stdin|argument" help:"how the cli type gets its prompt; stdin by default"`
	Env          map[string]string `json:"env" help:"variables added to the agent's environment"`
	PassEnv      []string          `json:"pass_env" help:"API key variables that the agent may inherit, and bill"`
	Trusted      bool              `json:"trusted" help:"skips the question before the agent first works in a project"`
	CwdMode      string            `json:"cwd_mode" enum:"project|cwd|buffer" help:"the folder in which the agent works; project by default"`
	ThreadScope  string            `json:"thread_scope" enum:"project|cwd|buffer|global" help:"what shares one of the agent's threads within a chat"`

	Ephemeral      *bool  `json:"ephemeral" help:"the agent keeps no chat on disk; true by default for codex alone"`
	Summary        string `json:"summary" enum:"auto|concise|detailed|none" help:"codex's summary of its reasoning"`
	Personality    string `json:"personality" help:"codex's personality"`
	ApprovalPolicy string `json:"approval_policy" enum:"untrusted|on-request|never" help:"when codex asks in a chat; untrusted, which is always, by default"`
	SandboxPolicy  string `json:"sandbox_policy" enum:"readOnly|workspaceWrite|dangerFullAccess" help:"what codex may do unasked in a chat"`
	NetworkAccess  bool   `json:"network_access" help:"opens the network to codex's sandbox_policy"`
	ServiceName    string `json:"service_name" help:"the name under which codex counts aide's threads"`
}

// ProviderType is the name of a built-in type, or a type written in Lua.
type ProviderType struct {
	Name    string `json:"name" help:"a name for the type"`
	Request Func   `json:"request" help:"answers a request, as function(request, emit, done)"`
}

func (ProviderType) schema() *Schema {
	return union(&Schema{Kind: "string", Names: "type"}, recordOf(reflect.TypeFor[ProviderType]()))
}

// UnmarshalJSON reads either form.
func (t *ProviderType) UnmarshalJSON(data []byte) error {
	type record ProviderType
	return stringOrRecord(data, &t.Name, (*record)(t))
}

// Model is one entry of `models`: an id, or a table that says more.
type Model struct {
	ID            string     `json:"id" help:"the name that the server knows"`
	Name          string     `json:"name" help:"the name to show"`
	Billing       string     `json:"billing" help:"overrides the provider's billing tag"`
	ContextWindow int        `json:"context_window" help:"overrides the provider's window"`
	Price         *llm.Price `json:"price" help:"overrides the provider's price"`
}

func (Model) schema() *Schema {
	return union(&Schema{Kind: "string"}, recordOf(reflect.TypeFor[Model]()))
}

// UnmarshalJSON reads either form.
func (m *Model) UnmarshalJSON(data []byte) error {
	type record Model
	return stringOrRecord(data, &m.ID, (*record)(m))
}

func stringOrRecord(data []byte, short *string, record any) error {
	if data[0] == '"' {
		return json.Unmarshal(data, short)
	}
	return json.Unmarshal(data, record)
}

// Thinking is true, false, or a budget in tokens.
type Thinking struct {
	On     bool
	Budget int
}

func (Thinking) schema() *Schema { return union(&Schema{Kind: "boolean"}, &Schema{Kind: "integer"}) }

// UnmarshalJSON reads either form. A budget of zero means off.
func (t *Thinking) UnmarshalJSON(data []byte) error {
	if data[0] == 't' || data[0] == 'f' {
		return json.Unmarshal(data, &t.On)
	}
	err := json.Unmarshal(data, &t.Budget)
	t.On = t.Budget > 0
	return err
}

// MarshalJSON writes the form that the user gave.
func (t Thinking) MarshalJSON() ([]byte, error) {
	if t.Budget > 0 {
		return json.Marshal(t.Budget)
	}
	return json.Marshal(t.On)
}
