// Package budget holds each call of a model to the limits on spending.
package budget

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"

	"aide/pkg/config"
	"aide/pkg/editor"
	"aide/pkg/llm"
	"aide/pkg/store"
	"aide/pkg/turn"
	"aide/pkg/view"
)

// Purse is what one request has spent, with all its rounds, places and summaries. It is safe for concurrent use.
type Purse struct {
	limits config.Budget
	store  *store.Store

	// asking lets one call at a time be judged, so that one answer serves those behind it. It guards the next three.
	asking  sync.Mutex
	raised  float64
	waived  map[string]bool
	refusal error

	mu    sync.Mutex
	spent float64 // with the estimates of the calls under way
}

// New returns an empty purse.
func New(limits config.Budget, store *store.Store) *Purse {
	return &Purse{limits: limits, store: store, waived: map[string]bool{}}
}

func (p *Purse) add(usd float64) (total float64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.spent += usd
	return p.spent
}

// Hold is what a call under way has set aside.
type Hold struct {
	usd         float64
	reservation string
}

// Settle replaces a call's estimate by its cost, which has been recorded.
func (p *Purse) Settle(h *Hold, cost float64) {
	if p.add(cost - h.usd); h.reservation != "" {
		p.store.Release(h.reservation)
	}
	*h = Hold{}
}

// Reserve sets aside what a call of that many input tokens may cost. Where a budget is short, the user is asked.
func (p *Purse) Reserve(ctx context.Context, ask editor.Asker, model llm.Info, tokens int) (h Hold, err error) {
	budget, price := p.limits, model.Price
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
		return h, p.waive(ctx, ask, fmt.Sprintf("%s has no known price; set providers.%s.price", model.Origin(), model.Provider))
	}
	h.usd = price.Cost(llm.Usage{Input: tokens, Output: budget.ReplyTokens})
	for budget.TurnUSD != nil && p.add(0)+h.usd > max(*budget.TurnUSD, p.raised) {
		standing := store.Standing{Spent: p.add(0), Limit: max(*budget.TurnUSD, p.raised)}
		if p.raised, err = raise(ctx, ask, "turn_usd", "this turn", standing, h.usd); err != nil {
			return Hold{}, err
		}
	}
	if budget.DailyUSD != nil {
		if h.reservation, err = p.reserveToday(ctx, ask, *budget.DailyUSD, h.usd); err != nil {
			return Hold{}, err
		}
	}
	p.add(h.usd)
	return h, nil
}

func (p *Purse) reserveToday(ctx context.Context, ask editor.Asker, configured, usd float64) (string, error) {
	for {
		id, day, err := p.store.Reserve(usd, configured)
		if err != nil {
			return "", p.waive(ctx, ask, "today's spending cannot be read: "+err.Error())
		}
		if id != "" {
			return id, nil
		}
		raised, err := raise(ctx, ask, "daily_usd", "today", day, usd)
		if err != nil {
			return "", err
		}
		p.store.Raise(configured, raised)
	}
}

// waive asks, once in a request, whether calls that cannot be checked may go.
func (p *Purse) waive(ctx context.Context, ask editor.Asker, why string) error {
	if p.waived[why] {
		return nil
	}
	answer, err := ask(ctx, editor.Question{Kind: editor.Consent, Title: "Send this request outside the budget?", Body: why + "."})
	if err == nil && !answer.Yes {
		err = fmt.Errorf("%w: %s", turn.ErrBudget, why)
	}
	p.waived[why] = err == nil
	return err
}

// raise asks for a higher limit, which the user may edit.
func raise(ctx context.Context, ask editor.Asker, option, period string, s store.Standing, usd float64) (float64, error) {
	why := fmt.Sprintf("budget.%s allows %s for %s; %s is spent or reserved, and the next call may cost %s",
		option, view.Cost(s.Limit, false), period, view.Cost(s.Spent, false), view.Cost(usd, false))
	question := editor.Question{
		Kind: editor.Consent, Title: "Raise the budget for " + period + "?", Editable: true, Detail: why + ".",
		Body: fmt.Sprintf("$%.2f", math.Ceil(100*(s.Spent+usd+s.Limit))/100),
	}
	for {
		answer, err := ask(ctx, question)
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
