package tool

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"aide/pkg/editor"
	"aide/pkg/permit"
	"aide/pkg/project"
	"aide/pkg/text"
)

// Tell keeps something for the model's next request.
func (m *Memory) Tell(news string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.news = append(m.news, news)
}

// News takes what the model has yet to hear. Between rounds, only the files that it edited are looked at.
func (env *Env) News(ctx context.Context, newMessage bool) []string {
	m := env.Memory
	m.mu.Lock()
	news, files := m.news, maps.Clone(m.files)
	m.news = nil
	m.mu.Unlock()
	var changed []string
	for _, path := range slices.Sorted(maps.Keys(files)) {
		s := files[path]
		if !s.edited && !newMessage {
			continue
		}
		if v, err := env.Changes.View(ctx, env.Files, path); err == nil && versionOf(v.Lines) != s.told {
			changed = append(changed, s.name)
			m.update(project.Path{Abs: path, Name: s.name}, func(s *sight) { s.told = versionOf(v.Lines) })
		}
	}
	if len(changed) > 0 {
		news = append(news, "Changed since you last saw it, by hand or otherwise: "+strings.Join(changed, ", ")+".")
	}
	if news = append(news, env.newErrors(ctx, newMessage)...); len(news) == 0 {
		return nil
	}
	return []string{"<editor>\n" + text.Join(news) + "\n</editor>"}
}

// WatchErrors notes the editor's errors before an accept, so that the model hears of those that it adds.
func (m *Memory) WatchErrors(ctx context.Context, lua editor.Lua) {
	errors, _ := places(ctx, lua, "errors") // with no editor there are none
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.errors == nil {
		m.errors = map[place]bool{}
		for _, p := range errors {
			m.errors[place{Path: p.Path, Text: p.Text}] = true
		}
	}
}

const mostErrors = 20

func (env *Env) newErrors(ctx context.Context, last bool) (lines []string) {
	m := env.Memory
	m.mu.Lock()
	watching := m.errors != nil
	m.mu.Unlock()
	if !watching {
		return nil
	}
	errors, _ := places(ctx, env.Files.Lua, "errors")
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, p := range errors {
		file, err := env.Gate.Project.Resolve(p.Path)
		key := place{Path: p.Path, Text: p.Text} // rows move
		if err == nil && !m.errors[key] && len(lines) < mostErrors && env.Gate.Send(ctx, file, permit.Automatic) == nil {
			m.errors[key], lines = true, append(lines, fmt.Sprintf("New since your edits: %s:%d: %s", file.Name, p.Row+1, p.Text))
		}
	}
	if last {
		m.errors = nil
	}
	return lines
}
