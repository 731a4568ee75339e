package proc

import (
	"fmt"
	"io"
	"os/exec"
	"syscall"
	"time"
)

// grace is the time between TERM and KILL.
const grace = 500 * time.Millisecond

func endGroup(id int) {
	deadline := time.Now().Add(grace)
	// Signal 0 only asks whether any member is left; no event tells that.
	for err := syscall.Kill(-id, syscall.SIGTERM); err == nil; err = syscall.Kill(-id, 0) {
		if time.Now().After(deadline) {
			_ = syscall.Kill(-id, syscall.SIGKILL)
			return
		}
		time.Sleep(2 * time.Millisecond)
	}
}

// guardScript reads a group's id, and ends that group when its input closes.
const guardScript = `read group || exit; read never; kill -s TERM -- "-$group" || exit; sleep 0.5; kill -s KILL -- "-$group"`

// guard ends a group if this process is killed and cannot: the system then closes the guard's input.
// A nil one does nothing.
type guard struct {
	shell *exec.Cmd
	input io.Writer
}

// newGuard returns nil where no shell starts, since a program is more use unguarded than not run.
func newGuard() *guard {
	shell := exec.Command("/bin/sh", "-c", guardScript)
	shell.Env, shell.SysProcAttr = []string{"PATH=/bin:/usr/bin"}, &syscall.SysProcAttr{Setsid: true}
	input, err := shell.StdinPipe()
	if err != nil || shell.Start() != nil {
		return nil
	}
	return &guard{shell, input}
}

func (g *guard) watch(group int) {
	if g != nil {
		_, _ = fmt.Fprintln(g.input, group)
	}
}

func (g *guard) dismiss() {
	if g != nil {
		_ = g.shell.Process.Kill()
		_ = g.shell.Wait()
	}
}
