package tool

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"aide/pkg/llm"
	"aide/pkg/permit"
	"aide/pkg/workspace"
)

// Offered lists the tools whose effects a turn's gate allows.
func Offered(env *Env) []Tool {
	if env.Gate.Effects&permit.Read == 0 {
		return nil
	}
	return append([]Tool{{
		Tool: llm.Tool{
			Name: "read_file", Description: "Read a file, with line numbers.",
			Parameters: json.RawMessage(`{"type":"object","properties":{"path":{"type":"string"}},"required":["path"]}`),
		},
		Effect: permit.Read, Run: readFile,
	}}, env.Extra...)
}

func readFile(ctx context.Context, env *Env, arguments json.RawMessage) (Result, error) {
	var args struct{ Path string }
	if err := json.Unmarshal(arguments, &args); err != nil {
		return Result{}, err
	}
	path, err := env.Gate.Project.Resolve(args.Path)
	if err != nil {
		return Result{}, err
	}
	if err := env.Gate.Send(ctx, path, permit.Requested); err != nil {
		return Result{}, err
	}
	doc, err := env.Files.Read(ctx, workspace.Ref{Path: path.Abs})
	if err != nil {
		return Result{}, err
	}
	if doc.Missing {
		return Result{}, fmt.Errorf("%s does not exist", path.Name)
	}
	var numbered strings.Builder
	for row, line := range doc.Lines {
		fmt.Fprintf(&numbered, "%d\t%s\n", row+1, line)
	}
	return Result{numbered.String(), "Read " + path.Name}, nil
}
