package provider

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"aide/pkg/config"
	"aide/pkg/llm"
	"aide/pkg/provider/transport"
	"aide/pkg/provider/wire"
)

const (
	defaultIdle    = 5 * time.Minute
	defaultRetries = 3
)

// backend is one alias: a vendor's row under the user's settings.
type backend struct {
	registry *Registry
	alias    string
	config   config.Provider
	vendor   vendor
	program  *program // in place of a vendor

	wire      wire.Wire
	base      *url.URL
	ownServer bool              // not the vendor's usual host
	client    *transport.Client // nil for a program, or a type written in Lua
	queue     *transport.Queue

	commandKey, firstModel *once
	models                 map[string]*model // guarded by the registry
}

func newBackend(r *Registry, alias string) (*backend, error) {
	settings, configured := r.providers[alias]
	b := &backend{
		registry: r, alias: alias, config: settings, base: &url.URL{Host: alias},
		commandKey: newOnce(), firstModel: newOnce(), models: map[string]*model{},
	}
	if settings.Type.Request != 0 {
		return b, nil
	}
	if p, known := programNamed(cmp.Or(settings.Type.Name, alias)); known {
		b.program = &p
		return b, b.checkProgramOptions()
	}
	var known bool
	if b.vendor, known = vendorNamed(cmp.Or(settings.Type.Name, alias)); !known && !configured {
		return nil, b.misconfigured("is not a provider; add it to `providers`, or pick one with :AIModel")
	} else if !known {
		return nil, b.misconfigured("has no known type; set its type to one of " + strings.Join(Types(), ", "))
	}
	if err := b.locate(); err != nil {
		return nil, err
	}
	proxy, err := b.proxy()
	if err != nil {
		return nil, err
	}
	b.client = &transport.Client{
		Alias: alias, Host: b.base.Host, Sender: transport.NewSender(proxy), Header: b.header, Redact: r.Redact,
		Idle:      cmp.Or(time.Duration(settings.IdleTimeout*float64(time.Second)), defaultIdle),
		Patient:   b.vendor.local || isNearby(b.base) && settings.IdleTimeout == 0,
		Retries:   *cmp.Or(settings.Retries, new(defaultRetries)),
		KeyCure:   "check the key in " + b.keySource(),
		StartCure: cmp.Or(b.vendor.startCure, "start the server or check the network") + ", or correct base_url",
	}
	if settings.Transport != 0 {
		b.client.Sender = luaSender{r.lua, settings.Transport, b.luaFailure}
		b.vendor.probe = nil // the user's function gets only the requests that the user made
	}
	return b, nil
}

func (b *backend) misconfigured(problem string) error {
	return &llm.Error{Code: llm.BadRequest, Sentence: fmt.Sprintf("%s %s.", b.alias, problem)}
}

// configuredModels puts the provider's current model first.
func (b *backend) configuredModels() []config.Model {
	models := slices.Clone(b.config.Models)
	current := cmp.Or(b.config.Model, b.deployment())
	if b.program != nil && len(models) == 0 {
		current = cmp.Or(current, OwnModel)
	} else if b.client == nil && len(models) == 0 {
		current = cmp.Or(current, b.config.Type.Name, b.alias)
	}
	if i := slices.IndexFunc(models, func(m config.Model) bool { return m.ID == current }); i >= 0 {
		return slices.Concat(models[i:i+1], models[:i], models[i+1:])
	} else if current != "" {
		return append([]config.Model{{ID: current}}, models...)
	}
	return models
}

func (b *backend) defaultModel(ctx context.Context) (string, error) {
	if models := b.configuredModels(); len(models) > 0 {
		return models[0].ID, nil
	}
	if name := cmp.Or(catalogued(b.vendor).DefaultLargeModelID, b.vendor.defaultModel); name != "" {
		return name, nil
	}
	models, err := b.list(ctx)
	if llm.Is(err, llm.NotFound) || err == nil && len(models) == 0 {
		return "", b.misconfigured("lists no model; download or load one, or set its model")
	} else if err != nil {
		return "", err
	}
	return models[0].id(), nil
}
