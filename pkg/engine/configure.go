package engine

import (
	"os"

	"aide/pkg/action"
	"aide/pkg/config"
	"aide/pkg/project"
	"aide/pkg/provider"
	"aide/pkg/roster"
)

// Configure replaces the configuration. Requests under way keep theirs.
func (e *Engine) Configure(options string) { e.post(func() { e.configure(options) }) }

func (e *Engine) configure(options string) {
	parsed, err := config.Parse(options)
	if err != nil {
		e.fail(err)
		return
	}
	e.use(parsed)
}

func (e *Engine) use(c *config.Config) {
	e.store.KeepSessions(c.Sessions.Save)
	e.level.Set(logLevels[c.LogLevel])
	models := &roster.Models{Registry: provider.New(c.Providers, os.Getenv, e.lua), Config: c, Announce: e.inform}
	before := e.pipeline.Swap(action.New(action.Setting{
		Cache: e.start.Cache, Config: c, Lua: e.lua, Store: e.store, Models: models, Consents: &e.consents, Attached: &e.attached,
	}))
	if before != nil {
		e.running.Go(before.Close)
	}
}

func (e *Engine) config() *config.Config { return e.pipeline.Load().Config }

func (e *Engine) models() *roster.Models { return e.pipeline.Load().Models }

func (e *Engine) project(root string) *project.Project { return e.pipeline.Load().Project(root) }
