package scenario

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"

	"aide/pkg/harness"
)

func (s *scene) beforeStart() error {
	if n := s.nvims[s.current]; n != nil && !n.Exited() {
		return errors.New("too late: Neovim runs; put this first, or after restart")
	}
	return nil
}

func (s *scene) config(args []string) error {
	s.configs, s.init = append(s.configs, strings.Join(args, " ")), nil
	return s.beforeStart()
}

func (s *scene) initFile(args []string) error {
	s.init = new(string)
	if len(args) > 0 {
		*s.init = s.ts.ReadFile(args[0])
	}
	return s.beforeStart()
}

func (s *scene) allow(args []string) error {
	pattern := s.pattern(args[0])
	s.allowed = append(s.allowed, pattern)
	for _, n := range s.nvims {
		n.Allow(pattern)
	}
	return nil
}

func (s *scene) keys(args []string) error {
	n := s.nvim()
	for _, keys := range args {
		if strings.HasPrefix(keys, ":") && !strings.HasSuffix(strings.ToLower(keys), "<cr>") {
			keys += "<CR>"
		}
		if err := n.Type(keys); err != nil {
			return err
		}
	}
	return nil
}

func (s *scene) lua(args []string) error {
	var result any
	s.check(s.nvim().Lua(strings.Join(args, " "), &result))
	if result != nil {
		_, _ = fmt.Fprintln(s.ts.Stdout(), result)
	}
	return s.nvim().Sync()
}

func (s *scene) answer(args []string) error {
	if args[0] == "-cancel" {
		return s.nvim().Dismiss()
	}
	return s.nvim().Answer(unescape(args[0]))
}

func (s *scene) resize(args []string) error {
	s.check(s.nvim().Resize(s.number(args[0]), s.number(args[1])))
	return s.nvim().Sync()
}

// restart only ends Neovim: the next command that needs one starts it.
func (s *scene) restart(args []string) error {
	if len(args) > 0 && args[0] != "-kill" {
		return fmt.Errorf("unknown flag %s", args[0])
	}
	s.noteHost()
	if len(args) > 0 {
		s.nvim().Kill()
	}
	return s.nvims[s.current].Quit()
}

func (s *scene) use(args []string) error {
	s.current = args[0]
	return nil
}

// noteHost sets $HOST_PID if the current Neovim has a host, and returns its pid, else 0.
func (s *scene) noteHost() int {
	var pid int
	s.check(s.nvim().Lua(`local host = package.loaded["aide.host"] return host and host.pid() or 0`, &pid))
	if pid > 0 {
		s.ts.Setenv("HOST_PID", strconv.Itoa(pid))
	}
	return pid
}

func (s *scene) crash(args []string) error {
	switch args[0] {
	case "nvim":
		return s.restart([]string{"-kill"})
	case "host":
		pid := s.noteHost()
		if pid <= 0 {
			return errors.New("no host runs")
		}
		s.check(syscall.Kill(pid, syscall.SIGKILL))
		s.check(s.gone(args))
		return s.nvim().Expect(fmt.Sprintf(`require("aide.host").pid() ~= %d`, pid))
	}
	return fmt.Errorf("cannot crash %q", args[0])
}

func (s *scene) gone(args []string) error {
	if args[0] == "host" && s.ts.Getenv("HOST_PID") == "" && s.noteHost() == 0 {
		return errors.New("no host has run")
	}
	return s.Poll(func() error {
		pid := s.ts.Getenv("HOST_PID")
		if args[0] != "host" {
			data, _ := os.ReadFile(s.ts.MkAbs(args[0]))
			pid = strings.TrimSpace(string(data))
		}
		if _, err := strconv.Atoi(pid); err != nil {
			return harness.Unless(false, "%s holds no pid", args[0])
		}
		return dead(pid)
	})
}

// dead counts a zombie as dead: in a container, nothing may reap an orphan.
func dead(pid string) error {
	if _, err := os.Stat("/proc/self"); err == nil {
		stat, err := os.ReadFile("/proc/" + pid + "/stat")
		return harness.Unless(err != nil || strings.Contains(string(stat), ") Z "), "process %s still runs", pid)
	}
	state, err := exec.Command("ps", "-o", "stat=", "-p", pid).Output()
	if errors.Is(err, exec.ErrNotFound) {
		return err
	}
	return harness.Unless(err != nil || strings.Contains(string(state), "Z"), "process %s still runs", pid)
}
