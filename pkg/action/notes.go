package action

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"aide/pkg/change"
	"aide/pkg/memory"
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
