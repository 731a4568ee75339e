// Package permit decides what a model may see and do.
package permit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"aide/pkg/config"
	"aide/pkg/editor"
	"aide/pkg/project"
)

// Effect is what a tool does. A request is given a set of them.
type Effect uint8

// The effects, and the usual sets of them.
const (
	Read Effect = 1 << iota
	Edit
	Run

	ReadOnly = Read
	All      = Read | Edit | Run
)

// Route is how a file comes to be sent.
type Route int

// The routes to a model.
const (
	// Chosen files were selected or attached, which is consent for all but a secret.
	Chosen Route = iota
	// Requested files are asked for by a model, or stand in a history.
	Requested
	// Automatic files are context that aide adds by itself, for which it never asks.
	Automatic
)

// Consents are the files that the user let go to a provider. They end with the host.
type Consents struct{ given sync.Map }

type consent struct {
	path, provider string
	write          bool
}

// Gate stands between one request and the user's machine. It is safe for concurrent use.
type Gate struct {
	Project  *project.Project
	Provider string
	Effects  Effect
	Safety   config.Safety
	Consents *Consents
	Ask      editor.Asker
	// Grants are what the user allowed for the rest of the chat. Without them that is not offered.
	Grants *Grants
	// Stale names the chat's edits that are not on disk yet; it may be nil.
	Stale func(context.Context) []string

	mu      sync.Mutex // also puts the questions one at a time
	guarded []string
	refused []string
	plan    *Plan // nil when none is needed
}

// Send returns nil when a file's text may go to the provider.
func (g *Gate) Send(ctx context.Context, path project.Path, route Route) error {
	return g.admit(ctx, path, route, false)
}

// Write returns nil when a change to a file may be staged. That shows the model some of its text, too.
func (g *Gate) Write(ctx context.Context, path project.Path) error {
	switch {
	case g.Safety.Edits == "off":
		return errors.New(`edits are turned off (safety.edits = "off")`)
	case g.Effects&Edit == 0:
		return errors.New("this request may not change files")
	case BelongsToGit(path):
		return fmt.Errorf("%s belongs to git, and is never written; use a git command", path.Name)
	}
	if err := g.planned(path.Name, func(plan *Plan) []string { return plan.Files }); err != nil {
		return err
	}
	return g.admit(ctx, path, Requested, true)
}

// BelongsToGit reports whether a path lies in a repository's own folder, from which git runs programs.
func BelongsToGit(path project.Path) bool {
	return strings.Contains(strings.ToLower("/"+path.Name+"/"), "/.git/")
}

func (g *Gate) admit(ctx context.Context, path project.Path, route Route, write bool) error {
	if path.Inside && !path.Secret {
		return nil
	}
	why, title, denied := "lies outside the project", "Send %s to %s?", "sent"
	if path.Secret {
		why = "may hold secrets"
	}
	if write {
		title, denied = "Let %[2]s read and change %[1]s?", "changed"
	}
	refusal := fmt.Errorf("%s %s, and was not %s", path.Name, why, denied)
	if route == Automatic {
		return refusal
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	key := consent{path.Abs, g.Provider, write}
	if _, given := g.Consents.given.Load(key); !given && (path.Secret || route != Chosen) {
		if slices.Contains(g.refused, path.Abs) {
			return refusal
		}
		answer, err := g.Ask(ctx, editor.Question{
			Kind: editor.Consent, Title: fmt.Sprintf(title, path.Name, g.Provider), Body: path.Abs + "\n" + why + ".",
		})
		if err != nil {
			return err
		}
		if !answer.Yes {
			g.refused = append(g.refused, path.Abs)
			return refusal
		}
	}
	g.Consents.given.Store(key, true)
	g.Consents.given.Store(consent{path.Abs, g.Provider, false}, true)
	g.guarded = append(g.guarded, path.Abs)
	return nil
}

// Resend asks again for the guarded files of a history, unless this provider has had consent for them.
func (g *Gate) Resend(ctx context.Context, files []string) error {
	for _, file := range files {
		path, err := g.Project.Resolve(file)
		if err == nil {
			// A link's name can be what made it a secret.
			path.Secret = path.Secret || path.Inside
			err = g.Send(ctx, path, Requested)
		}
		if err != nil {
			return fmt.Errorf("this conversation cannot go on with %s: %w", g.Provider, err)
		}
	}
	g.Guarded()
	return nil
}

// Guarded returns the files let through by consent since it was last called.
func (g *Gate) Guarded() []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	files := g.guarded
	g.guarded = nil
	return files
}
