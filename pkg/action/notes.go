package action

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"aide/pkg/change"
	"aide/pkg/index"
	"aide/pkg/llm"
	"aide/pkg/memory"
	"aide/pkg/permit"
	"aide/pkg/project"
	"aide/pkg/prompt"
	"aide/pkg/text"
	"aide/pkg/tool"
)

// The requests whose replies go into a project's memory.
var (
	Orient   = Action{Name: "Orient", Target: Nothing, Context: Layout, Output: Bare}
	Condense = Action{Name: "Condense", Target: Nothing, Output: Bare}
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

// layout lists a project's shallowest files first, so that a cut loses the deepest.
func layout(ctx context.Context, r *Request) ([]prompt.Part, error) {
	const mostTokens, mostInFolder = 6000, 25
	notes := r.Notes(ctx, r.Conversation.Root)
	names, err := notes.Project.Files(ctx)
	if err != nil {
		return nil, err
	}
	var parts []prompt.Part
	listed := map[string]int{}
	names = slices.DeleteFunc(names, func(name string) bool {
		folder := name[:strings.LastIndexByte(name, '/')+1]
		listed[folder]++
		return folder != "" && listed[folder] > mostInFolder
	})
	slices.SortStableFunc(names, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	for _, name := range names {
		if isReadme := strings.HasPrefix(strings.ToLower(name), "readme"); isReadme || slices.Contains([]string{"go.mod", "package.json", "Cargo.toml", "pyproject.toml", "Makefile"}, name) {
			if file := notes.File(name); file.Skipped == nil {
				parts = append(parts, prompt.Part{Tag: "file", Label: name, Text: file.Text})
			}
		}
	}
	return prompt.Fit(append(parts, prompt.Part{Tag: "files", Text: text.Join(names)}), mostTokens), nil
}

// Revise stages an edit of a file of the project's memory.
func (p *Pipeline) Revise(ctx context.Context, into *change.Set, name string, edit func([]string) ([]string, error)) error {
	file, err := p.Project(into.Root).Resolve(name)
	switch {
	case into.Root == "":
		return project.ErrNoProject
	case err != nil:
		return err
	case file.Secret || !file.Inside || !strings.HasSuffix(file.Name, ".md"):
		return errors.New(name + " leads to " + file.Name + ", which is no place for notes")
	}
	return tool.Revise(ctx, p.files(), into, file, edit)
}

// StageOrientation puts the reply of an Orient request into its changes.
func (r *Request) StageOrientation(ctx context.Context) error {
	halves := regexp.MustCompile(`(?ims)^#+ *Overview *$(.+?)^#+ *Structure *$(.+)`).FindStringSubmatch(r.Reply)
	if halves == nil || text.Blank(halves[1]) || text.Blank(halves[2]) {
		return errors.New("the model's reply lacks an overview or a structure; nothing was changed")
	}
	stage := func(name, title, body string) error {
		return r.Revise(ctx, r.Changes, name, func(lines []string) ([]string, error) {
			return memory.Regenerate(lines, "# "+title+"\n\n"+strings.TrimSpace(body)), nil
		})
	}
	return errors.Join(stage(memory.Overview, "Overview", halves[1]), stage(memory.Structure, "Structure", halves[2]))
}

// Give adds entries of the project's memory to a request's message.
func (r *Request) Give(entries []memory.Entry) {
	var list strings.Builder
	for _, entry := range entries {
		list.WriteString("- " + entry.Text + "\n")
	}
	r.given = append(r.given, prompt.Part{Tag: "notes", Label: entries[0].Category, Text: list.String()})
}
