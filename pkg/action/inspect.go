package action

import (
	"context"
	"errors"
	"sync"

	"aide/pkg/editor"
	"aide/pkg/prompt"
	"aide/pkg/turn"
)

// latest holds the last request that the user asked for.
type latest struct {
	mu   sync.Mutex
	sent *prompt.Sent
}

func (l *latest) update(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
}

// Last returns the last request that was sent, summaries aside.
func (p *Pipeline) Last() (sent prompt.Sent, found bool) {
	p.latest.update(func() {
		if found = p.latest.sent != nil; found {
			sent = *p.latest.sent
		}
	})
	return sent, found
}

var errPreviewed = errors.New("only previewed")

// Preview runs a request on a copy of its conversation, up to the instant at which it would be sent. It asks nothing.
func (p *Pipeline) Preview(ctx context.Context, r *Request) (sent prompt.Sent, err error) {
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
