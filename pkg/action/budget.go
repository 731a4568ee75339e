package action

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"

	"aide/pkg/editor"
	"aide/pkg/llm"
	"aide/pkg/store"
	"aide/pkg/turn"
	"aide/pkg/view"
)

// purse is what one request has spent, with all its rounds, places and summaries. It is safe for concurrent use.
type purse struct {
	// asking lets one call at a time be judged, so that one answer serves those behind it. It guards the next three.
	asking  sync.Mutex
	raised  float64
	waived  map[string]bool
	refusal error

	mu    sync.Mutex
	spent float64 // with the estimates of the calls under way
}

func newPurse() *purse { return &purse{waived: map[string]bool{}} }

func (p *purse) add(usd float64) (total float64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.spent += usd
	return p.spent
}

// hold is what a call under way has set aside.
type hold struct {
	usd         float64
	reservation string
}

// settle replaces a call's estimate by its cost, which has been recorded.
func (r *Request) settle(h *hold, cost float64) {
	if r.purse.add(cost - h.usd); h.reservation != "" {
		r.Store.Release(h.reservation)
	}
	*h = hold{}
}

// reserve sets aside what a call of that many input tokens may cost. Where a budget is short, the user is asked.
func (r *Request) reserve(ctx context.Context, tokens int) (h hold, err error) {
	budget, price, p := r.Config.Budget, r.model.Price, r.purse
	if budget.DailyUSD == nil && budget.TurnUSD == nil || price != nil && *price == (llm.Price{}) {
		return h, nil
	}
	p.asking.Lock()
	defer p.asking.Unlock()
	if p.refusal != nil {
		return h, p.refusal
	}
	defer func() { p.refusal = err }()
	if price == nil {
		return h, r.waive(ctx, fmt.Sprintf("%s has no known price; set providers.%s.price", r.model.Origin(), r.model.Provider))
	}
	h.usd = price.Cost(llm.Usage{Input: tokens, Output: budget.ReplyTokens})
	for budget.TurnUSD != nil && p.add(0)+h.usd > max(*budget.TurnUSD, p.raised) {
		standing := store.Standing{Spent: p.add(0), Limit: max(*budget.TurnUSD, p.raised)}
		if p.raised, err = r.raise(ctx, "turn_usd", "this turn", standing, h.usd); err != nil {
			return hold{}, err
		}
	}
	if budget.DailyUSD != nil {
		if h.reservation, err = r.reserveToday(ctx, *budget.DailyUSD, h.usd); err != nil {
			return hold{}, err
		}
	}
	p.add(h.usd)
	return h, nil
}

func (r *Request) reserveToday(ctx context.Context, configured, usd float64) (string, error) {
	for {
		id, day, err := r.Store.Reserve(usd, configured)
		if err != nil {
			return "", r.waive(ctx, "today's spending cannot be read: "+err.Error())
		}
		if id != "" {
			return id, nil
		}
		raised, err := r.raise(ctx, "daily_usd", "today", day, usd)
		if err != nil {
			return "", err
		}
		r.Store.Raise(configured, raised)
	}
}

// waive asks, once in a request, whether calls that cannot be checked may go.
func (r *Request) waive(ctx context.Context, why string) error {
	if r.purse.waived[why] {
		return nil
	}
	answer, err := r.gate.Ask(ctx, editor.Question{Kind: editor.Consent, Title: "Send this request outside the budget?", Body: why + "."})
	if err == nil && !answer.Yes {
		err = fmt.Errorf("%w: %s", turn.ErrBudget, why)
	}
	r.purse.waived[why] = err == nil
	return err
}

// raise asks for a higher limit, which the user may edit.
func (r *Request) raise(ctx context.Context, option, period string, s store.Standing, usd float64) (float64, error) {
	why := fmt.Sprintf("budget.%s allows %s for %s; %s is spent or reserved, and the next call may cost %s",
		option, view.Cost(s.Limit, false), period, view.Cost(s.Spent, false), view.Cost(usd, false))
	question := editor.Question{
		Kind: editor.Consent, Title: "Raise the budget for " + period + "?", Editable: true, Detail: why + ".",
		Body: fmt.Sprintf("$%.2f", math.Ceil(100*(s.Spent+usd+s.Limit))/100),
	}
	for {
		answer, err := r.gate.Ask(ctx, question)
		if err != nil {
			return 0, err
		}
		if !answer.Yes {
			return 0, fmt.Errorf("%w: %s", turn.ErrBudget, why)
		}
		raised, err := strconv.ParseFloat(strings.Trim(answer.Text, "$ \n"), 64)
		if err == nil && raised >= s.Spent+usd && !math.IsInf(raised, 0) {
			return raised, nil
		}
		question.Detail = fmt.Sprintf("%q is no amount that covers it. %s.", answer.Text, why)
	}
}
