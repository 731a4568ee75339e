// Package harness drives real Neovims against a scripted model, apart from
// the user's files, keys and network.
package harness

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"aide/pkg/harness/script"
)

// Sandbox is a scratch home, a project and a model, shared by the Neovims that it starts.
type Sandbox struct {
	Model    *script.Server
	Checkout string        // the plugin under test
	Home     string        // holds the XDG folders in their usual places
	Project  string        // a git repository with no commit; Neovim's working directory
	Bin      string        // first on PATH
	Env      []string      // Neovim's whole environment
	Timeout  time.Duration // of each wait; $AIDE_TEST_TIMEOUT, else 20s

	root    string
	refuser *httptest.Server
	nvims   []*Nvim

	mu      sync.Mutex
	changed chan struct{} // closed and replaced on every event
}

// New makes a sandbox around the folder project, or around a new one if that is empty.
func New(project string) (*Sandbox, error) {
	checkout, err := Checkout()
	if err != nil {
		return nil, err
	}
	timeout, err := time.ParseDuration(cmp.Or(os.Getenv("AIDE_TEST_TIMEOUT"), "20s"))
	if err != nil {
		return nil, fmt.Errorf("AIDE_TEST_TIMEOUT: %w", err)
	}
	root, err := os.MkdirTemp("", "aide")
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return nil, err
	}
	s := &Sandbox{
		Checkout: checkout, Timeout: timeout, root: root, changed: make(chan struct{}),
		Home: filepath.Join(root, "home"), Bin: filepath.Join(root, "bin"),
		Project: cmp.Or(project, filepath.Join(root, "project")),
	}
	s.Model = script.Start(script.Options{OnChange: s.signal})
	s.refuser = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "refused by the test harness", http.StatusForbidden)
	}))
	s.Env = s.environment()
	if err := s.populate(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Checkout returns the root of the module that holds the working directory.
func Checkout() (string, error) {
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir, nil
		}
	}
	return "", errors.Join(errors.New("the working directory is outside the checkout"), err)
}

// Database is the path of aide's SQLite file.
func (s *Sandbox) Database() string {
	return filepath.Join(s.Home, ".local/share/nvim/aide/aide.db")
}

func (s *Sandbox) environment() []string {
	env := []string{
		"PATH=" + s.Bin + ":" + filepath.Join(s.Checkout, ".tools/bin") + ":" + os.Getenv("PATH"),
		"HOME=" + s.Home, "TMPDIR=" + s.root, "XDG_RUNTIME_DIR=" + s.root, "SHELL=/bin/sh", "LANG=C.UTF-8",
		"XDG_CONFIG_HOME=" + s.Home + "/.config", "XDG_DATA_HOME=" + s.Home + "/.local/share",
		"XDG_STATE_HOME=" + s.Home + "/.local/state", "XDG_CACHE_HOME=" + s.Home + "/.cache",
		"XDG_CONFIG_DIRS=" + s.root, "XDG_DATA_DIRS=" + s.root,
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com", "GOPROXY=off",
		"URL=" + s.Model.URL, "CHECKOUT=" + s.Checkout, "BIN=" + s.Bin,
	}
	// The proxies catch a request to a vendor's default address; loopback is never proxied.
	for _, name := range []string{"OLLAMA_HOST", "LMSTUDIO_BASE_URL", "HTTP_PROXY", "HTTPS_PROXY"} {
		env = append(env, name+"="+s.refuser.URL)
	}
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOCOVERDIR", "GORACE"} {
		if value := os.Getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}

func (s *Sandbox) populate() error {
	for _, dir := range []string{s.Home, s.Bin, s.Project} {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return err
		}
	}
	// A test must never reach an agent or dictionary that the developer has installed.
	const stub = "#!/bin/sh\necho \"$0 is a stub of the test harness\" >&2\nexit 127\n"
	for _, name := range []string{"claude", "codex", "gemini", "pi", "trans"} {
		if err := os.WriteFile(filepath.Join(s.Bin, name), []byte(stub), 0o755); err != nil {
			return err
		}
	}
	git := exec.Command("git", "init", "--quiet", "--initial-branch=main", s.Project)
	git.Env = s.Env
	if output, err := git.CombinedOutput(); err != nil {
		return fmt.Errorf("git init: %w: %s", err, output)
	}
	return nil
}

// Err reports what fails a test unasked: an unscripted request, or an error or prompt in a Neovim.
func (s *Sandbox) Err() error {
	err := s.Model.Err()
	for _, n := range s.nvims {
		err = errors.Join(err, n.fault())
	}
	return err
}

// Close quits every Neovim, removes the scratch folders and returns Err.
func (s *Sandbox) Close() error {
	var err error
	for _, n := range slices.Backward(s.nvims) {
		err = cmp.Or(err, n.Quit())
	}
	s.Model.Close()
	s.refuser.Close()
	_ = os.RemoveAll(s.root) // a child that is still dying may write there
	return cmp.Or(s.Err(), err)
}
