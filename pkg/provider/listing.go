package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
)

// listed is an entry in a server's list of models, under the names that different servers use.
type listed struct {
	ID, Name      string
	Owner         string   `json:"owned_by"`
	Methods       []string `json:"supportedGenerationMethods"`
	Loaded        int      `json:"loaded_context_length"`
	MaxModelLen   int      `json:"max_model_len"`
	ContextLength int      `json:"context_length"`
	ContextWindow int      `json:"context_window"`
	MaxContext    int      `json:"max_context_length"`
}

func (l listed) id() string { return cmp.Or(l.ID, strings.TrimPrefix(l.Name, "models/")) }

func (l listed) chats() bool {
	other := []string{"embed", "whisper", "tts", "dall-e", "moderation", "rerank", "transcribe", "realtime", "gpt-image", "sora-"}
	named := func(word string) bool { return strings.Contains(l.id(), word) }
	return l.id() != "" && !slices.ContainsFunc(other, named) && (l.Methods == nil || slices.Contains(l.Methods, "generateContent"))
}

type listing struct{ Data, Models []listed }

func (l *listing) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return json.Unmarshal(data, &l.Data)
	}
	type object listing
	return json.Unmarshal(data, (*object)(l))
}

// list asks the server for the models that can chat.
func (b *backend) list(ctx context.Context) ([]listed, error) {
	return b.listAt(ctx, b.address(cmp.Or(b.vendor.listPath, "/models"), ""))
}

func (b *backend) listAt(ctx context.Context, address string) ([]listed, error) {
	var all listing
	err := b.client.Ask(ctx, address, nil, &all)
	if len(all.Data) == 0 {
		all.Data = all.Models
	}
	return slices.DeleteFunc(all.Data, func(l listed) bool { return !l.chats() }), err
}
