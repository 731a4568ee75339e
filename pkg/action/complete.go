package action

import (
	"context"
	"os"
	"path"
	"strings"
)

const mostCompletions = 200

// Complete lists the words of a prompt that a lead may become. It never needs the editor, which waits for it.
func (p *Pipeline) Complete(ctx context.Context, a Action, root, lead string) []string {
	switch {
	case strings.HasPrefix(lead, "$"):
		return marked("$", p.Models.Aliases(), lead)
	case strings.HasPrefix(lead, "#"):
		return marked("#", p.skills(root).Names(), lead)
	case strings.HasPrefix(lead, "@"):
		return append(marked("@", mentionNames(), lead), p.CompleteFile(ctx, root, "@", lead[1:])...)
	case a.Target == Changes:
		names, _ := p.Project(root).Git(ctx, "rev-parse", "--symbolic", "--branches", "--remotes", "--tags") // there may be no repository
		return marked("", strings.Fields(names), lead)
	}
	return nil
}

func mentionNames() (names []string) {
	for _, m := range mentions() {
		names = append(names, m.name)
	}
	return names
}

func marked(mark string, names []string, lead string) (words []string) {
	for _, name := range names {
		if word := mark + strings.ReplaceAll(name, " ", `\ `); strings.HasPrefix(word, lead) && len(words) < mostCompletions {
			words = append(words, word)
		}
	}
	return words
}

// CompleteFile puts the files that begin with the lead before those that hold it, each after a mark.
func (p *Pipeline) CompleteFile(ctx context.Context, root, mark, lead string) []string {
	lead = strings.ReplaceAll(lead, `\ `, " ")
	names := p.knownFiles(ctx, root)
	if names == nil {
		names = p.neighbours(root, lead)
	}
	var beginning, holding []string
	for _, name := range names {
		switch at := strings.Index(name, lead); {
		case at == 0 && len(beginning) < mostCompletions:
			beginning = append(beginning, name)
		case at > 0 && len(holding) < mostCompletions:
			holding = append(holding, name)
		}
	}
	return marked(mark, append(beginning, holding...), "")
}

// neighbours lists the lead's own folder, which serves until a large project has been listed.
func (p *Pipeline) neighbours(root, lead string) (names []string) {
	folder, _ := path.Split(lead)
	in := p.Project(root)
	entries, _ := os.ReadDir(path.Join(root, folder)) // the lead may name no folder
	for _, entry := range entries {
		name := folder + entry.Name()
		if entry.Name()[0] == '.' || !strings.HasPrefix(name, lead) || len(names) == mostCompletions {
			continue
		}
		if file, err := in.Resolve(name); err == nil && file.Inside && !file.Secret {
			if entry.IsDir() {
				name += "/"
			}
			names = append(names, name)
		}
	}
	return names
}

// Hints is the card that says what a prompt may hold.
func (p *Pipeline) Hints(root string) []string {
	var providers []string
	for _, alias := range p.Models.Aliases() {
		word, configured := "$"+alias, p.Config.Providers[alias]
		if model := configured.FirstModel(); model != "" {
			word += " (" + model + ")"
		}
		if configured.Billing != "" {
			word += " [" + configured.Billing + "]"
		}
		providers = append(providers, word)
	}
	var card []string
	for _, words := range [][]string{providers, marked("#", p.skills(root).Names(), ""), marked("@", append([]string{"path", "path:10-40"}, mentionNames()...), "")} {
		if len(words) > 0 {
			card = append(card, strings.Join(words, " "))
		}
	}
	return card
}
