package tool

import (
	"context"
	"fmt"
	"strings"

	"aide/pkg/project"
	"aide/pkg/text"
)

type diffArgs struct {
	Staged   bool   `json:"staged"`
	Revision string `json:"revision"`
	Path     string `json:"path"`
}

func gitDiff(ctx context.Context, env *Env, args diffArgs) (Result, error) {
	diff, err := env.Gate.Project.Diff(ctx, project.DiffSpec(args))
	if err != nil {
		return Result{}, err
	}
	status, err := env.Gate.Project.Status(ctx)
	if err != nil {
		return Result{}, err
	}
	lines := text.Lines(status)
	if more := len(lines) - mostMatches; more > 0 {
		lines = append(lines[:mostMatches], fmt.Sprintf("[%d more]", more))
	}
	if waiting := env.Changes.Names(); len(waiting) > 0 {
		lines = append(lines, "[Not here, as they wait for review: your edits to "+strings.Join(waiting, ", ")+"]")
	}
	for _, file := range diff.Files {
		if file.Skipped != "" {
			lines = append(lines, fmt.Sprintf("[%s is left out: %s]", file.Name, file.Skipped))
		} else {
			lines = append(lines, text.Lines(file.Patch)...)
		}
	}
	return Result{env.list(lines, "", "ask for one path"), "Git diff (" + text.Count(len(diff.Files), "file") + ")"}, nil
}
