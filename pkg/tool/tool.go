// Package tool holds the tools that a model can call.
package tool

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"aide/pkg/change"
	"aide/pkg/config"
	"aide/pkg/editor"
	"aide/pkg/index"
	"aide/pkg/llm"
	"aide/pkg/permit"
	"aide/pkg/store"
	"aide/pkg/syntax"
	"aide/pkg/text"
	"aide/pkg/workspace"
)

// Tool is a row of the table of tools.
type Tool struct {
	llm.Tool
	Effect permit.Effect
	// Core says that even a model with a small window gets it.
	Core bool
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
	Memory  *Memory
	// Index opens the project's code index.
	Index func() *index.Index
	// Environ is the environment of a child process, which has no provider's key.
	Environ func() []string
	// Buffer is the user's buffer when the turn began, perhaps without its text.
	Buffer editor.Buffer
	// Cursor and Range are the user's place in it. Range is nil when nothing was selected.
	Cursor text.Pos
	Range  *text.Range
	// Extra are tools from elsewhere, which ask through the gate themselves.
	Extra []Tool
	// Window is the model's, in tokens; 0 when unknown.
	Window int
	// Planned says that edits and commands need an approved plan.
	Planned bool
	// Staged is called when Changes has grown.
	Staged func()
	// Progress shows the tail of a tool's output.
	Progress func(title, output string)
}

var table = sync.OnceValue(func() []Tool {
	return []Tool{
		core(row("read_file", permit.Read, readFile)),
		core(row("list_files", permit.Read, listFiles)),
		core(row("grep", permit.Read, grep)),
		row("search_code", permit.Read, searchCode),
		row("git_diff", permit.Read, gitDiff),
		row("editor", permit.Read, useEditor),
		row("lsp", permit.Read, askServer),
		core(row("edit_file", permit.Edit, editFile)),
		core(row("create_file", permit.Edit, createFile)),
		row("rename_symbol", permit.Edit, renameSymbol),
		row("file_op", permit.Edit, fileOp),
		row(rememberTool, permit.Edit, remember),
		core(row("run_command", permit.Run, runCommand)),
	}
})

func core(t Tool) Tool {
	t.Core = true
	return t
}

// All lists the built-in tools and the user's own.
func All(c *config.Config) []Tool {
	all := slices.DeleteFunc(slices.Clone(table()), func(t Tool) bool {
		_, replaced := c.Tools.Custom[t.Name]
		return replaced || t.Name == rememberTool && !c.ProjectMemory.Enabled
	})
	for _, name := range slices.Sorted(maps.Keys(c.Tools.Custom)) {
		all = append(all, custom(name, c.Tools.Custom[name]))
	}
	return all
}

// smallWindow is the least window, in tokens, that gets every tool.
const smallWindow = 12_000

// Offered lists the tools that a turn's model is given.
func Offered(env *Env) []Tool {
	effects, options := env.Gate.Effects, env.Config.Tools
	if options.Calls == "off" {
		return nil
	}
	if env.Gate.Safety.Edits == "off" {
		effects &^= permit.Edit
	}
	if env.Gate.Safety.Commands == "off" {
		effects &^= permit.Run
	}
	small := env.Window > 0 && env.Window < smallWindow
	tools := slices.DeleteFunc(All(env.Config), func(t Tool) bool { return t.Effect&effects == 0 || small && !t.Core })
	if effects != 0 {
		tools = append(tools, env.Extra...)
	}
	if env.Planned && effects&^permit.Read != 0 {
		tools = append(tools, row("propose_plan", permit.Run, proposePlan))
	}
	return slices.DeleteFunc(tools, func(t Tool) bool { return slices.Contains(options.Disable, t.Name) })
}

// Names lists the names of some tools.
func Names(tools []Tool) (names []string) {
	for _, t := range tools {
		names = append(names, t.Name)
	}
	return names
}

// Call runs one of some tools, and bounds what it says.
func Call(ctx context.Context, env *Env, tools []Tool, name, arguments string) (result Result, err error) {
	defer func() {
		if fault := recover(); fault != nil { // calls run on goroutines of their own
			err = fmt.Errorf("aide hit a fault of its own: %v", fault)
		}
	}()
	i := slices.Index(Names(tools), name)
	if i < 0 {
		return Result{}, fmt.Errorf("there is no tool %q here; there are %s", name, strings.Join(Names(tools), ", "))
	}
	if strings.TrimSpace(arguments) == "" {
		arguments = "{}"
	}
	if result, err = tools[i].Run(ctx, env, json.RawMessage(arguments)); err != nil && len(err.Error()) > env.room() {
		err = fmt.Errorf("%s…", head(err.Error(), env.room()))
	}
	if most := env.room() + noteRoom; len(result.Text) > most {
		result.Text = fmt.Sprintf("%s\n[%d more bytes; ask for less]", head(result.Text, most), len(result.Text)-most)
	}
	result.Text = strings.ToValidUTF8(result.Text, "\uFFFD")
	return result, err
}

func proposePlan(ctx context.Context, env *Env, args struct {
	Steps    []string `json:"steps" need:""`
	Files    []string `json:"files"`
	Commands []string `json:"commands"`
},
) (Result, error) {
	return Result{"Approved; carry it out.", "Plan approved"}, env.Gate.Propose(ctx, permit.Plan(args))
}
