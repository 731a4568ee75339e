package proc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"
)

const stderrKept = 4096

// ErrNotFound is wrapped by the error for a program that is not installed.
var ErrNotFound = errors.New("it is not installed, or not on PATH")

// live holds every *Process whose group may still run.
var live sync.Map

// Process is a running program and its group.
type Process struct {
	Stdin io.WriteCloser
	// Stdout gives all that was written, even after the program has ended.
	Stdout io.Reader

	stderr   io.Reader
	tail     *capture
	cancel   context.CancelFunc
	ended    chan struct{} // the group is gone
	done     chan struct{} // and its stderr is read
	exitCode int
	timedOut bool
}

// Start runs a long-lived program until it ends, ctx ends, its Timeout passes or Stop is called.
// The caller has its streams, so the command's Stdin, MaxOutput and OnOutput are unused.
func Start(ctx context.Context, c Command) (*Process, error) {
	p, err := launch(ctx, c)
	if err != nil {
		return nil, err
	}
	p.tail, p.done = &capture{tailSize: stderrKept}, make(chan struct{})
	go func() {
		pump(p.stderr, p.tail.add)
		<-p.ended
		close(p.done)
	}()
	return p, nil
}

// StderrTail is the last few kilobytes of the error stream. It is complete once Done is closed.
func (p *Process) StderrTail() string { return strings.TrimSpace(p.tail.last()) }

// Done is closed when the program and its group have ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// ExitCode waits for the program to end, and gives its code as Result does.
func (p *Process) ExitCode() int {
	<-p.done
	return p.exitCode
}

// Stop ends the program and its group, and waits for that. It may be called again.
func (p *Process) Stop() {
	p.cancel()
	<-p.done
}

// StopAll ends every live group, and waits briefly for them.
func StopAll() {
	var stopping sync.WaitGroup
	for key := range live.Range {
		p := key.(*Process)
		p.cancel()
		stopping.Go(func() {
			select {
			case <-p.ended:
			case <-time.After(2 * grace):
			}
		})
	}
	stopping.Wait()
}

func launch(ctx context.Context, c Command) (*Process, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(c.Argv) == 0 {
		return nil, errors.New("cannot start an empty command")
	}
	cmd := exec.Command(c.Argv[0], c.Argv[1:]...)
	cmd.Dir, cmd.Env = c.Dir, c.Env
	// A new session is a new group with no terminal, so a password prompt fails instead of waiting.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	stdout, outErr := newPipe()
	stderr, errErr := newPipe()
	defer stdout.closeWriter()
	defer stderr.closeWriter()
	cmd.Stdout, cmd.Stderr = stdout.writer, stderr.writer
	if c.Combined {
		cmd.Stderr = stdout.writer
	}
	stdin, inErr := cmd.StdinPipe()
	var guard *guard
	if !c.Brief {
		guard = newGuard()
	}
	err := errors.Join(outErr, errErr, inErr)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		guard.dismiss()
		_, _ = stdout.reader.Close(), stderr.reader.Close()
		return nil, fmt.Errorf("cannot start %s: %w", c.Argv[0], startCause(c, err))
	}
	guard.watch(cmd.Process.Pid)
	ctx, cancel := context.WithCancel(ctx)
	ended := make(chan struct{})
	p := &Process{Stdin: stdin, Stdout: stdout, stderr: stderr, cancel: cancel, ended: ended, done: ended}
	live.Store(p, nil)
	go func() {
		p.supervise(ctx, cmd, c.Timeout)
		guard.dismiss()
		cancel()
		stdout.finish()
		stderr.finish()
		live.Delete(p)
		close(ended)
	}()
	return p, nil
}

func startCause(c Command, err error) error {
	if info, statErr := os.Stat(c.Dir); c.Dir != "" && (statErr != nil || !info.IsDir()) {
		return fmt.Errorf("there is no folder %s", c.Dir)
	}
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return ErrNotFound
	}
	if cause := errors.Unwrap(err); cause != nil {
		return cause
	}
	return err
}

// supervise returns when the program has ended and nothing of its group runs.
func (p *Process) supervise(ctx context.Context, cmd *exec.Cmd, timeout time.Duration) {
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // the state below tells how it ended
		close(exited)
	}()
	var expired <-chan time.Time
	if timeout > 0 {
		expired = time.After(timeout)
	}
	select {
	case <-exited:
	case <-ctx.Done():
	case <-expired:
		p.timedOut = true
	}
	endGroup(cmd.Process.Pid)
	<-exited
	p.exitCode = cmd.ProcessState.ExitCode()
	if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		p.exitCode = 128 + int(status.Signal())
	}
}
