package harness

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/neovim/go-client/nvim"
)

//go:embed prelude.lua
var prelude string

// Options say how a Neovim starts.
type Options struct {
	Init  string           // the init file; see Setup
	Env   []string         // added to the sandbox's
	Dir   string           // the working directory, if not the project
	Args  []string         // such as files to open
	Allow []*regexp.Regexp // see Nvim.Allow
}

// Setup returns an init file that sets aide up with Lua tables merged over the default config.
func Setup(tables ...string) string { return "harness.setup(" + strings.Join(tables, ", ") + ")" }

// Nvim is a Neovim with an 80x24 UI. Its methods are for one goroutine, and none waits past the sandbox's Timeout.
type Nvim struct {
	sandbox *Sandbox
	client  *nvim.Nvim
	process *os.Process
	exited  chan struct{}
	syncs   int

	mu      sync.Mutex
	grid    grid
	records []Record
	synced  int
	allowed []*regexp.Regexp
	problem error
}

// Start starts $AIDE_NVIM, else the nvim on PATH, and waits until it is ready for keys.
func (s *Sandbox) Start(options Options) (*Nvim, error) {
	base := filepath.Join(s.root, fmt.Sprint("nvim", len(s.nvims)))
	err := errors.Join(
		os.WriteFile(base+"-prelude.lua", []byte(prelude), 0o644),
		os.WriteFile(base+"-init.lua", []byte(options.Init), 0o644))
	if err != nil {
		return nil, err
	}
	args := []string{"--embed", "-n", "--cmd", "lua dofile(vim.env.PRELUDE)", "-u", base + "-init.lua"}
	cmd := exec.Command(cmp.Or(os.Getenv("AIDE_NVIM"), "nvim"), append(args, options.Args...)...)
	cmd.Dir = cmp.Or(options.Dir, s.Project)
	cmd.Env = slices.Concat(s.Env, options.Env, []string{"PRELUDE=" + base + "-prelude.lua"})
	n := &Nvim{sandbox: s, exited: make(chan struct{}), grid: grid{groups: map[int][]string{}}, allowed: slices.Clone(options.Allow)}
	if err := n.connect(cmd); err != nil {
		return nil, fmt.Errorf("starting Neovim: %w", err)
	}
	s.nvims = append(s.nvims, n)
	if err := n.call("nvim_ui_attach", nil, 80, 24, map[string]bool{"ext_linegrid": true, "ext_hlstate": true}); err != nil {
		return n, err
	}
	return n, n.Sync()
}

func (n *Nvim) connect(cmd *exec.Cmd) error {
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	client, err := nvim.New(stdout, stdin, stdin, func(string, ...any) {})
	if err := errors.Join(inErr, outErr, err); err != nil {
		return err
	}
	err = errors.Join(
		client.RegisterHandler("redraw", n.onRedraw),
		client.RegisterHandler("record", n.onRecord),
		client.RegisterHandler("synced", func(id int) { n.change(func() { n.synced = id }) }))
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	n.client, n.process = client, cmd.Process
	go func() { _ = client.Serve() }() // calls report a broken connection
	go func() {
		_, _ = n.process.Wait()
		_, _ = stdin.Close(), stdout.Close()
		close(n.exited)
		n.sandbox.signal()
	}()
	return nil
}

func (n *Nvim) change(update func()) {
	n.mu.Lock()
	update()
	n.mu.Unlock()
	n.sandbox.signal()
}

// call makes a request that cannot hang: it ends at a fault or at the timeout.
func (n *Nvim) call(method string, result any, args ...any) error {
	done := make(chan error, 1)
	go func() {
		done <- n.client.Request(method, result, args...)
		n.sandbox.signal()
	}()
	return n.sandbox.Wait(func() error {
		select {
		case err := <-done:
			return err
		default:
			return Unless(false, "Neovim does not answer %s; does it wait for a key?", method)
		}
	})
}

// Pid is Neovim's process id.
func (n *Nvim) Pid() int { return n.process.Pid }

// Exited reports whether the process has ended.
func (n *Nvim) Exited() bool {
	select {
	case <-n.exited:
		return true
	default:
		return false
	}
}

// Quit checks for errors a last time and leaves as :qall! does.
func (n *Nvim) Quit() error {
	if n.Exited() {
		return nil
	}
	defer n.Kill()
	if err := n.Type(`<C-\><C-n>`); err != nil {
		return err
	}
	go func() { _ = n.client.Command("qall!") }() // it gets no answer
	select {
	case <-n.exited:
		return nil
	case <-time.After(n.sandbox.Timeout):
		return errors.New("quitting Neovim takes too long")
	}
}

// Kill ends Neovim as a crash would.
func (n *Nvim) Kill() {
	_ = n.process.Kill() // it may have ended
	<-n.exited
}
