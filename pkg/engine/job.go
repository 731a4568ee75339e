package engine

import (
	"context"
	"time"

	"aide/pkg/action"
	"aide/pkg/editor"
	"aide/pkg/text"
)

// job is a request under way. It has one goroutine, one context and exactly one final event.
type job struct {
	id     int
	cancel context.CancelFunc
}

func (e *Engine) nextID() int {
	e.lastID++
	return e.lastID
}

// background runs work off the loop, and then its sequel on it. Close waits for both.
func (e *Engine) background(work func() error, then func(error)) {
	if e.ctx.Err() != nil {
		return
	}
	e.running.Go(func() {
		err := e.guard(work)
		e.post(func() { then(err) })
	})
}

// begin enters a job among those that run.
func (e *Engine) begin() (context.Context, *job) {
	ctx, cancel := context.WithCancel(e.ctx)
	j := &job{e.nextID(), cancel}
	e.jobs[j.id] = j
	e.rest.Stop()
	return ctx, j
}

func (e *Engine) end(j *job) {
	j.cancel()
	e.store.Flush() // what is announced is stored
	delete(e.jobs, j.id)
	e.restSoon()
}

// occupy runs work that is no request, but counts as running and can be cancelled.
func (e *Engine) occupy(work func(context.Context) error, then func(error)) {
	ctx, j := e.begin()
	e.background(func() error { return work(ctx) }, func(err error) {
		e.end(j)
		e.tellStatus()
		then(err)
	})
}

// launch starts a request. Deliver runs on the loop, however the work ended, and returns how the request did.
func (e *Engine) launch(op string, work func(context.Context) error, deliver func(error) error) *job {
	ctx, j := e.begin()
	began := time.Now()
	e.event("AideRequestStarted", map[string]any{"id": j.id, "op": op})
	e.background(func() error { return work(ctx) }, func(err error) {
		if ctx.Err() != nil {
			err = ctx.Err()
		}
		j.cancel()
		err = e.guard(func() error { return deliver(err) })
		e.fail(err)
		e.end(j)
		data := map[string]any{"id": j.id, "op": op, "status": action.Status(err)}
		if data["status"] == "error" {
			data["error"] = e.models().Redact(err.Error())
		}
		e.log.Info("request", "op", op, "status", data["status"], "took", time.Since(began))
		e.event("AideRequestFinished", data)
	})
	return j
}

func (e *Engine) cancelAll(editor.Input) error {
	e.unshown = nil
	for _, j := range e.jobs {
		j.cancel()
	}
	if len(e.jobs) == 0 {
		e.inform("nothing is running")
	} else {
		e.inform("cancelled " + text.Count(len(e.jobs), "request"))
	}
	return nil
}

// restAfter is long enough that a request which follows another at once keeps its heap.
const restAfter = 200 * time.Millisecond

// restSoon gives the system back the memory that requests have used. Go would keep it, in every open Neovim's host.
func (e *Engine) restSoon() {
	if len(e.jobs) == 0 {
		e.rest.Reset(restAfter)
	}
}
