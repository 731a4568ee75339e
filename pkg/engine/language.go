package engine

import (
	"fmt"
	"strings"

	"aide/pkg/action"
	"aide/pkg/config"
	"aide/pkg/editor"
)

func (e *Engine) presetNames(editor.Input) (names []string) {
	for _, preset := range e.config().LanguagePresets {
		names = append(names, preset.String())
	}
	return names
}

// chooseLanguage takes "source:target", "source target" or a target alone, and with nothing offers the presets.
func (e *Engine) chooseLanguage(in editor.Input) error {
	pipeline := e.pipeline.Load()
	before := pipeline.Voice().Language
	language, err := action.WithOptions(before, in.Options)
	if err != nil {
		return err
	}
	use := func(pair config.Pair) error {
		voice := pipeline.Voice()
		language.Pair = pair.Or(language.Pair)
		voice.Language = language
		e.setVoice(voice)
		e.inform("language: " + language.String())
		return nil
	}
	names, presets := strings.Fields(in.Text), e.config().LanguagePresets
	if strings.Contains(in.Text, ":") {
		names = strings.Split(in.Text, ":")
	}
	_, hasSource := in.Options["source"]
	_, hasTarget := in.Options["target"]
	switch {
	case len(names) > 2:
		return fmt.Errorf("%q is no pair of languages; give one such as de:en", in.Text)
	case len(names) == 2:
		return use(config.Pair{Source: strings.TrimSpace(names[0]), Target: strings.TrimSpace(names[1])})
	case len(names) == 1 || hasSource || hasTarget || language != before || len(presets) == 0:
		return use(config.Pair{Target: strings.TrimSpace(in.Text)})
	}
	var labels []string
	for _, preset := range presets {
		labels = append(labels, current(preset.String(), preset == before.Pair))
	}
	e.choose("Language", labels, func(i int) error { return use(presets[i]) })
	return nil
}
