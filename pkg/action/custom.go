package action

import (
	"cmp"
	"maps"
	"slices"

	"aide/pkg/config"
	"aide/pkg/permit"
)

// Actions lists the user's actions, and then the built-in ones.
func (p *Pipeline) Actions() []Action {
	var actions []Action
	for _, name := range slices.Sorted(maps.Keys(p.Config.Commands)) {
		actions = append(actions, custom(name, p.Config.Commands[name]))
	}
	return append(actions, Table...)
}

// Named finds an action by its operation.
func (p *Pipeline) Named(op string) (Action, bool) {
	for _, a := range p.Actions() {
		if a.Op() == op {
			return a, true
		}
	}
	return Action{}, false
}

func custom(name string, row config.Command) Action {
	a := Action{
		Name: name, Help: cmp.Or(row.Help, row.Prompt), Prompt: row.Prompt, Needs: row.Ask, Bang: row.Bang, Locations: row.Locations,
		Target: cmp.Or(Target(row.Target), Scope),
	}
	a.Output = cmp.Or(Output(row.Output), targets()[a.Target].only, Answer)
	most := outputs()[a.Output].tools
	a.Tools = most & map[string]permit.Effect{"": most, "read": permit.ReadOnly, "all": permit.All}[row.Tools]
	if row.Context == nil {
		a.Context = Code
	}
	for _, source := range sources {
		if slices.Contains(row.Context, source.name) {
			a.Context |= source.bit
		}
	}
	return a
}

// Names gives the sets of names that a configuration may use.
func Names() map[string][]string {
	names := map[string][]string{"op": {Condense.Op()}, "prompt": promptNames(), "persona": builtInPersonas()}
	for _, a := range Table {
		names["op"] = append(names["op"], a.Op())
		if !slices.Contains(names["prompt"], a.Op()) {
			names["prompt"] = append(names["prompt"], a.Op())
		}
	}
	for _, source := range sources {
		names["source"] = append(names["source"], source.name)
	}
	for _, target := range slices.Sorted(maps.Keys(targets())) {
		names["target"] = append(names["target"], string(target))
	}
	for _, output := range slices.Sorted(maps.Keys(outputs())) {
		names["output"] = append(names["output"], string(output))
	}
	return names
}
