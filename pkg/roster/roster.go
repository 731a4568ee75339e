// Package roster holds the providers, agents and MCP servers of one configuration, and which of them is chosen.
package roster

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"

	"aide/pkg/agent"
	"aide/pkg/cliagent"
	"aide/pkg/config"
	"aide/pkg/mcp"
	"aide/pkg/provider"
	"aide/pkg/turn"
)

// Models decides who answers a request. It is safe for concurrent use.
type Models struct {
	*provider.Registry
	Config *config.Config
	// Announce tells the user of a provider that aide found by itself.
	Announce func(string)

	agents  cliagent.Pool
	once    sync.Once
	servers *mcp.Client

	mu              sync.Mutex
	provider, model string
}

// Choose sets the provider and model of every operation that has no default of its own.
func (m *Models) Choose(provider, model string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.provider, m.model = provider, model
}

// Chosen returns the provider and model in use, as far as they are known without asking anyone.
func (m *Models) Chosen() (provider, model string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.provider, m.model
}

// Current is Chosen, once a provider has been looked for.
func (m *Models) Current(ctx context.Context) (provider, model string, err error) {
	if provider, model = m.Chosen(); provider != "" {
		return provider, model, nil
	}
	provider, found, err := m.Default(ctx, m.Config.Default)
	m.mu.Lock()
	defer m.mu.Unlock()
	if err == nil && m.provider == "" {
		if m.provider = provider; found != "" {
			m.Announce(found)
		}
	}
	return m.provider, m.model, err
}

// Runner returns the runner for an operation. A given provider or model holds for this call alone.
func (m *Models) Runner(ctx context.Context, op, alias, model string) (turn.Runner, error) {
	alias = cmp.Or(alias, m.Config.OpDefaults[op])
	usual := alias == "" && model == ""
	if alias == "" {
		current, currentModel, err := m.Current(ctx)
		if err != nil {
			return nil, err
		}
		alias, model = current, cmp.Or(model, currentModel)
	}
	if !m.Has(alias) {
		return nil, m.Unknown(alias)
	}
	runner, err := m.runner(ctx, alias, model)
	if err != nil {
		return nil, err
	}
	if name := runner.Info(ctx).Model; usual {
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.provider == alias && m.model == "" {
			m.model = name
		}
	}
	return runner, nil
}

func (m *Models) runner(ctx context.Context, alias, model string) (turn.Runner, error) {
	if m.IsProgram(alias) {
		program, err := m.Program(ctx, alias, model)
		return m.agents.Runner(program), err
	}
	found, err := m.Model(ctx, alias, model)
	return agent.Loop{Model: found, Redact: m.Redact}, err
}

// Close ends the long-lived processes, each once the requests that use it have ended.
func (m *Models) Close() {
	m.agents.Close()
	m.Servers().Close()
}

// Servers returns the user's MCP servers, none of which starts before it is needed.
func (m *Models) Servers() *mcp.Client {
	m.once.Do(func() {
		m.servers = mcp.New(m.Config.MCP, m.Environ)
	})
	return m.servers
}

// Unknown is the error for an alias that names no provider.
func (m *Models) Unknown(alias string) error {
	return fmt.Errorf("there is no provider %q; there are: %s", alias, strings.Join(m.Aliases(), ", "))
}

// SplitAlias takes a leading $alias off a text. An unknown one stays as typed.
func (m *Models) SplitAlias(typed string) (alias, rest string) {
	word := typed
	if end := strings.IndexFunc(typed, unicode.IsSpace); end >= 0 {
		word = typed[:end]
	}
	if alias, ok := strings.CutPrefix(word, "$"); ok && m.Has(alias) {
		return alias, strings.TrimSpace(typed[len(word):])
	}
	return "", typed
}

// Named reads "alias" or "alias/model", where the alias is one that is known.
func (m *Models) Named(name string) (alias, model string, found bool) {
	alias, model, _ = strings.Cut(name, "/")
	return alias, model, slices.Contains(m.Aliases(), alias) || model == "" && m.Has(alias)
}
