// Package provider turns the `providers` option into models. Each protocol is a package
// below this one, and each vendor is a row in vendors.go.
package provider

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"aide/pkg/config"
	"aide/pkg/editor"
	"aide/pkg/llm"
	"aide/pkg/provider/transport"
)

// discoveryWait is how long a local server has to show that it runs.
const discoveryWait = time.Second

// Registry knows the providers of one configuration. It is safe for concurrent use.
type Registry struct {
	providers  map[string]config.Provider
	getenv     func(string) string
	lua        editor.Lua
	staticKeys func() []string
	localType  *once

	mu          sync.Mutex
	backends    map[string]*backend
	queues      map[string]*transport.Queue // by host, since several aliases may share a server
	used        []string                    // types that serve without being configured
	fetchedKeys []string
}

// New does no I/O.
func New(providers map[string]config.Provider, getenv func(string) string, lua editor.Lua) *Registry {
	r := &Registry{
		providers: providers, getenv: getenv, lua: lua, localType: newOnce(),
		backends: map[string]*backend{}, queues: map[string]*transport.Queue{},
	}
	r.staticKeys = sync.OnceValue(r.findStaticKeys)
	return r
}

// Default gives the configured default, else the first alias, with programs last, else a provider that it discovers.
// Only then is found set, to a sentence that names the choice.
func (r *Registry) Default(ctx context.Context, configured string) (alias, found string, err error) {
	if configured != "" {
		return configured, "", nil
	}
	if len(r.providers) > 0 {
		aliases := slices.Sorted(maps.Keys(r.providers))
		return aliases[max(slices.IndexFunc(aliases, func(alias string) bool { return !r.IsProgram(alias) }), 0)], "", nil
	}
	if keyed := r.keyedVendors(); len(keyed) > 0 {
		return keyed[0].name, fmt.Sprintf("Using %s, because %s is set.", keyed[0].name, r.firstName(keyed[0].keyVars)), nil
	}
	if alias, err = r.localType.get(ctx, r.findLocalServer); err != nil {
		return "", "", err
	}
	return alias, fmt.Sprintf("Using %s, which is running locally.", alias), nil
}

func (r *Registry) keyedVendors() []vendor {
	return slices.DeleteFunc(vendors(), func(v vendor) bool { return v.local || !r.usable(v) })
}

// usable reports whether a type works with no configuration.
func (r *Registry) usable(v vendor) bool {
	located := !strings.HasPrefix(v.url, "/") || r.firstSet(v.urlVars) != ""
	return v.local || located && r.firstSet(v.keyVars) != ""
}

// findLocalServer prefers a server that has a model to one that merely runs.
func (r *Registry) findLocalServer(ctx context.Context) (string, error) {
	var chosen string
	for _, v := range vendors() {
		if !v.discovered {
			continue
		}
		b, err := r.backend(v.name)
		if err != nil {
			return "", err
		}
		wait, cancel := context.WithTimeout(ctx, discoveryWait)
		models, err := b.list(wait)
		cancel()
		if len(models) > 0 {
			chosen = v.name
			break
		} else if err == nil {
			chosen = cmp.Or(chosen, v.name)
		}
	}
	if chosen == "" {
		return "", cmp.Or[error](ctx.Err(), &llm.Error{Code: llm.BadKey, Sentence: "No provider was found; set an API key such as " +
			"ANTHROPIC_API_KEY, OPENAI_API_KEY or GEMINI_API_KEY, start Ollama or LM Studio, or configure `providers` in setup()."})
	}
	r.noteUse(chosen)
	return chosen, nil
}

func (r *Registry) noteUse(alias string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Contains(r.used, alias) {
		r.used = append(r.used, alias)
	}
}

// Has reports whether alias is configured, or is a type that works without configuration.
func (r *Registry) Has(alias string) bool {
	if _, configured := r.providers[alias]; configured {
		return true
	}
	if p, known := programNamed(alias); known {
		return p.installed()
	}
	v, known := vendorNamed(alias)
	return known && r.usable(v)
}

// Aliases lists the configured providers, or with none those whose key is set, and any other in use.
func (r *Registry) Aliases() []string {
	aliases := slices.Collect(maps.Keys(r.providers))
	if len(aliases) == 0 {
		for _, v := range r.keyedVendors() {
			aliases = append(aliases, v.name)
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Compact(slices.Sorted(slices.Values(append(aliases, r.used...))))
}

// Model gives a provider's model. An empty name means the configured one, else the
// catalogue's default, else the first that the server lists.
func (r *Registry) Model(ctx context.Context, alias, name string) (llm.Model, error) {
	b, err := r.backend(alias)
	if err != nil {
		return nil, err
	}
	if name == "" {
		if name, err = b.firstModel.get(ctx, b.defaultModel); err != nil {
			return nil, err
		}
	}
	if r.Has(alias) {
		r.noteUse(alias)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if b.models[name] == nil {
		b.models[name] = newModel(b, name)
	}
	return b.models[name], nil
}

func (r *Registry) backend(alias string) (*backend, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if b := r.backends[alias]; b != nil {
		return b, nil
	}
	b, err := newBackend(r, alias)
	if err != nil {
		return nil, err
	}
	r.backends[alias] = b
	r.queues[b.base.Host] = cmp.Or(r.queues[b.base.Host], &transport.Queue{})
	b.queue = r.queues[b.base.Host]
	return b, nil
}

// firstName is the first of the variables that is set.
func (r *Registry) firstName(variables []string) string {
	for _, name := range variables {
		if strings.TrimSpace(r.getenv(name)) != "" {
			return name
		}
	}
	return ""
}

// firstSet is the value of the first of the variables that is set.
func (r *Registry) firstSet(variables []string) string {
	if name := r.firstName(variables); name != "" {
		return strings.TrimSpace(r.getenv(name))
	}
	return ""
}
