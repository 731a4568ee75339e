package provider

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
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
	// unconstrained is set once the server has refused a schema.
	unconstrained atomic.Bool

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
	b, options := m.backend, m.options(ctx)
	constrains := *cmp.Or(b.config.JSONSchema, &b.vendor.local)
	if !constrains || len(request.Tools) > 0 || m.unconstrained.Load() {
		request.Field = ""
	}
	slots := cmp.Or(b.config.Slots, m.said().slots)
	if b.vendor.local {
		slots = max(slots, 1)
	}
	if err := b.queue.Enter(ctx, slots, request.Background, emit); err != nil {
		return llm.Reply{}, err
	}
	defer b.queue.Leave()

	reply, err := m.send(ctx, options, request, emit)
	if !llm.Is(err, llm.BadRequest) || len(reply.Message.Parts) > 0 {
		return reply, err
	}
	if request.Field != "" {
		request.Field = ""
		reply, err = m.send(ctx, options, request, emit)
		m.unconstrained.Store(err == nil)
	} else if plain, changed := withoutReasoning(request.Messages); changed && blamesReasoning(err) {
		request.Messages = plain
		reply, err = m.send(ctx, options, request, emit)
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

func (m *model) send(ctx context.Context, options *wire.Options, request llm.Request, emit func(llm.Event)) (llm.Reply, error) {
	b := m.backend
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

// blamesReasoning reports whether a server refused replayed reasoning, as it may once the system prompt has changed.
func blamesReasoning(err error) bool {
	told := strings.ToLower(err.Error())
	return slices.ContainsFunc([]string{"signature", "thinking", "encrypted"}, func(word string) bool { return strings.Contains(told, word) })
}

// withoutReasoning makes every message foreign, and reports whether any held opaque data.
func withoutReasoning(history []llm.Message) (plain []llm.Message, changed bool) {
	plain = slices.Clone(history)
	for i, message := range plain {
		changed = changed || slices.ContainsFunc(message.Parts, func(part llm.Part) bool { return part.Opaque != nil })
		plain[i].Origin = ""
	}
	return plain, changed
}
