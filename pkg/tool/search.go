package tool

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"aide/pkg/project"
	"aide/pkg/text"
)

// query searches the project as the model should see it, with unsaved and staged text.
func (env *Env) query(ctx context.Context, under, glob string) (project.Query, error) {
	unsaved, err := env.Files.Overlay(ctx, env.Gate.Project)
	if err != nil {
		return project.Query{}, err
	}
	q := project.Query{Under: under, Glob: glob, Overlay: unsaved, Gone: map[string]bool{}}
	for _, path := range env.Changes.Staged() {
		v, _ := env.Changes.View(ctx, env.Files, path) // what is no text has no lines to find
		if q.Gone[path] = v.Missing; !v.Missing {
			q.Overlay[path] = text.Join(v.Lines)
		}
	}
	return q, nil
}

type listArgs struct {
	Path string `json:"path"`
	Glob string `json:"glob"`
	Map  bool   `json:"map"`
}

// mostListed is how many files are named before a list is summed up by folder.
const mostListed = 300

func listFiles(ctx context.Context, env *Env, args listArgs) (Result, error) {
	if args.Map {
		return env.repoMap(ctx, args.Path), nil
	}
	q, err := env.query(ctx, args.Path, args.Glob)
	if err != nil {
		return Result{}, err
	}
	names, err := env.Gate.Project.Searchable(ctx, q)
	if err != nil {
		return Result{}, err
	}
	summary := fmt.Sprintf("List %s (%s)", cmp.Or(strings.TrimSpace(args.Path+" "+args.Glob), "."), text.Count(len(names), "file"))
	if len(names) > mostListed {
		names = byFolder(names)
	}
	return Result{env.list(names, "No files.", "narrow it by path or glob"), summary}, nil
}

// byFolder sums up sorted names by the folders just below the one that they share.
func byFolder(names []string) []string {
	shared := names[0]
	for !strings.HasPrefix(names[len(names)-1], shared) {
		shared = shared[:strings.LastIndexByte(strings.TrimSuffix(shared, "/"), '/')+1]
	}
	shared = shared[:strings.LastIndexByte(shared, '/')+1]
	counts := map[string]int{}
	var files, folders []string
	for _, name := range names {
		if folder, _, deeper := strings.Cut(name[len(shared):], "/"); deeper {
			counts[shared+folder]++
		} else {
			files = append(files, name)
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(counts)) {
		folders = append(folders, fmt.Sprintf("%s/ (%s; list it by path)", folder, text.Count(counts[folder], "file")))
	}
	return append(folders, files...)
}

type grepArgs struct {
	Pattern string `json:"pattern" need:""`
	Path    string `json:"path"`
	Glob    string `json:"glob"`
}

const mostMatches = 100

func grep(ctx context.Context, env *Env, args grepArgs) (Result, error) {
	q, err := env.query(ctx, args.Path, args.Glob)
	if err != nil {
		return Result{}, err
	}
	q.Pattern, q.Max = args.Pattern, mostMatches
	matches, more, err := env.Gate.Project.Grep(ctx, q)
	if err != nil {
		return Result{}, err
	}
	var lines []string
	for _, match := range matches {
		lines = append(lines, fmt.Sprintf("%s:%d:%s", match.Name, match.Line, match.Text))
	}
	const advice = "narrow it by pattern, path or glob"
	if more {
		lines = append(lines, "[more match; "+advice+"]")
	}
	return Result{env.list(lines, "No matches.", advice), fmt.Sprintf("Search %s (%s)", args.Pattern, text.Count(len(matches), "line"))}, nil
}
