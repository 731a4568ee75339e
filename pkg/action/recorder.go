package action

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"aide/pkg/budget"
	"aide/pkg/llm"
	"aide/pkg/prompt"
	"aide/pkg/queue"
	"aide/pkg/store"
	"aide/pkg/turn"
)

// frame is the least time between two repaints.
const frame = 33 * time.Millisecond

// recorder stores a turn's events, and passes them on a frame at a time.
type recorder struct {
	*Request
	mu       sync.Mutex
	frames   queue.Throttle
	events   []turn.Event
	unstored strings.Builder
	call     store.Call   // the latest, which wrote the next reply
	reply    string       // the text of the latest reply
	held     budget.Hold  // by the call under way
	sent     *prompt.Sent // in that call
}

func newRecorder(r *Request) *recorder {
	rec := &recorder{Request: r}
	rec.frames = queue.Throttle{Lock: &rec.mu, Interval: frame, Run: rec.paint}
	return rec
}

// Status names how a request ended.
func Status(err error) string {
	switch {
	case err == nil:
		return "done"
	case errors.Is(err, context.Canceled):
		return "cancelled"
	}
	return "error"
}

func (r *recorder) emit(event turn.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch e := event.(type) {
	case turn.Text:
		r.unstored.WriteString(string(e))
		if last := len(r.events) - 1; last >= 0 {
			if earlier, ok := r.events[last].(turn.Text); ok {
				r.events, event = r.events[:last], earlier+e
			}
		}
	case turn.Used:
		r.call = store.Call{Usage: e.Usage, Model: r.model, Root: r.Conversation.Root, Op: r.Op(), Status: Status(e.Err), Estimated: e.Estimated}
		r.Store.Record(r.call)
		e.Cost, _ = r.call.Cost()
		r.purse.Settle(&r.held, e.Cost)
		if event = e; !e.Estimated {
			r.latest.update(func() { r.sent.Counted = e.Usage })
		}
	case turn.Added:
		event = r.add(e)
	}
	r.events = append(r.events, event)
	if added, ok := event.(turn.Added); ok && added.Role == llm.User {
		r.paint() // outside the pace, so that the reply's first text shows at once too
		return
	}
	r.frames.Trigger()
}

func (r *recorder) add(added turn.Added) turn.Added {
	if added.Role == llm.Assistant {
		r.unstored.Reset()
		r.reply, added.Tokens = added.Text(), r.call.Input+r.call.Output
		if cost, known := r.call.Cost(); known {
			added.Cost = &cost
		}
	}
	added.Guarded = append(added.Guarded, r.gate.Guarded()...)
	added.ID = r.Conversation.Add(added.Entry)
	return added
}

func (r *recorder) paint() {
	if r.unstored.Len() > 0 {
		r.Conversation.Stream(r.model.Origin(), r.unstored.String())
		r.unstored.Reset()
	}
	if len(r.events) > 0 {
		r.Show(r.events)
	}
	r.events = nil
}

func (r *recorder) flush() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.frames.Flush()
}

// clear serves as turn.Turn's Clear: every call of a model passes here first.
func (r *recorder) clear(ctx context.Context, request llm.Request, tokens int) error {
	sent := &prompt.Sent{Request: request, Model: r.model, Tokens: tokens}
	if r.preview != nil {
		*r.preview = *sent
		return errPreviewed
	}
	held, err := r.purse.Reserve(ctx, r.gate.Ask, r.model, tokens)
	if err != nil {
		return err
	}
	if r.Op() != Compact.Op() {
		r.latest.update(func() { r.latest.sent = sent })
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.held, r.sent = held, sent
	return nil
}

// release gives back what a call held that ended with no usage.
func (r *recorder) release() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.purse.Settle(&r.held, 0)
}
