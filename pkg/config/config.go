// Package config is the one schema behind defaults, validation and help.
package config

import (
	"encoding/json"
	"fmt"
)

// Config is the table that setup() takes.
type Config struct {
	Default    string              `json:"default" names:"provider" help:"the alias of the provider to use"`
	Providers  map[string]Provider `json:"providers" help:"providers by alias"`
	OpDefaults map[string]string   `json:"op_defaults" keys:"op" names:"provider" help:"a provider's alias for single operations"`
	Agent
	MCP map[string]MCPServer `json:"mcp" help:"MCP servers by name"`

	Context Context `json:"context" lenient:"" help:"what goes along with a request"`
	Edit    Edit    `json:"edit" lenient:"" help:"range edits"`
	Quick   Quick   `json:"quick" lenient:"" help:"short tasks with :AIQuick"`
	Voice
	Recall
	LanguagePresets []Pair     `json:"language_presets" lenient:"" help:"the pairs that :AILanguage offers, each with a source and a target"`
	Dictionary      Dictionary `json:"dictionary" help:"the dictionary of :AIWord; its pair outranks that of language"`
	Keymaps         bool       `json:"keymaps" lenient:"" help:"maps keys under <Leader>a, where you have none"`
	View
	LogLevel string `json:"log_level" enum:"off|error|warn|info|debug" lenient:"" help:"how much goes to the log"`
}

// Context says what a request carries.
type Context struct {
	Lines         int      `json:"lines" help:"lines sent on each side of a range"`
	Budget        int      `json:"budget" help:"the most tokens of context that aide adds by itself to a range"`
	RulesBudget   int      `json:"rules_budget" help:"the most tokens of rules files"`
	DiffBudget    int      `json:"diff_budget" min:"100" help:"the most tokens of a diff, or of search results, in one request"`
	LSP           bool     `json:"lsp" help:"send what a language server knows of the names in a range"`
	Scope         bool     `json:"scope" help:"send the file's imports and the enclosing signatures"`
	RangeStrategy []string `json:"range_strategy" enum:"treesitter|lsp" help:"who is asked for the enclosing function, in order"`
	Ignore        []string `json:"ignore" help:"more glob patterns of files that are never listed or searched"`
}

// Edit holds the settings of range edits.
type Edit struct {
	Bang         string `json:"bang" enum:"after|before" help:"where :AIEdit! inserts"`
	Parallel     int    `json:"parallel" min:"1" max:"32" help:"how many places of a bulk edit are worked on at once"`
	ConfirmAbove int    `json:"confirm_above" help:"a bulk edit of more places than this first shows its count and cost"`
}

// Default returns the configuration of a user who set nothing.
func Default() *Config {
	return &Config{
		Agent:      defaultAgent(),
		Context:    Context{Lines: 40, Budget: 3000, RulesBudget: 8000, DiffBudget: 24000, LSP: true, Scope: true, RangeStrategy: []string{"treesitter", "lsp"}},
		Edit:       Edit{Bang: "after", Parallel: 4, ConfirmAbove: 20},
		Recall:     defaultRecall(),
		Quick:      Quick{Input: "float"},
		Voice:      defaultVoice(),
		Dictionary: Dictionary{Command: []string{"trans", "-b"}},
		View:       DefaultView(),
		LogLevel:   "info",
	}
}

// Parse lays the user's options, as JSON, over the defaults. Lua has validated them.
func Parse(options string) (*Config, error) {
	config := Default()
	if err := json.Unmarshal([]byte(options), config); err != nil {
		return nil, fmt.Errorf("the configuration cannot be read: %w", err)
	}
	return config, nil
}
