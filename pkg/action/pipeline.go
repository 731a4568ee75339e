package action

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"aide/pkg/attach"
	"aide/pkg/budget"
	"aide/pkg/config"
	"aide/pkg/editor"
	"aide/pkg/permit"
	"aide/pkg/project"
	"aide/pkg/roster"
	"aide/pkg/store"
	"aide/pkg/syntax"
	"aide/pkg/turn"
)

// Setting is what a pipeline works with.
type Setting struct {
	Config   *config.Config
	Lua      editor.Lua
	Store    *store.Store
	Models   *roster.Models
	Consents *permit.Consents
	// Cache is the folder of the code indexes.
	Cache string
	// Attached are the files that go along with the user's messages.
	Attached *attach.List
}

// Pipeline runs requests under one configuration. It is safe for concurrent use.
type Pipeline struct {
	Setting
	voices   *voices
	projects *projects
	latest   *latest
}

// New returns a pipeline.
func New(setting Setting) *Pipeline { return &Pipeline{setting, &voices{}, &projects{}, &latest{}} }

// WithEdits returns the same pipeline under another `safety.edits`. Requests under way keep theirs.
func (p Pipeline) WithEdits(mode string) *Pipeline {
	options := *p.Config
	options.Safety.Edits, p.Config = mode, &options
	return &p
}

// Project returns the project at a root.
func (p *Pipeline) Project(root string) *project.Project {
	return project.New(root, project.Options{Secrets: p.Config.Safety.Secrets, Ignore: p.Config.Context.Ignore})
}

// Parser returns the parser, which asks Neovim about the languages that it lacks.
func (p *Pipeline) Parser() syntax.Parser { return syntax.Parser{Lua: p.Lua} }

// Run takes a request from its target to a checked reply. What it proposes is then in r.Changes.
func (p *Pipeline) Run(ctx context.Context, r *Request) (err error) {
	r.Pipeline, r.omitted = p, &omissions{}
	r.purse = budget.New(p.Config.Budget, p.Store)
	r.Conversation.InUse.RLock()
	defer r.Conversation.InUse.RUnlock()
	followUp := r.Subject != nil
	alias, typed := p.Models.SplitAlias(strings.TrimSpace(r.Input.Text))
	r.text, r.Input.Provider = typed, cmp.Or(alias, r.Input.Provider)
	if !followUp {
		if r.Subject, err = p.Find(ctx, r.Conversation.Root, r.Target, r.Input); err != nil {
			return err
		}
	}
	if err := r.check(followUp); err != nil {
		return err
	}
	r.runner, err = p.Models.Runner(ctx, r.route(), r.Input.Provider, r.Input.Model)
	if err != nil {
		return err
	}
	r.model = r.runner.Info(ctx)
	r.Show([]turn.Event{turn.Began{Model: r.model}})

	rec := newRecorder(r)
	defer rec.flush()
	r.gate = r.newGate(rec)
	if err := r.gate.Resend(ctx, r.Conversation.Guarded()); err != nil {
		return err
	}
	r.carryOver(ctx, rec)
	if each := targets()[r.Target].each; each != nil && !followUp {
		err = each(ctx, r)
	} else {
		err = r.exchange(ctx, rec, followUp)
	}
	if err == nil {
		r.Changes.Propose(r.Subject.Ref(), r.Subject.Title(), r.Subject.Lines, r.edits)
	}
	if omitted := r.omitted.String(); omitted != "" && r.Output != Commit { // whose list shows it all
		rec.emit(turn.Notice("left out: " + omitted))
	}
	return err
}

// check refuses a request before anything is sent.
func (r *Request) check(followUp bool) (err error) {
	out, target := outputs()[r.Output], targets()[r.Target]
	if r.language, err = WithOptions(r.Voice().Language, r.Input.Options); err != nil {
		return err
	}
	switch {
	case target.only != "" && target.only != r.Output:
		return fmt.Errorf("commands.%s: the target %q needs the output %q", r.Name, r.Target, target.only)
	case target.problems && !followUp && len(within(r.Input.Diagnostics, r.Input.Range)) == 0:
		return errNoDiagnostic
	case out.ready != nil:
		return out.ready(r)
	}
	return nil
}

// route is the operation under which `op_defaults` is looked up: the command that was given, else the action
// that it runs, as a retry or a plan's step does.
func (r *Request) route() string {
	for _, op := range []string{r.Input.Op, r.Op()} {
		if r.Config.OpDefaults[op] != "" {
			return op
		}
	}
	return r.follows()
}
