package action

import (
	"context"
	"errors"
	"sync"

	"aide/pkg/editor"
	"aide/pkg/llm"
	"aide/pkg/turn"
)

// Sent is a request as a model gets it.
type Sent struct {
	llm.Request
	Model llm.Info
	// Tokens is the estimate, as corrected by the server's earlier counts.
	Tokens int
	// Counted is what the server reported for it, if anything.
	Counted llm.Usage
	// Notices are what the user would be told along with it.
	Notices []string
}

// latest holds the last request that the user asked for.
type latest struct {
	mu   sync.Mutex
	sent *Sent
}

func (l *latest) update(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
}

// Last returns the last request that was sent, summaries aside.
func (p *Pipeline) Last() (sent Sent, found bool) {
	p.latest.update(func() {
		if found = p.latest.sent != nil; found {
			sent = *p.latest.sent
		}
	})
	return sent, found
}

var errPreviewed = errors.New("only previewed")

// Preview runs a request on a copy of its conversation, up to the instant at which it would be sent. It asks nothing.
func (p *Pipeline) Preview(ctx context.Context, r *Request) (sent Sent, err error) {
	original := r.Conversation
	r.Conversation, r.Memory, r.News, r.preview = original.Copy(), r.Memory.Copy(), r.ToolNews, &sent
	if p.voices.takeStale(original) {
		p.SetVoice(p.Voice(), original, r.Conversation)
	}
	var notices []string
	r.Ask = func(_ context.Context, question editor.Question) (editor.Answer, error) {
		notices = append(notices, "Sending will first ask: "+question.Title)
		return editor.Answer{}, nil
	}
	r.Show = func(events []turn.Event) {
		for _, event := range events {
			if notice, is := event.(turn.Notice); is {
				notices = append(notices, string(notice))
			}
		}
	}
	if err = p.Run(ctx, r); errors.Is(err, errPreviewed) {
		err = nil
	}
	sent.Notices = notices
	return sent, err
}

// clear serves as turn.Turn's Clear: every call of a model passes here first.
func (r *recorder) clear(ctx context.Context, request llm.Request, tokens int) error {
	sent := &Sent{Request: request, Model: r.model, Tokens: tokens}
	if r.preview != nil {
		*r.preview = *sent
		return errPreviewed
	}
	held, err := r.reserve(ctx, tokens)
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
	r.settle(&r.held, 0)
}
