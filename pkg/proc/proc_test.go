package proc

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"
	"time"
)

func shell(script string) []string { return []string{"sh", "-c", script} }

func TestRun(t *testing.T) {
	for name, c := range map[string]struct {
		command Command
		want    Result
	}{
		"streams and code": {Command{Argv: shell("cat; echo e >&2; exit 3"), Stdin: "in"}, Result{Stdout: "in", Stderr: "e\n", ExitCode: 3}},
		"combined":         {Command{Argv: shell("echo 1; echo 2 >&2; echo 3"), Combined: true}, Result{Stdout: "1\n2\n3\n"}},
		"unread input":     {Command{Argv: shell("true"), Stdin: strings.Repeat("x", 1<<20)}, Result{}},
		"at the cap":       {Command{Argv: shell("printf abcd"), MaxOutput: 4}, Result{Stdout: "abcd"}},
		"over the cap":     {Command{Argv: shell("printf aébcdéf"), MaxOutput: 4}, Result{Stdout: "a\n[5 bytes left out]\nf", Dropped: 5}},
		"timeout":          {Command{Argv: []string{"sleep", "600"}, Timeout: time.Millisecond}, Result{ExitCode: 143, TimedOut: true}},
	} {
		if got, err := Run(t.Context(), c.command); err != nil || got != c.want {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestCannotStartNamesTheCause(t *testing.T) {
	dir := t.TempDir()
	for want, c := range map[string]Command{
		"cannot start an empty command":                                   {},
		"cannot start no-such-thing: it is not installed, or not on PATH": {Argv: []string{"no-such-thing"}},
		"cannot start sh: there is no folder " + dir + "/x":               {Argv: shell("true"), Dir: dir + "/x"},
	} {
		if _, err := Run(t.Context(), c); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// withGrandchild gives a script whose background child ignores TERM, and a function that waits for that child's death.
func withGrandchild(t *testing.T, then string) ([]string, func()) {
	fifo := filepath.Join(t.TempDir(), "alive")
	if err := syscall.Mkfifo(fifo, 0o600); err != nil {
		t.Fatal(err)
	}
	dead := make(chan struct{})
	go func() {
		_, _ = os.ReadFile(fifo) // ends when the last holder has gone
		close(dead)
	}()
	return append(shell(`trap '' TERM; exec 3>"$0"; sleep 6000 & echo ready; `+then), fifo), func() { <-dead }
}

func TestBackgroundChildNeitherHangsNorSurvives(t *testing.T) {
	argv, awaitDeath := withGrandchild(t, "exit 0")
	if got, err := Run(t.Context(), Command{Argv: argv}); err != nil || got != (Result{Stdout: "ready\n"}) {
		t.Fatalf("got %+v, %v", got, err)
	}
	awaitDeath()
}

func TestCancelEndsTheGroup(t *testing.T) {
	argv, awaitDeath := withGrandchild(t, "wait")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	got, err := Run(ctx, Command{Argv: argv, OnOutput: func(string) { cancel() }})
	if !errors.Is(err, context.Canceled) || got != (Result{Stdout: "ready\n", ExitCode: 137}) {
		t.Fatalf("got %+v, %v", got, err)
	}
	awaitDeath()
}

func TestStopAllEndsEveryGroup(t *testing.T) {
	argv, awaitDeath := withGrandchild(t, "wait")
	p, err := Start(t.Context(), Command{Argv: argv})
	if err != nil {
		t.Fatal(err)
	}
	if line, _ := bufio.NewReader(p.Stdout).ReadString('\n'); line != "ready\n" {
		t.Fatalf("got %q", line)
	}
	StopAll()
	awaitDeath()
	p.Stop()
}

func TestOutputOutlivesTheProcess(t *testing.T) {
	p, err := Start(t.Context(), Command{Argv: shell("read a; echo $a; echo oops >&2; exit 2")})
	if err != nil {
		t.Fatal(err)
	}
	_, _ = io.WriteString(p.Stdin, "hi\n")
	<-p.Done()
	if out, _ := io.ReadAll(p.Stdout); string(out) != "hi\n" || p.StderrTail() != "oops" || p.ExitCode() != 2 {
		t.Errorf("got %q, %q, %d", out, p.StderrTail(), p.ExitCode())
	}
}

func TestFinishedPipeEndsThoughHeldOpen(t *testing.T) {
	p, err := newPipe()
	if err != nil {
		t.Fatal(err)
	}
	defer p.closeWriter()
	_, _ = p.writer.WriteString("last words")
	p.finish()
	if got, _ := io.ReadAll(p); string(got) != "last words" {
		t.Errorf("got %q", got)
	}
}

func TestChunksHoldWholeCharacters(t *testing.T) {
	var got []string
	pump(iotest.OneByteReader(strings.NewReader("a世😀\xe4")), func(chunk []byte) { got = append(got, string(chunk)) })
	if !slices.Equal(got, []string{"a", "世", "😀", "\xe4"}) {
		t.Errorf("got %q", got)
	}
}

func TestEnvWithoutHidesKeysAndTheEditor(t *testing.T) {
	for _, name := range []string{"NVIM", "A_KEY", "A_KEY_2"} {
		t.Setenv(name, "x")
	}
	got, _ := Run(t.Context(), Command{Argv: shell("echo $NVIM,$A_KEY,$A_KEY_2"), Env: EnvWithout("A_KEY")})
	if got.Stdout != ",,x\n" {
		t.Errorf("got %q", got.Stdout)
	}
}
