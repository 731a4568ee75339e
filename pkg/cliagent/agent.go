package cliagent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"aide/pkg/editor"
	"aide/pkg/llm"
	"aide/pkg/permit"
	"aide/pkg/provider"
	"aide/pkg/turn"
)

// agent is the runner for one program and model.
type agent struct {
	kind
	program provider.Program
	pool    *Pool
}

// Runner returns the runner for a program. It starts nothing.
func (p *Pool) Runner(program provider.Program) turn.Runner {
	return &agent{kindNamed(program.Type), program, p}
}

// Info implements turn.Runner.
func (a *agent) Info(context.Context) llm.Info {
	info := a.program.Info
	info.NoImages = a.noImages
	return info
}

// Run implements turn.Runner.
func (a *agent) Run(ctx context.Context, t *turn.Turn) error {
	scratch, err := a.pool.enter()
	if err != nil {
		return err
	}
	defer a.pool.leave(scratch)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	// What an agent wrote just before a cancel still has to reach the buffers.
	lingering, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	context.AfterFunc(ctx, func() { time.AfterFunc(3*windDown, stop) })

	r := newRun(lingering, a, t, scratch)
	if err := r.prepare(ctx); err != nil {
		return err
	}
	memory := r.recall()
	defer r.watchForSilence(cancel)()
	if err = a.drive(ctx, r); errors.Is(err, errGone) {
		r.session, r.replay = "", true
		err = a.drive(ctx, r)
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	err = r.explain(err)
	r.end(err)
	r.remember(memory, err)
	return err
}

// prepare chooses the folder, and gets the user's consent to work in it.
func (r *run) prepare(ctx context.Context) (err error) {
	if r.editor, err = r.look(ctx); err != nil {
		return err
	}
	r.dir = cmp.Or(map[string]string{"cwd": r.editor.Cwd, "buffer": r.bufferFolder()}[r.settings.CwdMode], r.Conversation.Root)
	if r.effects == 0 || r.dir == "" {
		r.dir = filepath.Join(r.scratch, "empty")
		err = os.Mkdir(r.dir, 0o700)
	}
	if err != nil || r.effects == 0 {
		return err
	}
	if err := r.consent(ctx); err != nil {
		return err
	}
	if unsaved := r.unsaved(); len(unsaved) > 0 {
		r.Emit(turn.Notice(r.alias + " reads saved files, and will not see your unsaved work in " + strings.Join(unsaved, ", ") + "."))
	}
	if r.unheld() {
		r.watchBuffers(r.editor)
	}
	return nil
}

func (r *run) bufferFolder() string {
	if r.Env.Buffer.Path == "" {
		return ""
	}
	return filepath.Dir(r.Env.Buffer.Path)
}

// unheld reports whether the agent may write without asking.
func (r *run) unheld() bool {
	return r.writeGap != "" || cmp.Or(r.settings.ApprovalPolicy, codexAsksAlways) != codexAsksAlways
}

func (r *run) consent(ctx context.Context) error {
	place := cmp.Or(r.Conversation.Root, "your files")
	if path, err := r.gate.Project.Resolve(r.dir); err == nil && !path.Inside && !strings.HasPrefix(r.dir, r.scratch) {
		place = r.dir
	}
	key := consent{r.alias, place}
	if _, given := r.pool.consents.Load(key); given || r.settings.Trusted {
		return nil
	}
	gaps := []string{"In " + place + ":", r.readGap, r.writeGap}
	if r.gate.Safety.PlanApproval {
		gaps = append(gaps, "It proposes no plan; each edit and command waits for you instead.")
	}
	answer, err := r.gate.Ask(ctx, editor.Question{
		Kind: editor.Consent, Title: "Let " + r.alias + " work in this project?",
		Body: strings.Join(slices.DeleteFunc(gaps, func(gap string) bool { return gap == "" }), "\n"),
	})
	if err != nil {
		return err
	}
	if !answer.Yes {
		return fmt.Errorf("%s was not started, as you did not let it work in %s", r.alias, place)
	}
	r.pool.consents.Store(key, true)
	return nil
}

// allowed is what a request may do under the user's settings.
func allowed(gate *permit.Gate) permit.Effect {
	effects := gate.Effects & permit.All
	if gate.Safety.Edits == "off" {
		effects &^= permit.Edit
	}
	if gate.Safety.Commands == "off" {
		effects &^= permit.Run
	}
	return effects
}
