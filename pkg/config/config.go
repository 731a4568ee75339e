// Package config is the one schema behind defaults, validation and help.
package config

import "encoding/json"

// Config is the table that setup() takes.
type Config struct {
	Default    string              `json:"default" names:"provider" help:"the alias of the provider to use"`
	Providers  map[string]Provider `json:"providers" help:"providers by alias"`
	OpDefaults map[string]string   `json:"op_defaults" keys:"op" names:"provider" help:"a provider's alias for single operations"`
}

// Parse lays the user's options, as JSON, over the defaults. Lua has validated them.
func Parse(options []byte) (*Config, error) {
	config := &Config{}
	return config, json.Unmarshal(options, config)
}
