package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"aide/pkg/editor"
)

var editModes = []string{"off", "review", "auto"}

// setMode changes `safety.edits` for this Neovim: to the mode that is named, else to the next.
func (e *Engine) setMode(in editor.Input) error {
	mode := cmp.Or(strings.TrimSpace(in.Text), editModes[(slices.Index(editModes, e.config().Safety.Edits)+1)%len(editModes)])
	meaning, known := map[string]string{"off": "are refused", "review": "wait for you", "auto": "are applied at once"}[mode]
	if !known {
		return fmt.Errorf("%q is no mode; give off, review or auto", mode)
	}
	e.pipeline.Store(e.pipeline.Load().WithEdits(mode))
	e.inform("mode " + mode + ": edits " + meaning)
	return nil
}
