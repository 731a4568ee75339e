package tool

import (
	"context"
	"fmt"
	"strings"

	"aide/pkg/index"
	"aide/pkg/text"
)

type findArgs struct {
	Query string `json:"query" need:""`
}

// wholeHits is how many of the best hits come with their code. The rest are named, for a read that costs less than a guess.
const wholeHits = 4

func searchCode(ctx context.Context, env *Env, args findArgs) (Result, error) {
	q, err := env.query(ctx, "", "")
	if err != nil {
		return Result{}, err
	}
	found, err := env.Index().Search(ctx, index.Query{Text: args.Query, Overlay: q.Overlay, Gone: q.Gone})
	if err != nil {
		return Result{}, err
	}
	var lines []string
	if found.Partial != "" {
		lines = append(lines, "["+found.Partial+"]")
	}
	for i, hit := range found.Hits {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s:%d-%d %s", hit.Name, hit.Start+1, hit.End, hit.Symbol)))
		if i < wholeHits {
			body, _ := env.numbered(text.Bare(text.Lines(hit.Text)), hit.Start+1)
			lines = append(lines, text.Lines(body)...)
		}
	}
	return Result{
		env.list(lines, "No matches; try other words, or grep.", "read the places that you need"),
		fmt.Sprintf("Search code for %s (%s)", args.Query, text.Count(len(found.Hits), "place")),
	}, nil
}

// repoMap ranks by what the user's file, the files that the model has read and any file that it names refer to.
func (env *Env) repoMap(ctx context.Context, path string) Result {
	focus := append(env.Memory.paths(), env.Buffer.Path, path)
	drawn := env.Index().Map(ctx, focus, min(env.Config.Economy.MapTokens, env.room()/4))
	if drawn == "" {
		drawn = "No files."
	}
	return Result{drawn, "Map of the project"}
}
