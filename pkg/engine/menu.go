package engine

import (
	"fmt"
	"slices"

	"aide/pkg/action"
	"aide/pkg/editor"
	"aide/pkg/text"
)

func (e *Engine) showMenu(in editor.Input) error {
	actions := slices.DeleteFunc(e.pipeline.Load().Actions(), func(a action.Action) bool { return !a.Fits(in) })
	var labels []string
	for _, a := range actions {
		labels = append(labels, fmt.Sprintf("%-20s %s", ":AI"+a.Name, text.Clip(a.Help, 52)))
	}
	e.choose("aide", labels, func(i int) error {
		e.lua.Send("command.chosen", map[string]string{"op": actions[i].Op()})
		return nil
	})
	return nil
}
