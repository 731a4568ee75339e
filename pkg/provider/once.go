package provider

import "context"

// once keeps the first success of a slow step. Callers take turns, and each can give up.
type once struct {
	turn  chan struct{}
	value string
}

func newOnce() *once { return &once{turn: make(chan struct{}, 1)} }

func (o *once) get(ctx context.Context, find func(context.Context) (string, error)) (value string, err error) {
	select {
	case o.turn <- struct{}{}:
		defer func() { <-o.turn }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if o.value == "" {
		o.value, err = find(ctx)
	}
	return o.value, err
}
