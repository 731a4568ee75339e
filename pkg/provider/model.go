package provider

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"aide/pkg/config"
	"aide/pkg/llm"
	"aide/pkg/provider/transport"
	"aide/pkg/provider/wire"
)

// probeWait is how long a request waits for a server to describe its model. A later answer serves later requests.
const probeWait = 400 * time.Millisecond

// model implements llm.Model over a backend.
type model struct {
	backend *backend
	id      string
	// known is what the configuration and the catalogue say.
	known func() (llm.Info, int)
	// conceded has the indexes of the lasting concessions that the server has needed.
	conceded sync.Map

	mu     sync.Mutex
	probed <-chan struct{} // closed when there is no more reason to wait; nil when the server is to be asked
	facts  facts
}

func newModel(b *backend, id string) *model {
	return &model{backend: b, id: id, known: sync.OnceValues(func() (llm.Info, int) { return b.describe(id) })}
}

func (b *backend) describe(id string) (info llm.Info, maxOutput int) {
	var own config.Model
	if i := slices.IndexFunc(b.config.Models, func(m config.Model) bool { return m.ID == id }); i >= 0 {
		own = b.config.Models[i]
	}
	info = llm.Info{
		Provider: b.alias, Model: id,
		Window: cmp.Or(own.ContextWindow, b.config.ContextWindow), Price: cmp.Or(own.Price, b.config.Price),
	}
	entry, found := cataloguedModel(b.vendor, id)
	if found {
		info.Window, info.Price = cmp.Or(info.Window, int(entry.ContextWindow)), cmp.Or(info.Price, priceOf(entry))
		info.NoImages = !entry.SupportsImages
	} else if b.vendor.local {
		info.Price = cmp.Or(info.Price, &llm.Price{})
	}
	return info, int(entry.DefaultMaxTokens)
}

// Info implements llm.Model.
func (m *model) Info(ctx context.Context) llm.Info {
	info, _ := m.known()
	if info.Window == 0 && m.backend.vendor.probe != nil {
		select {
		case <-m.probe():
		case <-ctx.Done():
		}
		said := m.said()
		info.Window, info.NoImages = said.window, said.noImages
	}
	return info
}

func (m *model) said() facts {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.facts
}

// probe asks the server once. Only one that refused the connection outright is asked again, as that costs no time.
func (m *model) probe() <-chan struct{} {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.probed == nil {
		wait, stop := context.WithTimeout(context.Background(), probeWait)
		m.probed = wait.Done()
		go func() {
			defer stop()
			found, err := m.backend.vendor.probe(context.Background(), m.backend, m.id)
			m.mu.Lock()
			defer m.mu.Unlock()
			if m.facts = found; m.backend.vendor.local && llm.Is(err, llm.Unavailable) && wait.Err() == nil {
				m.probed = nil
			}
		}()
	}
	return m.probed
}

// Stream implements llm.Model.
func (m *model) Stream(ctx context.Context, request llm.Request, emit func(llm.Event)) (llm.Reply, error) {
	b, a := m.backend, &attempt{request, m.options(ctx)}
	if constrains := *cmp.Or(b.config.JSONSchema, &b.vendor.local); !constrains || len(a.Tools) > 0 {
		a.Field = ""
	}
	slots := cmp.Or(b.config.Slots, m.said().slots)
	if b.vendor.local {
		slots = max(slots, 1)
	}
	if err := b.queue.Enter(ctx, slots, a.Background, emit); err != nil {
		return llm.Reply{}, err
	}
	defer b.queue.Leave()
	return m.negotiate(ctx, a, emit)
}

// negotiate sends a request again for each concession that a refusal calls for, and keeps those that helped.
func (m *model) negotiate(ctx context.Context, a *attempt, emit func(llm.Event)) (llm.Reply, error) {
	var made []int
	for i := range m.conceded.Range {
		made = append(made, i.(int))
		concessions()[i.(int)].grant(a)
	}
	reply, err := m.send(ctx, a, emit)
	for llm.Is(err, llm.BadRequest) && len(reply.Message.Parts) == 0 {
		next := a.concede(err, made)
		if next < 0 {
			break
		}
		made = append(made, next)
		reply, err = m.send(ctx, a, emit)
	}
	for _, i := range made {
		if err == nil && !concessions()[i].passing {
			m.conceded.Store(i, nil)
		}
	}
	return reply, err
}

func (m *model) options(ctx context.Context) *wire.Options {
	b, info := m.backend, m.Info(ctx)
	options := &wire.Options{
		Provider: b.config, Dialect: b.vendor.Dialect, ModelID: m.id, Origin: info.Origin(),
		Streaming: b.config.Stream == nil || *b.config.Stream, Window: info.Window,
	}
	_, options.MaxOutput = m.known()
	// Mistral, Devstral, Codestral and their kin keep their rules on any server.
	options.StrictTurns = options.StrictTurns || strings.Contains(strings.ToLower(m.id), "stral")
	if deployment := b.deployment(); deployment != "" && m.id == b.configuredModels()[0].ID {
		options.ModelID = deployment
	}
	return options
}

func (m *model) send(ctx context.Context, a *attempt, emit func(llm.Event)) (llm.Reply, error) {
	b, options, request := m.backend, a.options, a.Request
	prepared, err := wire.Prepare(options, request)
	if err != nil {
		return llm.Reply{}, err
	}
	if b.client == nil {
		return b.askLua(ctx, options, prepared, wire.NewBuilder(request, emit))
	}
	body, err := wire.Encode(b.wire, options, prepared)
	if err != nil {
		return llm.Reply{}, err
	}
	return b.client.Stream(ctx, transport.Exchange{
		Wire: b.wire, Address: b.address(b.wire.Path(options), options.ModelID), Body: body,
		Request: request, Model: options.ModelID, Origin: options.Origin,
	}, emit)
}
