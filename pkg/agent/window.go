package agent

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"aide/pkg/llm"
	"aide/pkg/prompt"
	"aide/pkg/session"
	"aide/pkg/turn"
)

// Servers that count only what they had not cached, or that add a template to a tiny request, teach nothing.
const leastScale, mostScale, leastSample = 0.5, 4, 500

// learn corrects later estimates by what the server counted.
func (r *rounds) learn(estimate, counted int) {
	if scale := math.Ceil(10*float64(counted)/float64(estimate)) / 10; estimate >= leastSample && scale > leastScale {
		r.Conversation.Update(func(state *session.State) { state.Scale, state.ScaleOf = min(scale, mostScale), r.model.Origin() })
	}
}

func (r *rounds) scale() float64 {
	if state := r.Conversation.State(); state.ScaleOf == r.model.Origin() {
		return state.Scale
	}
	return 1
}

// room is in the tokens of prompt.Size.
func (r *rounds) room() int { return int(float64(prompt.Room(r.model.Window)) / r.scale()) }

func (r *rounds) corrected(estimate int) int { return int(float64(estimate) * r.scale()) }

// collapse reports whether any old results went.
func (r *rounds) collapse(keep int) bool {
	gone := r.Conversation.Collapse(keep)
	if gone {
		r.Env.Memory.Fade()
	}
	return gone
}

// thrifty is the history, once old results have gone in a batch. Between batches it only grows, so caches hold.
func (r *rounds) thrifty(room int) []llm.Message {
	history, results := r.Conversation.History(), 0
	for _, message := range r.request(history, false).Messages {
		if message.Role == llm.ToolRole && !session.IsCollapsed(message) {
			results += message.Tokens()
		}
	}
	if most := min(r.Env.Config.Economy.CollapseAfter, room*3/4); most > 0 && results > most && r.collapse(most/2) {
		return r.Conversation.History()
	}
	return history
}

// fit makes the next request within a room. It gives up old results, then old exchanges for a summary (or, with
// none to be had, outright), and last the end of the newest results. The user's last message is never cut.
func (r *rounds) fit(ctx context.Context, room int) (llm.Request, error) {
	history := r.thrifty(room)
	build := func() llm.Request { return r.request(history, r.asText || len(r.tools) == 0) }
	excess := func() int { return prompt.Size(build()) - room }
	if request := build(); prompt.Size(request) <= room {
		return request, nil
	}
	least := build()
	for i, message := range slices.Backward(history) {
		if message.Role == llm.User {
			least.Messages = r.Restore(history[i : i+1])
			break
		}
	}
	if estimate := prompt.Size(least); estimate > r.room() {
		return least, prompt.TooLong(r.corrected(estimate), r.model)
	}
	if r.collapse(0) {
		history = r.Conversation.History()
	}
	summarized := false
	if excess() > 0 && r.Compact != nil {
		err := r.Compact(ctx, min(room/4, (room-prompt.Size(least))/2))
		if ctx.Err() != nil || errors.Is(err, turn.ErrBudget) {
			return least, cmp.Or(ctx.Err(), err)
		}
		if summarized = err == nil; !summarized {
			r.notice("No summary could be made: " + err.Error())
		}
		history = r.Conversation.History()
	}
	// Outside a chat the first message has the range that is worked on.
	for excess() > 0 && !summarized && r.Conversation.Kind == "chat" { // what is restored may call for more room
		request := r.request(history, false)
		dropped := prompt.DropOldest(&request, prompt.Size(request)-excess())
		if dropped == 0 {
			break
		}
		history = history[dropped:]
		r.notice("The oldest turns did not fit, so the model does not see them.")
	}
	history = prompt.CutResults(history, excess())
	r.Env.Memory.Fade()
	request := build()
	if estimate := prompt.Size(request); estimate > r.room() {
		return request, prompt.TooLong(r.corrected(estimate), r.model)
	}
	return request, nil
}
