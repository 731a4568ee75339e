package cliagent

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"aide/pkg/editor"
	"aide/pkg/permit"
	"aide/pkg/project"
	"aide/pkg/text"
	"aide/pkg/turn"
)

// act is something that an agent does, in terms that every protocol can be put in.
// With no effect it is a tool that aide cannot see into.
type act struct {
	tool      string
	effect    permit.Effect
	about     string // shown beside the tool's name
	arguments string // all that the agent said of it

	paths        []string   // of a read
	edits        []fileEdit // of an edit
	command, dir string     // of a run
	// revisable says that the agent will run the user's version of the command in place of its own.
	revisable bool
}

// step is an act under way.
type step struct {
	act
	approved bool
	refusal  error
}

func (r *run) resolve(name string) (project.Path, error) {
	if !filepath.IsAbs(name) && !strings.HasPrefix(name, "~") {
		name = r.dir + "/" + name
	}
	return r.gate.Project.Resolve(name)
}

func (r *run) title(what act) string {
	names := slices.Clone(what.paths)
	for _, edit := range what.edits {
		names = append(names, edit.path)
	}
	for i, name := range names {
		if path, err := r.resolve(name); err == nil {
			names[i] = path.Name
		}
	}
	verb := map[permit.Effect]string{permit.Edit: "Edit", permit.Run: "Run"}[what.effect]
	return text.Clip(cmp.Or(verb, what.tool)+" "+cmp.Or(what.command, what.about, strings.Join(names, ", ")), 100)
}

// approve returns once the gate or the user has answered for a step, with the command to run if it is one.
// The request is the protocol's name for the question, by which withdraw ends it.
func (r *run) approve(ctx context.Context, request, id string, what act) (command string, err error) {
	ctx, withdraw := context.WithCancel(ctx)
	defer withdraw()
	r.begin(id, what)
	err = context.Canceled
	r.locked(func() { r.asking[request], err = withdraw, nil })
	if err != nil {
		return "", err
	}
	command, err = r.decide(ctx, what)
	r.heard()
	r.locked(func() {
		delete(r.asking, request)
		if s := r.steps[id]; s != nil {
			s.approved, s.refusal, s.command = err == nil, err, cmp.Or(command, s.command)
		}
	})
	return command, cmp.Or(err, ctx.Err())
}

func (r *run) withdraw(request string) {
	r.locked(func() {
		if withdraw := r.asking[request]; withdraw != nil {
			withdraw()
		}
	})
}

func (r *run) decide(ctx context.Context, what act) (command string, err error) {
	switch {
	case r.effects == 0:
		return "", errors.New("this request has no tools; answer from what you were given")
	case what.effect == permit.Read:
		return "", r.mayRead(ctx, what.paths)
	case what.effect == permit.Edit && len(what.edits) > 0:
		return "", r.mayEdit(ctx, what.edits)
	case what.effect == permit.Run:
		command, err = r.mayRun(ctx, what)
	case what.effect == permit.Edit:
		err = r.askEdit(ctx, editor.Question{Title: "Let " + r.alias + " make an edit that it does not show?", Body: r.title(what) + "\n" + what.arguments})
	default:
		err = r.gate.Call(ctx, what.tool, strings.TrimSpace(what.about+"\n"+what.arguments))
	}
	if err != nil {
		return "", err
	}
	state, err := r.look(ctx)
	r.watchBuffers(state)
	return command, err
}

func (r *run) mayRead(ctx context.Context, names []string) error {
	for _, name := range names {
		path, err := r.resolve(name)
		if err == nil {
			err = r.gate.Send(ctx, path, permit.Requested)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *run) mayRun(ctx context.Context, what act) (string, error) {
	command, err := r.gate.Command(ctx, what.command, cmp.Or(what.dir, r.dir))
	if err == nil && command != what.command && !what.revisable {
		r.Emit(turn.Notice(r.alias + " cannot take an edited command, so nothing ran. Ask it to run: " + command))
		return "", errors.New("the user wants this command instead: " + command)
	}
	return command, err
}

func (r *run) askEdit(ctx context.Context, question editor.Question) error {
	if r.effects&permit.Edit == 0 {
		return errReadOnly
	}
	question.Kind = editor.Change
	answer, err := r.gate.Ask(ctx, question)
	if err == nil && !answer.Yes {
		return permit.ErrRejected
	}
	return err
}

var errReadOnly = errors.New("this request may not change files")

// mayEdit asks again if a file is saved meanwhile, as an approval covers only the diff that was shown.
func (r *run) mayEdit(ctx context.Context, edits []fileEdit) error {
	if r.effects&permit.Edit == 0 {
		return errReadOnly
	}
	for shown := ""; ; {
		previews, err := r.preview(edits)
		if err != nil {
			return err
		}
		question, routine := r.editQuestion(previews)
		if question.Body == shown || routine && r.gate.Safety.Edits == "auto" && !r.gate.Safety.PlanApproval {
			return r.writeAhead(ctx, previews)
		}
		if err := r.askEdit(ctx, question); err != nil {
			return err
		}
		shown = question.Body
	}
}

// editQuestion also reports whether the files are ordinary ones of the project.
func (r *run) editQuestion(previews []preview) (question editor.Question, routine bool) {
	var names, diff, cautions []string
	for _, p := range previews {
		names, diff = append(names, p.Name), append(diff, p.diff...)
		switch {
		case !p.Inside:
			cautions = append(cautions, p.Name+" lies outside the project.")
		case p.Secret:
			cautions = append(cautions, p.Name+" may hold secrets.")
		case permit.BelongsToGit(p.Path):
			cautions = append(cautions, p.Name+" belongs to git, which may run what it holds.")
		}
	}
	return editor.Question{
		Title: "Let " + r.alias + " change " + strings.Join(names, ", ") + "?",
		Body:  text.Join(diff), Diff: true, Detail: text.Join(cautions),
	}, len(cautions) == 0
}
