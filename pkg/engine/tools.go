package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"aide/pkg/action"
	"aide/pkg/change"
	"aide/pkg/editor"
	"aide/pkg/permit"
	"aide/pkg/text"
	"aide/pkg/tool"
)

func (e *Engine) toolNames(editor.Input) []string { return tool.Names(tool.All(e.config())) }

func (e *Engine) listTools(in editor.Input) error {
	tools, servers := tool.All(e.config()), e.models().Servers()
	var problems []string
	e.background(func() error {
		for _, server := range servers.Check(e.ctx, rootOf(in)) {
			if tools = append(tools, server.Tools...); !server.OK {
				problems = append(problems, server.Message)
			}
		}
		return nil
	}, func(error) { e.showTools(tools, problems) })
	return nil
}

func (e *Engine) showTools(tools []tool.Tool, entries []string) {
	for _, t := range tools {
		if slices.Contains(e.config().Tools.Disable, t.Name) {
			t.Description += " Turned off by `tools.disable`."
		}
		entries = append(entries, fmt.Sprintf("## %s\n%s\n%s", t.Name, t.Description, tool.Arguments(t)))
	}
	e.showText("tools", "Tools", strings.Join(entries, "\n\n"))
}

// runTool runs a tool by hand. The result goes to a panel, or to the Lua callback that the input names.
func (e *Engine) runTool(in editor.Input) error {
	name, arguments, _ := strings.Cut(strings.TrimSpace(in.Text), " ")
	r := e.newRequest(action.Action{Name: "Tool", Tools: permit.All}, in)
	r.Ask, r.Memory, r.Changes.Bulk = e.asker(nil), &e.byHand, true
	pipeline := e.pipeline.Load()
	var result tool.Result
	e.launch(r.Op(), func(ctx context.Context) (err error) {
		result, err = pipeline.RunTool(ctx, r, name, arguments)
		return err
	}, func(err error) error {
		staged := r.Changes.Count(change.Pending) > 0
		if staged {
			err = errors.Join(err, e.offer(&item{changes: r.Changes}))
		}
		if callback := in.Options["callback"]; callback != nil {
			answer := map[string]any{"callback": callback, "result": result.Text}
			if err != nil {
				answer = map[string]any{"callback": callback, "failure": err.Error()}
			}
			e.lua.Send("tools.finish", answer)
			return nil
		}
		if err == nil && !staged {
			e.showText("tool", text.Clip(result.Summary, 70), text.Fenced(text.Visible(strings.TrimRight(result.Text, "\n")), ""))
		}
		return err
	})
	return nil
}
