package config

import "aide/pkg/llm"

// Provider is one entry of `providers`.
type Provider struct {
	Type          string     `json:"type" names:"type" help:"the kind of provider; defaults to the alias"`
	BaseURL       string     `json:"base_url" help:"the server's address"`
	APIKey        string     `json:"api_key" help:"the key itself"`
	Model         string     `json:"model" help:"the model to use"`
	ContextWindow int        `json:"context_window" help:"the model's window in tokens"`
	Price         *llm.Price `json:"price" help:"overrides the catalogue's price"`
}
