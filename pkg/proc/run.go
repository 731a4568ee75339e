// Package proc runs subprocesses, each in a process group of its own that never outlives it.
package proc

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
)

// Command describes a program to run. No shell reads Argv.
type Command struct {
	Argv []string
	Dir  string
	// Env is the whole environment; nil inherits it.
	Env   []string
	Stdin string
	// Timeout ends the program after this long; zero is no limit.
	Timeout time.Duration
	// Brief programs soon end by themselves, so nothing is started to end them should this process be killed.
	Brief bool
	// MaxOutput is how many bytes of each stream to keep, from its head and tail; zero keeps all.
	MaxOutput int
	// Combined puts both streams in Stdout, in the order written.
	Combined bool
	// OnOutput gets all output as it comes, one call at a time, and never half a character.
	OnOutput func(string)
}

// Result is how a program ended.
type Result struct {
	// Stdout and Stderr have a line that marks the place where bytes were dropped.
	Stdout, Stderr string
	// ExitCode is 128 plus the signal's number where a signal ended the program.
	ExitCode int
	// Dropped counts the bytes that MaxOutput left out.
	Dropped  int
	TimedOut bool
}

// Run waits for a program, then ends whatever it left running. It fails only when the program
// cannot start, or when ctx ends; the result then holds the output so far.
func Run(ctx context.Context, c Command) (Result, error) {
	p, err := launch(ctx, c)
	if err != nil {
		return Result{}, err
	}
	go func() {
		_, _ = io.WriteString(p.Stdin, c.Stdin) // a program need not read its input
		_ = p.Stdin.Close()
	}()
	stdout, stderr := newCapture(c.MaxOutput), newCapture(c.MaxOutput)
	var turn sync.Mutex
	into := func(kept *capture) func([]byte) {
		return func(chunk []byte) {
			kept.add(chunk)
			if c.OnOutput != nil {
				turn.Lock()
				defer turn.Unlock()
				c.OnOutput(string(chunk))
			}
		}
	}
	var readers sync.WaitGroup
	readers.Go(func() { pump(p.stderr, into(stderr)) })
	pump(p.Stdout, into(stdout))
	readers.Wait()
	<-p.done
	return Result{
		Stdout: stdout.String(), Stderr: stderr.String(), ExitCode: p.exitCode,
		Dropped: stdout.dropped() + stderr.dropped(), TimedOut: p.timedOut,
	}, ctx.Err()
}

// EnvWithout is the environment less the named variables, and less the editor's address,
// so that a child cannot drive it.
func EnvWithout(names ...string) []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "NVIM" || name == "NVIM_LISTEN_ADDRESS" || slices.Contains(names, name)
	})
}
