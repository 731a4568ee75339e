package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"aide/pkg/editor"
	"aide/pkg/provider"
	"aide/pkg/text"
)

func (e *Engine) useModel(alias, model string) error {
	e.models().Choose(alias, model)
	if t := e.threads[chatPane]; t != nil && t.job == nil {
		t.model.Model = ""
		e.paint(t)
	}
	e.tellStatus()
	e.inform("using " + strings.TrimSuffix(alias+"/"+model, "/"))
	return nil
}

// chooseModel takes "alias", "alias/model" or a model's name. With "alias/" it offers that provider's models,
// and with nothing every provider's.
func (e *Engine) chooseModel(in editor.Input) error {
	models, name := e.models(), strings.TrimPrefix(strings.TrimSpace(in.Text), "$")
	alias, model, known := models.Named(name)
	narrowed := name == alias+"/" && in.Provider == ""
	switch {
	case narrowed && !models.Has(alias):
		return models.Unknown(alias)
	case narrowed:
		name = ""
	case in.Provider != "" && !models.Has(in.Provider):
		e.told = "" // Lua has taken the choice for granted
		e.tellStatus()
		return models.Unknown(in.Provider)
	case in.Provider != "":
		return e.useModel(in.Provider, cmp.Or(in.Model, name))
	case known:
		return e.useModel(alias, model)
	}
	name = cmp.Or(name, in.Model)
	var choices []provider.Choice
	var problems []error
	var current string
	e.background(func() (err error) {
		if current, _, err = models.Current(e.ctx); err == nil {
			choices, problems = models.Choices(e.ctx)
			choices = slices.DeleteFunc(choices, func(c provider.Choice) bool { return narrowed && c.Provider != alias })
		}
		return err
	}, func(err error) {
		switch {
		case err != nil:
		case name != "":
			err = e.useNamed(name, current, choices)
		case len(choices) == 0:
			err = cmp.Or(errors.Join(problems...), errors.New("no provider lists a model; set `model` or `models`"))
		default:
			for _, problem := range problems {
				e.warn(problem.Error())
			}
			e.pickModel(choices)
		}
		e.fail(err)
	})
	return nil
}

// useNamed prefers the current provider, which may also serve models that it does not list.
func (e *Engine) useNamed(name, current string, choices []provider.Choice) error {
	choices = slices.DeleteFunc(choices, func(c provider.Choice) bool { return c.Model != name && !strings.EqualFold(c.Name, name) })
	if len(choices) == 0 {
		defer e.warn(fmt.Sprintf("no provider lists %q; trying it on %s", name, current))
		return e.useModel(current, name)
	}
	choice := choices[max(slices.IndexFunc(choices, func(c provider.Choice) bool { return c.Provider == current }), 0)]
	return e.useModel(choice.Provider, choice.Model)
}

func (e *Engine) pickModel(choices []provider.Choice) {
	alias, model := e.models().Chosen()
	labels := make([]string, len(choices))
	for i, c := range choices {
		labels[i] = c.Provider + "/" + c.Model
		if c.Name != "" && c.Name != c.Model {
			labels[i] += "  " + c.Name
		}
		if c.Billing != "" {
			labels[i] += "  [" + c.Billing + "]"
		}
		labels[i] = text.Visible(current(labels[i], c.Provider == alias && c.Model == model))
	}
	e.choose("Model", labels, func(i int) error { return e.useModel(choices[i].Provider, choices[i].Model) })
}

// modelNames asks no server, since the editor waits.
func (e *Engine) modelNames(editor.Input) []string {
	names := e.models().Aliases()
	for alias, configured := range e.config().Providers {
		for _, model := range configured.Models {
			names = append(names, alias+"/"+model.ID)
		}
	}
	slices.Sort(names)
	return names
}

// withNamedModel takes a command's text for "alias", "alias/model" or a model of the current provider.
func (e *Engine) withNamedModel(in editor.Input) editor.Input {
	name := strings.TrimPrefix(strings.TrimSpace(in.Text), "$")
	if alias, model, known := e.models().Named(name); known {
		in.Provider, in.Model = alias, model
	} else if name != "" {
		in.Model = name
	}
	in.Text = ""
	return in
}
