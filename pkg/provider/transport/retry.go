package transport

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"

	"aide/pkg/llm"
	"aide/pkg/provider/wire"
)

// maxRetryAfter is the longest wait that is sat out; a longer one is reported.
const maxRetryAfter = 2 * time.Minute

// Exchange is one request, ready to send.
type Exchange struct {
	Wire    wire.Wire
	Address string
	Body    []byte
	Request llm.Request // as the caller gave it
	Model   string
	Origin  string
}

// Stream gets the reply, and tries again after a passing failure as long as there has been no output.
func (c *Client) Stream(ctx context.Context, exchange Exchange, emit func(llm.Event)) (llm.Reply, error) {
	header, err := c.Header(ctx)
	if err != nil {
		return llm.Reply{}, err
	}
	delays := &backoff.ExponentialBackOff{
		InitialInterval: 500 * time.Millisecond, RandomizationFactor: 0.25, Multiplier: 2, MaxInterval: 30 * time.Second,
	}
	for tries := 0; ; tries++ {
		builder := wire.NewBuilder(exchange.Request, emit)
		err := c.try(ctx, exchange, header, builder)
		if err = cmp.Or(ctx.Err(), err); err == nil {
			return builder.Reply(exchange.Origin, false), nil
		}
		failure := c.explain(err, exchange.Model)
		if failure.passing == "" || builder.Started() || tries >= c.Retries || failure.wait > maxRetryAfter {
			return builder.Reply(exchange.Origin, true), failure.error
		}
		if err := countDown(ctx, failure.passing, cmp.Or(failure.wait, delays.NextBackOff()), emit); err != nil {
			return llm.Reply{}, err
		}
	}
}

func countDown(ctx context.Context, reason string, left time.Duration, emit func(llm.Event)) error {
	defer emit(llm.Event{Kind: llm.Waiting})
	for left > 0 {
		whole := (left - 1).Truncate(time.Second)
		emit(llm.Event{Kind: llm.Waiting, Text: fmt.Sprintf("%s, retry in %d s", reason, whole/time.Second+1)})
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(left - whole):
			left = whole
		}
	}
	return nil
}
