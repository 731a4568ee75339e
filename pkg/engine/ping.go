package engine

import (
	"fmt"
	"time"

	"aide/pkg/action"
	"aide/pkg/editor"
	"aide/pkg/text"
	"aide/pkg/turn"
)

func (e *Engine) ping(in editor.Input) error {
	r, began := e.newRequest(action.Ping, e.withNamedModel(in)), time.Now()
	var reply turn.Added
	e.run(r, func(events []turn.Event) {
		for _, event := range events {
			if added, ok := event.(turn.Added); ok {
				reply = added
			}
		}
	}, func(err error) error {
		if err == nil {
			e.inform(fmt.Sprintf("%s answered in %d ms: %s", reply.Origin, time.Since(began).Milliseconds(), text.Clip(reply.Text(), 80)))
		}
		return err
	})
	return nil
}
