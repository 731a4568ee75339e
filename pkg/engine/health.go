package engine

import (
	"context"
	"fmt"
	"runtime"
	"time"
)

// Finding is one line of :checkhealth.
type Finding struct {
	OK      bool   `msgpack:"ok"`
	Message string `msgpack:"message"`
	Cure    string `msgpack:"cure,omitempty"`
}

// Health checks the database and the providers, by section. It never needs the editor, which waits for it.
func (e *Engine) Health() map[string][]Finding {
	ctx, cancel := context.WithTimeout(e.ctx, 5*time.Second)
	defer cancel()
	database := Finding{OK: true, Message: e.store.Path}
	if err := e.store.Check(); err != nil {
		database = Finding{Message: err.Error(), Cure: "Update aide if a newer one wrote it. Else free space, fix its permissions, or move it aside; then run :AIRestart."}
	}
	var providers []Finding
	if _, _, err := e.models().Current(ctx); err != nil {
		providers = append(providers, Finding{Message: "no provider was found", Cure: err.Error()})
	}
	for _, f := range e.models().Check(ctx) {
		providers = append(providers, Finding{f.OK, e.models().Redact(f.Message), f.Cure})
	}
	var servers []Finding
	for _, s := range e.models().Servers().Check(ctx, "") {
		servers = append(servers, Finding{OK: s.OK, Message: e.models().Redact(s.Message)})
	}
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	load := Finding{OK: true, Message: fmt.Sprintf("it has %d goroutines and %d KB of live data", runtime.NumGoroutine(), memory.HeapAlloc>>10)}
	return map[string][]Finding{"host": {load}, "database": {database}, "providers": providers, "servers": servers}
}
