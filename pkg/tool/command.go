package tool

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"time"

	"aide/pkg/proc"
	"aide/pkg/project"
	"aide/pkg/queue"
	"aide/pkg/text"
)

type commandArgs struct {
	Command string `json:"command" need:""`
}

var escapes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`) })

// plain takes colours and carriage returns out of a program's output.
func plain(output string) string {
	output = strings.ToValidUTF8(output, "\ufffd") // it may be cut inside a character, so that tells nothing of its encoding
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(escapes().ReplaceAllString(output, ""))
}

func runCommand(ctx context.Context, env *Env, args commandArgs) (Result, error) {
	dir := env.Gate.Project.Root
	if dir == "" {
		return Result{}, fmt.Errorf("%w to run a command in", project.ErrNoProject)
	}
	command, err := env.Gate.Command(ctx, args.Command, dir)
	if err != nil {
		return Result{}, err
	}
	var notes []string
	if command != args.Command {
		notes = append(notes, "The user changed the command to: "+command)
	}
	if env.Gate.Stale != nil {
		if stale := env.Gate.Stale(ctx); len(stale) > 0 {
			notes = append(notes, "It ran without your edits to "+strings.Join(stale, ", ")+", which are not on disk.")
		}
	}
	ran, err := env.shell(ctx, command, dir)
	outdated := env.Files.CatchUp(context.WithoutCancel(ctx))
	if err != nil {
		return Result{}, err
	}
	if len(outdated) > 0 {
		notes = append(notes, "Changed on disk while the user has unsaved work there: "+strings.Join(outdated, ", "))
	}
	if ran.Dropped > 0 {
		notes = append(notes, "The middle of the output is left out; filter it to see that.")
	}
	end := fmt.Sprintf("exit %d", ran.ExitCode)
	if ran.TimedOut {
		end = "timed out after " + env.timeout().String()
	}
	return Result{text.Join(append(notes, end, plain(ran.Stdout))), fmt.Sprintf("Run %s (%s)", text.Clip(command, 120), end)}, nil
}

// What is shown of a command's output while it runs.
const tailLines, tailBytes = 8, 2000

func (env *Env) shell(ctx context.Context, command, dir string) (proc.Result, error) {
	program := "bash" // which is what models write, and what the gate parses
	if _, err := exec.LookPath(program); err != nil {
		program = "sh"
	}
	var mu sync.Mutex
	var tail string
	frames := queue.Throttle{Lock: &mu, Interval: 50 * time.Millisecond, Run: func() {
		lines := text.Lines(plain(tail))
		env.Progress("Run "+command, text.Join(lines[max(len(lines)-tailLines, 0):]))
	}}
	more := func(output string) {
		mu.Lock()
		defer mu.Unlock()
		tail += output
		tail = tail[max(len(tail)-tailBytes, 0):]
		frames.Trigger()
	}
	more("")
	defer func() {
		mu.Lock()
		defer mu.Unlock()
		frames.Flush()
	}()
	return proc.Run(ctx, proc.Command{
		Argv: []string{program, "-c", command}, Dir: dir, Env: env.Environ(),
		Timeout: env.timeout(), MaxOutput: env.room(), Combined: true, OnOutput: more,
	})
}
