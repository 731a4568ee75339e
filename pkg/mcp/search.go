package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"aide/pkg/llm"
	"aide/pkg/permit"
	"aide/pkg/text"
	"aide/pkg/tool"
)

// described is how many matches come with their schemas. The other tools come by name.
const described = 5

// searchTool stands for every tool of some servers, at a cost that does not grow with them.
func searchTool(servers []*server) tool.Tool {
	var names []string
	for _, s := range servers {
		names = append(names, s.name)
	}
	return tool.Tool{
		Tool: llm.Tool{
			Name:        "mcp",
			Description: "Use the tools of: " + strings.Join(names, ", ") + ". Give `query` to find tools and their arguments, then `tool` and `arguments` to call one.",
			Parameters:  json.RawMessage(`{"type":"object","properties":{"query":{"type":"string"},"tool":{"type":"string"},"arguments":{"type":"object","additionalProperties":true}}}`),
		},
		Effect: permit.Run,
		Run: func(ctx context.Context, env *tool.Env, given json.RawMessage) (tool.Result, error) {
			var args struct {
				Query, Tool string
				Arguments   json.RawMessage
			}
			if err := json.Unmarshal(given, &args); err != nil {
				return tool.Result{}, err
			}
			tools, problems := gather(ctx, servers, args.Tool)
			tools = slices.DeleteFunc(tools, func(t tool.Tool) bool { return slices.Contains(env.Config.Tools.Disable, t.Name) })
			if args.Tool == "" {
				return tool.Result{Text: text.Join(append(search(tools, args.Query), problems...)), Summary: "Searched MCP tools for " + text.Clip(args.Query, 60)}, nil
			}
			if i := slices.IndexFunc(tools, func(t tool.Tool) bool { return t.Name == args.Tool }); i >= 0 {
				return tools[i].Run(ctx, env, args.Arguments)
			}
			return tool.Result{}, fmt.Errorf("there is no tool %q; find it with `query`. %s", args.Tool, text.Join(problems))
		},
	}
}

// gather waits in full only for the server whose tool is wanted.
func gather(ctx context.Context, servers []*server, wanted string) (tools []tool.Tool, problems []string) {
	briefly, cancel := context.WithTimeout(ctx, surveyWait)
	defer cancel()
	for _, s := range servers {
		wait := briefly
		if strings.HasPrefix(wanted, s.name+separator) {
			wait = ctx
		} else if wanted != "" {
			continue
		}
		if _, err := s.await(wait); err != nil {
			problems = append(problems, err.Error())
		} else {
			tools = append(tools, s.offered()...)
		}
	}
	return tools, problems
}

func search(tools []tool.Tool, query string) (lines []string) {
	score := func(t tool.Tool) (points int) {
		for word := range strings.FieldsSeq(strings.ToLower(query)) {
			points += 3*min(strings.Count(strings.ToLower(t.Name), word), 1) + min(strings.Count(strings.ToLower(t.Description), word), 1)
		}
		return points
	}
	slices.SortStableFunc(tools, func(a, b tool.Tool) int { return score(b) - score(a) })
	var others []string
	for i, t := range tools {
		if i < described && score(t) > 0 {
			schema, _ := json.Marshal(t.Parameters) // it was read from JSON
			lines = append(lines, fmt.Sprintf("%s: %s\narguments: %s", t.Name, t.Description, schema))
		} else {
			others = append(others, t.Name)
		}
	}
	if len(others) > 0 {
		lines = append(lines, "Other tools: "+strings.Join(others, ", "))
	}
	return lines
}
