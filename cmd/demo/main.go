// Command demo opens Neovim with aide on a scratch copy of the sample project.
// "make run" starts it from the root of the checkout.
package main

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"aide/pkg/harness/script"

	"github.com/mattn/go-isatty"
)

//go:embed init.lua
var initFile []byte

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run() error {
	checkout, err := os.Getwd()
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "aide-demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	project, initPath := filepath.Join(scratch, "sample"), filepath.Join(scratch, "init.lua")
	if err := errors.Join(os.CopyFS(project, os.DirFS("testdata/sample")), os.WriteFile(initPath, initFile, 0o644)); err != nil {
		return err
	}
	// The user's git config could ask for a signature or run hooks.
	git := func(args ...string) error {
		identity := []string{"-c", "user.name=demo", "-c", "user.email=demo@example.com"}
		return start(project, []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}, "git", append(identity, args...)...)
	}
	err = cmp.Or(git("init", "--quiet", "--initial-branch=main"), git("add", "."), git("commit", "--quiet", "-m", "Add the sample"))
	if err != nil {
		return err
	}

	env := []string{"AIDE_DEMO_CHECKOUT=" + checkout, "AIDE_DEMO_URL="}
	for _, kind := range []string{"CONFIG", "DATA", "STATE", "CACHE"} {
		env = append(env, "XDG_"+kind+"_HOME="+filepath.Join(scratch, kind))
	}
	var notFound *exec.ExitError
	if err := start(project, env, filepath.Join(checkout, "bin/aide"), "provider"); errors.As(err, &notFound) {
		server := script.Start(script.Options{Fallback: reply})
		defer server.Close()
		env = append(env, "AIDE_DEMO_URL="+server.URL)
		fmt.Println("Using a scripted server, which is no model.")
	} else if err != nil {
		return err
	}

	nvim, args := cmp.Or(os.Getenv("AIDE_NVIM"), "nvim"), []string{"-n", "-u", initPath, "calc.py"}
	if isatty.IsTerminal(os.Stdin.Fd()) && isatty.IsTerminal(os.Stdout.Fd()) {
		return start(project, env, nvim, args...)
	}
	if err := start(project, append(env, "AIDE_DEMO_HEADLESS=1"), nvim, append([]string{"--headless"}, args...)...); err != nil {
		return err
	}
	return git("--no-pager", "diff")
}

// start runs a program to its end on this terminal, with env added to the environment.
func start(dir string, env []string, program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if isatty.IsTerminal(os.Stdin.Fd()) { // Neovim would read a pipe into a buffer
		cmd.Stdin = os.Stdin
	}
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", program, err)
	}
	return nil
}
