package action

import (
	"context"
	"slices"
	"strings"

	"aide/pkg/index"
	"aide/pkg/llm"
	"aide/pkg/memory"
	"aide/pkg/permit"
	"aide/pkg/project"
	"aide/pkg/prompt"
	"aide/pkg/text"
)

// Notes is a project's memory, less any file that is a secret or leads outside.
func (p *Pipeline) Notes(ctx context.Context, root string) memory.Notes {
	gate := &permit.Gate{Project: p.Project(root)}
	return memory.Notes{Project: gate.Project, Allow: func(path project.Path) error { return gate.Send(ctx, path, permit.Automatic) }}
}

// remembered reads files of the project's memory, and notes those that cannot go.
func (r *Request) remembered(ctx context.Context, names ...string) []memory.File {
	if !r.Config.ProjectMemory.Enabled {
		return nil
	}
	return slices.DeleteFunc(r.Notes(ctx, r.Conversation.Root).Read(names...), func(file memory.File) bool {
		if file.Skipped != nil {
			r.omitted.add(file.Name, file.Skipped.Error())
		}
		return file.Skipped != nil
	})
}

func (r *Request) memoryBudget() int {
	return min(r.Config.ProjectMemory.Budget, prompt.Room(r.model.Window)/8)
}

// orientation is the part of the system prompt that describes the project.
func (r *Request) orientation(ctx context.Context) string {
	if !r.informed() || r.Output == Edit {
		return ""
	}
	var parts []prompt.Part
	for _, file := range r.remembered(ctx, memory.Overview, memory.Structure) {
		parts = append(parts, prompt.Part{Tag: "project", Label: file.Name, Text: file.Text})
	}
	return prompt.Join(prompt.Fit(parts, r.memoryBudget()))
}

// recall adds the decisions and knowledge that bear on the message, and that the model does not have yet.
func (r *Request) recall(ctx context.Context, along *luggage) {
	var entries []memory.Entry
	for _, file := range r.remembered(ctx, memory.Knowledge, memory.Decisions) {
		for _, entry := range memory.Entries(text.Lines(file.Text)) {
			if file.Name == memory.Decisions {
				entry.Category = strings.TrimSpace("decision " + entry.Category)
			}
			entries = append(entries, entry)
		}
	}
	if entries == nil {
		return
	}
	question := r.text
	if s := r.Subject; !s.None {
		question += " " + s.Title() + " " + text.Clip(text.Join(s.Range.Of(s.Lines)), 400)
	}
	var lines []string
	budget := r.memoryBudget()
	for _, entry := range memory.Relevant(entries, question, index.Terms, r.Config.ProjectMemory.Entries) {
		line := "- " + strings.TrimPrefix(entry.Category+": ", ": ") + entry.Text
		if !anyContains(along.heard(), line+"\n") {
			tokens := llm.Tokens(len(line))
			if tokens > budget {
				continue
			}
			lines, budget = append(lines, line), budget-tokens
		}
		along.standing = append(along.standing, standing{line + "\n", recalled(line)})
	}
	if lines != nil {
		along.add(recalled(lines...), text.Count(len(lines), "note")+" from .ai/")
	}
}

func recalled(lines ...string) string {
	return prompt.Part{Tag: "project_memory", Text: text.Join(lines)}.String()
}
