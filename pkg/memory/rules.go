// Package memory reads what a project and its user tell the model: rules, notes and skills.
package memory

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"aide/pkg/project"
	"aide/pkg/text"
)

// RuleFiles are read from the project's root when present.
var RuleFiles = []string{".nvim/ai.md", ".ai/rules.md", "AGENTS.md", "CLAUDE.md", "codex.md"}

// File is a file of the project that goes to the model, unless Skipped says why not.
type File struct {
	Name, Text string
	Skipped    error
}

// Rules reads the rules files, each text once. Allow is the filter, since one can be a link to a key.
func Rules(p *project.Project, allow func(project.Path) error) []File {
	if p.Root == "" {
		return nil
	}
	var rules []File
	for _, name := range RuleFiles {
		file := read(p, name, allow)
		repeated := slices.ContainsFunc(rules, func(other File) bool { return other.Text == file.Text })
		if file.Skipped == nil && (file.Text == "" || repeated) || errors.Is(file.Skipped, fs.ErrNotExist) {
			continue
		}
		rules = append(rules, file)
	}
	return rules
}

func read(p *project.Project, name string, allow func(project.Path) error) File {
	path, err := p.Resolve(name)
	if err == nil {
		err = allow(path)
	}
	if err != nil {
		return File{Name: name, Skipped: err}
	}
	content, err := project.ReadText(path.Abs)
	return File{name, strings.TrimSpace(text.AsMarkdown(content)), err}
}
