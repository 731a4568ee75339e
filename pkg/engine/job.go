package engine

import (
	"context"
	"time"

	"aide/pkg/action"
	"aide/pkg/editor"
	"aide/pkg/text"
	"aide/pkg/turn"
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

// occupy runs work that is no request, but counts as running and can be cancelled.
func (e *Engine) occupy(work func(context.Context) error, then func(error)) {
	ctx, cancel := context.WithCancel(e.ctx)
	id := e.nextID()
	e.jobs[id] = &job{id: id, cancel: cancel}
	e.background(func() error { return work(ctx) }, func(err error) {
		cancel()
		delete(e.jobs, id)
		e.tellStatus()
		then(err)
	})
}

// launch starts a request. Deliver runs on the loop, however the work ended, and returns how the request did.
func (e *Engine) launch(op string, work func(context.Context) error, deliver func(error) error) *job {
	ctx, cancel := context.WithCancel(e.ctx)
	j, began := &job{e.nextID(), cancel}, time.Now()
	e.jobs[j.id] = j
	e.event("AideRequestStarted", map[string]any{"id": j.id, "op": op})
	e.background(func() error { return work(ctx) }, func(err error) {
		if ctx.Err() != nil {
			err = ctx.Err()
		}
		cancel()
		err = e.guard(func() error { return deliver(err) })
		e.fail(err)
		e.store.Flush() // what is announced is stored
		delete(e.jobs, j.id)
		data := map[string]any{"id": j.id, "op": op, "status": action.Status(err)}
		if data["status"] == "error" {
			data["error"] = e.models().Redact(err.Error())
		}
		e.log.Info("request", "op", op, "status", data["status"], "took", time.Since(began))
		e.event("AideRequestFinished", data)
	})
	return j
}

// run launches a request of the pipeline. Show runs on the loop.
func (e *Engine) run(r *action.Request, show func([]turn.Event), deliver func(error) error) *job {
	pipeline := e.pipeline.Load()
	if r.Ask == nil {
		r.Ask = e.asker(nil)
	}
	if r.Reports {
		show, deliver = e.reporting(r, show, deliver)
	}
	r.Show = func(events []turn.Event) {
		e.post(func() {
			e.count(events)
			show(events)
		})
	}
	return e.launch(r.Op(), func(ctx context.Context) error { return pipeline.Run(ctx, r) }, func(err error) error {
		if err = deliver(err); err == nil {
			e.summarizeLater(r)
		}
		return err
	})
}

// count adds to this Neovim's cost.
func (e *Engine) count(events []turn.Event) {
	for _, event := range events {
		if used, ok := event.(turn.Used); ok {
			e.cost += used.Cost
		}
	}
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
