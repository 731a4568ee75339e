package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"aide/pkg/config"
	"aide/pkg/llm"
	"aide/pkg/permit"
)

// custom makes a row of a tool that the user wrote in Lua.
func custom(name string, given config.UserTool) Tool {
	if given.Parameters == nil {
		given.Parameters = map[string]any{"type": "object", "properties": map[string]any{}}
	}
	parameters, _ := json.Marshal(given.Parameters) // it came as JSON
	t := Tool{Tool: llm.Tool{Name: name, Description: given.Description, Parameters: json.RawMessage(parameters)}, Effect: permit.Run, Core: true}
	if given.ReadOnly {
		t.Effect = permit.Read
	}
	t.Run = func(ctx context.Context, env *Env, arguments json.RawMessage) (Result, error) {
		if given.Run == 0 {
			return Result{}, fmt.Errorf("tools.custom.%s.run is not set", name)
		}
		if !given.ReadOnly {
			if err := env.Gate.Call(ctx, name, string(arguments)); err != nil {
				return Result{}, err
			}
		}
		var answer string
		err := env.await(ctx, "tools.custom", map[string]any{"handle": given.Run, "arguments": string(arguments)}, &answer)
		return Result{cmp.Or(answer, "Done."), "Ran " + name}, err
	}
	return t
}

func (env *Env) timeout() time.Duration {
	return time.Duration(env.Config.Tools.CommandTimeout) * time.Second
}

// await calls an asynchronous Lua function, for as long as a command may take.
func (env *Env) await(ctx context.Context, function string, data, result any) error {
	ctx, cancel := context.WithTimeout(ctx, env.timeout())
	defer cancel()
	err := env.Files.Lua.Stream(ctx, function, data, nil, result)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("there was no answer in %s", env.timeout())
	}
	return err
}
