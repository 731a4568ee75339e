package provider

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"aide/pkg/config"
	"aide/pkg/llm"
)

// surveyWait keeps one silent server from holding up the others' answers.
const surveyWait = 5 * time.Second

// Choice is a model that the user can switch to.
type Choice struct{ Provider, Model, Name, Billing string }

// Finding is one line of the health report. Cure is empty when Message already holds it.
type Finding struct {
	Provider, Message, Cure string
	OK                      bool
}

// survey asks about every provider at once, and keeps the answers in the order of the aliases.
func survey[T any](ctx context.Context, r *Registry, ask func(context.Context, *backend) (T, error)) ([]string, []T, []error) {
	if _, _, err := r.Default(ctx, ""); err != nil && len(r.Aliases()) == 0 {
		return []string{""}, make([]T, 1), []error{err}
	}
	aliases := r.Aliases()
	answers, errs := make([]T, len(aliases)), make([]error, len(aliases))
	var group sync.WaitGroup
	for i, alias := range aliases {
		group.Go(func() {
			var b *backend
			if b, errs[i] = r.backend(alias); errs[i] == nil {
				answers[i], errs[i] = ask(ctx, b)
			}
		})
	}
	group.Wait()
	return aliases, answers, errs
}

func (b *backend) listBriefly(ctx context.Context) ([]listed, error) {
	if _, err := b.key(ctx); err != nil { // a password manager may take longer
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, surveyWait, &llm.Error{
		Code: llm.TimedOut, Sentence: fmt.Sprintf("%s did not list its models in time; check the server at %s.", b.alias, b.base.Host),
	})
	defer cancel()
	return b.list(ctx)
}

// Choices lists the models of all providers. A provider with none configured is asked for its own.
func (r *Registry) Choices(ctx context.Context) ([]Choice, []error) {
	_, choices, errs := survey(ctx, r, func(ctx context.Context, b *backend) ([]Choice, error) { return b.choices(ctx) })
	return slices.Concat(choices...), slices.DeleteFunc(errs, func(err error) bool { return err == nil })
}

func (b *backend) choices(ctx context.Context) (choices []Choice, err error) {
	models := b.configuredModels()
	if len(models) == 0 {
		var served []listed
		served, err = b.listBriefly(ctx)
		for _, entry := range served {
			models = append(models, config.Model{ID: entry.id()})
		}
	}
	if len(models) == 0 {
		for _, entry := range catalogued(b.vendor).Models {
			models = append(models, config.Model{ID: entry.ID})
		}
	}
	billing := b.config.Billing
	if b.vendor.local {
		billing = cmp.Or(billing, "local")
	}
	for _, m := range models {
		choices = append(choices, Choice{b.alias, m.ID, cmp.Or(m.Name, m.ID), cmp.Or(m.Billing, billing)})
	}
	return choices, err
}

// Check tries each provider's address and key by listing its models, which is never billed.
func (r *Registry) Check(ctx context.Context) []Finding {
	aliases, messages, errs := survey(ctx, r, func(ctx context.Context, b *backend) (string, error) { return b.check(ctx) })
	findings := make([]Finding, len(aliases))
	for i, alias := range aliases {
		findings[i] = Finding{Provider: alias, Message: messages[i], OK: errs[i] == nil}
		if errs[i] != nil {
			told := errs[i].Error()
			findings[i].Message = told
			if cut := strings.LastIndex(told, "; "); cut >= 0 {
				findings[i].Message, findings[i].Cure = told[:cut], told[cut+len("; "):]
			}
		}
	}
	return findings
}

func (b *backend) check(ctx context.Context) (string, error) {
	if b.program != nil {
		return b.checkProgram()
	}
	if b.client == nil {
		return b.alias + " is written in Lua", nil
	}
	served, err := b.listBriefly(ctx)
	if llm.Is(err, llm.NotFound) {
		return fmt.Sprintf("%s answers at %s, but has no list of models to try the key on", b.alias, b.base.Host), nil
	} else if err != nil {
		return "", err
	}
	name, err := b.firstModel.get(ctx, b.defaultModel)
	if err != nil {
		return "", err
	}
	// Only these servers list all that they serve; others also take aliases.
	if b.vendor.discovered && !slices.ContainsFunc(served, func(l listed) bool { return l.id() == name || l.id() == name+":latest" }) {
		return "", b.misconfigured(fmt.Sprintf("does not have the model %q; download it, or pick another with :AIModel", name))
	}
	return fmt.Sprintf("%s answers at %s, and uses %s", b.alias, b.base.Host, name), nil
}
