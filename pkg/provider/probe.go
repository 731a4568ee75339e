package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"aide/pkg/provider/ollama"
)

// facts are what a server says of a model. Zero means that it did not say.
type facts struct {
	window, slots int
	noImages      bool
}

type prober func(ctx context.Context, b *backend, model string) (facts, error)

func entryFor(models []listed, model string) listed {
	if i := slices.IndexFunc(models, func(l listed) bool { return l.id() == model }); i >= 0 {
		return models[i]
	}
	return listed{}
}

func (l listed) facts() facts {
	return facts{window: cmp.Or(l.Loaded, l.MaxModelLen, l.ContextLength, l.ContextWindow, l.MaxContext)}
}

func probeList(ctx context.Context, b *backend, model string) (facts, error) {
	models, err := b.list(ctx)
	if len(models) > 0 && models[0].Owner == "llamacpp" {
		return probeLlamaCpp(ctx, b, model)
	}
	return entryFor(models, model).facts(), err
}

func probeLMStudio(ctx context.Context, b *backend, model string) (facts, error) {
	models, err := b.listAt(ctx, b.rootAddress("/api/v0/models"))
	return entryFor(models, model).facts(), err
}

func probeLlamaCpp(ctx context.Context, b *backend, model string) (facts, error) {
	var props struct {
		Slots    int `json:"total_slots"`
		Settings struct {
			Window int `json:"n_ctx"`
		} `json:"default_generation_settings"`
		Modalities struct{ Vision *bool }
	}
	err := b.client.Ask(ctx, b.rootAddress("/props?model="+url.QueryEscape(model)), nil, &props)
	return facts{props.Settings.Window, props.Slots, props.Modalities.Vision != nil && !*props.Modalities.Vision}, err
}

// probeOllama gives the window to ask for: the Modelfile's, else as much of the model's as memory is likely to hold.
func probeOllama(ctx context.Context, b *backend, model string) (facts, error) {
	var shown struct {
		Parameters   string
		Capabilities []string
		Info         map[string]any `json:"model_info"`
	}
	body, _ := json.Marshal(map[string]string{"model": model})
	if err := b.client.Ask(ctx, b.address("/show", model), body, &shown); err != nil {
		return facts{}, err
	}
	found := facts{window: ollama.DefaultWindow, noImages: shown.Capabilities != nil && !slices.Contains(shown.Capabilities, "vision")}
	words := strings.Fields(shown.Parameters)
	if i := slices.Index(words, "num_ctx"); i >= 0 && i+1 < len(words) {
		found.window, _ = strconv.Atoi(words[i+1])
	}
	for name, value := range shown.Info {
		if length, ok := value.(float64); ok && strings.Count(name, ".") == 1 && strings.HasSuffix(name, ".context_length") {
			found.window = min(found.window, int(length))
		}
	}
	return found, nil
}
