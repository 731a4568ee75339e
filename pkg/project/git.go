package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"aide/pkg/proc"
)

const (
	gitTimeout   = time.Minute
	maxGitOutput = 64 << 20
)

// ErrNoRepository is the error for asking git about a project that is not in a repository.
var ErrNoRepository = errors.New("not a git repository")

// gitReads are the subcommands that Git runs, with the options that keep each from running a program.
var gitReads = map[string][]string{
	"diff":   {"--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=dirty", "--submodule=short"},
	"log":    {"--no-ext-diff", "--no-textconv", "--no-color", "--submodule=short"},
	"status": {"--ignore-submodules=dirty"}, // a submodule has a config of its own

	"ls-files": nil, "merge-base": nil, "rev-parse": nil,
}

// gitSettings override every config file.
var gitSettings = [][2]string{
	{"core.fsmonitor", ""}, {"core.hooksPath", "/dev/null"}, {"core.quotePath", "false"},
	{"color.ui", "false"}, {"color.status", "false"}, {"log.showSignature", "false"},
	{"diff.autoRefreshIndex", "false"}, {"diff.suppressBlankEmpty", "false"},
}

// Git runs a subcommand that only reads, so that the repository's config can run nothing and the index
// stays as it is. Its output has passed no secret filter. Put text from a user or a model after
// "--end-of-options" or "--". Writes are refused, since they need the user's hooks and filters.
func (p *Project) Git(ctx context.Context, args ...string) (string, error) {
	if len(args) == 0 {
		return "", errors.New("git needs a subcommand")
	}
	options, reads := gitReads[args[0]]
	if !reads {
		return "", fmt.Errorf("git %s is not a read", args[0])
	}
	var settings [][2]string
	if options != nil { // it may read the work tree
		// This fails when there is no filter.
		keys, _ := p.runGit(ctx, nil, "config", "--null", "--show-scope", "--name-only", "--get-regexp", `^filter\.`)
		for entry := range slices.Chunk(splitNull(keys), 2) {
			if entry[0] != "global" && entry[0] != "system" {
				settings = append(settings, [2]string{entry[1], ""})
			}
		}
	}
	return p.runGit(ctx, settings, slices.Concat(args[:1], options, args[1:])...)
}

func (p *Project) runGit(ctx context.Context, settings [][2]string, args ...string) (string, error) {
	if p.Root == "" {
		return "", ErrNoRepository
	}
	// Git sets the first of these for an editor that it starts, perhaps in another repository.
	env := append(proc.EnvWithout("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_CONFIG_PARAMETERS", "GIT_DIFF_OPTS"),
		"LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_LITERAL_PATHSPECS=1", "GIT_TERMINAL_PROMPT=0", "GIT_ALLOW_PROTOCOL=none")
	if p.hasRepository() {
		env = append(env, "GIT_WORK_TREE="+p.Root) // core.worktree could point outside
	}
	settings = slices.Concat(gitSettings, settings)
	env = append(env, "GIT_CONFIG_COUNT="+strconv.Itoa(len(settings)))
	for i, setting := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, setting[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, setting[1]))
	}
	result, err := proc.Run(ctx, proc.Command{
		Argv: append([]string{"git", "--no-pager"}, args...), Dir: p.Root, Env: env, Timeout: gitTimeout, MaxOutput: maxGitOutput, Brief: true,
	})
	switch {
	case err != nil:
		return "", err
	case result.TimedOut:
		return "", fmt.Errorf("git %s took over a minute", args[0])
	case result.Dropped > 0:
		return "", fmt.Errorf("git %s gave over %d MB; name a path", args[0], maxGitOutput>>20)
	case result.ExitCode == 0:
		return result.Stdout, nil
	case strings.Contains(strings.ToLower(result.Stderr), "not a git repository"):
		return "", fmt.Errorf("%s is %w", p.Root, ErrNoRepository)
	}
	return "", &gitError{args[0], result}
}

// gitError is a failure that git itself reported.
type gitError struct {
	subcommand string
	proc.Result
}

func (e *gitError) Error() string {
	return fmt.Sprintf("git %s: %s", e.subcommand, cmp.Or(strings.TrimSpace(e.Stderr), "exit code "+strconv.Itoa(e.ExitCode)))
}

// saidNo tells whether git answered a question with no, as opposed to failing.
func saidNo(err error) bool {
	failure, ok := errors.AsType[*gitError](err)
	return ok && failure.ExitCode == 1
}

func (p *Project) hasRepository() bool { return exists(p.Root + "/.git") }

// Status is git's short status, after a line for the branch.
func (p *Project) Status(ctx context.Context) (string, error) {
	return p.Git(ctx, "status", "--short", "--branch", "--untracked-files=normal", "--", ".")
}

// RecentMessages gives the whole messages of the last n commits that are not merges, newest first.
func (p *Project) RecentMessages(ctx context.Context, n int) ([]string, error) {
	log, err := p.Git(ctx, "log", "-z", "--no-merges", "--format=%B", "--max-count="+strconv.Itoa(max(n, 0)), "--ignore-missing", "HEAD", "--")
	messages := splitNull(log)
	for i, message := range messages {
		messages[i] = strings.TrimSpace(message)
	}
	return messages, err
}

func splitNull(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == 0 })
}
