package cliagent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"aide/pkg/llm"
	"aide/pkg/text"
)

const defaultIdle = 5 * time.Minute

var (
	errInterrupted = errors.New("the turn was interrupted")
	errLoggedOut   = errors.New("not logged in")
)

// explain puts any failure in one sentence that names the agent, and the cure where there is one.
func (r *run) explain(err error) error {
	if _, told := errors.AsType[*llm.Error](err); err == nil || told || errors.Is(err, context.Canceled) {
		return err
	}
	if !loggedOut(err) {
		return fmt.Errorf("%s: %w", r.alias, err)
	}
	cure := r.login
	if withheld := r.withheld(); len(withheld) > 0 {
		cure += ", or name " + strings.Join(withheld, " or ") + " in its pass_env to pay by the token"
	}
	said := ""
	if !errors.Is(err, errLoggedOut) {
		said = " (" + text.Clip(err.Error(), 160) + ")"
	}
	return &llm.Error{Code: llm.BadKey, Sentence: r.alias + " is not logged in" + said + "; " + cure + "."}
}

func loggedOut(err error) bool {
	told := strings.ToLower(err.Error())
	return slices.ContainsFunc(
		[]string{"not logged in", "/login", "unauthorized", "authentication required", "authentication_", "api key"},
		func(sign string) bool { return strings.Contains(told, sign) })
}

// heard notes a sign of life.
func (r *run) heard() { r.heardAt.Store(new(time.Now())) }

// watchForSilence fails the turn of an agent that has hung. Time spent on the user or their command does not count.
func (r *run) watchForSilence(fail context.CancelCauseFunc) (stop func()) {
	limit := cmp.Or(time.Duration(r.settings.IdleTimeout*float64(time.Second)), defaultIdle)
	ctx, stop := context.WithCancel(context.Background())
	r.heard()
	go func() {
		for left := limit; left > 0; left = limit - time.Since(*r.heardAt.Load()) {
			select {
			case <-ctx.Done():
				return
			case <-time.After(left):
			}
			if r.occupied() {
				r.heard()
			}
		}
		fail(&llm.Error{Code: llm.TimedOut, Sentence: fmt.Sprintf("%s was silent for %s, and was stopped; try again, or raise its idle_timeout.", r.alias, limit)})
	}()
	return stop
}

func (r *run) occupied() (occupied bool) {
	r.locked(func() {
		occupied = len(r.asking) > 0
		for _, s := range r.steps {
			occupied = occupied || s.approved && s.command != ""
		}
	})
	return occupied
}
