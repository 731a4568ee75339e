// Package tool holds the tools that a model can call.
package tool

import (
	"context"
	"encoding/json"

	"aide/pkg/change"
	"aide/pkg/config"
	"aide/pkg/editor"
	"aide/pkg/llm"
	"aide/pkg/permit"
	"aide/pkg/store"
	"aide/pkg/syntax"
	"aide/pkg/workspace"
)

// Tool is a row of the table of tools.
type Tool struct {
	llm.Tool
	Effect permit.Effect
	// Run's error goes back to the model, so it says how to do better.
	Run func(ctx context.Context, env *Env, arguments json.RawMessage) (Result, error)
}

// Result is what a tool gives the model, and the one line that the user sees of it.
type Result struct{ Text, Summary string }

// Env is what the tools of one turn may reach.
type Env struct {
	Config  *config.Config
	Files   workspace.Workspace
	Parser  syntax.Parser
	Gate    *permit.Gate
	Changes *change.Set
	Store   *store.Store
	// Environ is the environment of a child process, which has no provider's key.
	Environ func() []string
	// Buffer is the user's buffer when the turn began, perhaps without its text.
	Buffer editor.Buffer
	// Extra are tools from elsewhere, which ask through the gate themselves.
	Extra []Tool
}
