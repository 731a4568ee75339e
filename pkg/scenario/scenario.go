// Package scenario is the language of the scripts in testdata/scenarios,
// which doc/testing.md describes.
package scenario

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"

	"aide/pkg/harness"

	"github.com/rogpeppe/go-internal/testscript"
)

// scene is the state of one running script.
type scene struct {
	*harness.Sandbox
	ts      *testscript.TestScript
	negated bool                     // the running command began with "!"
	nvims   map[string]*harness.Nvim // those that run, by the name given to "use"
	current string
	configs []string
	init    *string // replaces the call of setup()
	allowed []*regexp.Regexp
}

type command struct {
	usage     string
	min, max  int
	negatable bool
	run       func(*scene, []string) error
}

const many = 1 << 16

func commands() map[string]command {
	return map[string]command{
		"config":    {"LUA-TABLE", 1, many, false, (*scene).config},
		"init":      {"[FILE]", 0, 1, false, (*scene).initFile},
		"allow":     {"REGEXP", 1, 1, false, (*scene).allow},
		"nvim":      {"KEYS...", 0, many, false, (*scene).keys},
		"lua":       {"CODE", 1, many, false, (*scene).lua},
		"answer":    {"TEXT | -cancel", 1, 1, false, (*scene).answer},
		"resize":    {"WIDTH HEIGHT", 2, 2, false, (*scene).resize},
		"restart":   {"[-kill]", 0, 1, false, (*scene).restart},
		"use":       {"NAME", 1, 1, false, (*scene).use},
		"crash":     {"host | nvim", 1, 1, false, (*scene).crash},
		"gone":      {"host | PIDFILE", 1, 1, false, (*scene).gone},
		"expect":    {"LUA-EXPRESSION", 1, many, true, (*scene).expect},
		"await":     {"EVENT [KEY=VALUE | KEY~REGEXP]...", 1, many, true, (*scene).await},
		"buffer":    {"NAME WANTFILE", 2, 2, true, (*scene).buffer},
		"lines":     {"NAME REGEXP", 2, 2, true, (*scene).lines},
		"screen":    {"[REGEXP]", 0, 1, true, (*scene).screen},
		"highlight": {"GROUP TEXT", 2, 2, true, (*scene).highlight},
		"notified":  {"REGEXP", 1, 1, true, recorded(harness.Notification)},
		"asked":     {"REGEXP", 1, 1, true, recorded(harness.Question)},
		"model":     {"[when SUBSTRING] STEP... | release [NAME] | wait N | hangup [N] | route PATH JSON", 1, many, false, (*scene).model},
		"sent":      {"[-raw | -headers] [N | any] REGEXP", 1, 3, true, (*scene).sent},
		"requests":  {"N", 1, 1, false, (*scene).requests},
		"sql":       {"QUERY", 1, many, false, (*scene).sql},
		"write":     {"FILE TEXT [COUNT]", 2, 3, false, (*scene).write},
		"bytes":     {"FILE TEXT", 2, 2, false, (*scene).bytes},
	}
}

type sceneKey struct{}

// Params returns what testscript needs to run these files.
func Params(files ...string) testscript.Params {
	params := testscript.Params{Files: files, Setup: setup, RequireUniqueNames: true}
	params.Cmds = map[string]func(*testscript.TestScript, bool, []string){}
	for name, c := range commands() {
		params.Cmds[name] = func(ts *testscript.TestScript, negated bool, args []string) {
			if len(args) < c.min || len(args) > c.max || negated && !c.negatable {
				ts.Fatalf("usage: %s %s", name, c.usage)
			}
			s := ts.Value(sceneKey{}).(*scene)
			s.ts, s.negated = ts, negated
			s.check(c.run(s, args))
		}
	}
	return params
}

func setup(env *testscript.Env) error {
	sandbox, err := harness.New(env.WorkDir)
	if err != nil {
		return err
	}
	s := &scene{Sandbox: sandbox, nvims: map[string]*harness.Nvim{}, current: "main"}
	env.Values[sceneKey{}] = s
	env.Vars = append(env.Vars, sandbox.Env...)
	env.Defer(func() {
		if err := sandbox.Close(); err != nil {
			env.T().Fatal(err)
		}
	})
	err = os.CopyFS(sandbox.Home, os.DirFS(filepath.Join(env.WorkDir, "~")))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return errors.Join(os.RemoveAll(filepath.Join(env.WorkDir, "~")), os.Remove(filepath.Join(env.WorkDir, ".tmp")))
}

// check ends the script at an error, with all that helps to explain it.
func (s *scene) check(err error) {
	if err == nil {
		return
	}
	if n := s.nvims[s.current]; n != nil {
		if fault := n.Sync(); fault != nil && fault.Error() != err.Error() {
			s.ts.Logf("%v", fault)
		}
		s.ts.Logf("%s", n.Report())
	}
	if log, err := os.ReadFile(filepath.Join(s.Home, ".local/state/nvim/aide.log")); err == nil {
		s.ts.Logf("--- aide.log\n%s", log)
	}
	s.ts.Fatalf("%v", err)
}

// nvim returns the current Neovim, and starts it if need be.
func (s *scene) nvim() *harness.Nvim {
	if n := s.nvims[s.current]; n != nil && !n.Exited() {
		return n
	}
	options := harness.Options{Init: harness.Setup(s.configs...), Env: s.environment(), Dir: s.ts.MkAbs("."), Allow: s.allowed}
	if s.init != nil {
		options.Init = *s.init
	}
	n, err := s.Start(options)
	s.nvims[s.current] = n
	s.check(err)
	return n
}

// sync catches up with the current Neovim, if it runs, before a claim that something has not happened.
func (s *scene) sync() {
	if n := s.nvims[s.current]; n != nil && !n.Exited() {
		s.check(n.Sync())
	}
}

// environment reads what the script's "env" commands have set, which testscript has no call to list.
func (s *scene) environment() []string {
	var env []string
	for _, entry := range reflect.ValueOf(s.ts).Elem().FieldByName("env").Seq2() {
		env = append(env, entry.String())
	}
	return env
}

func (s *scene) pattern(source string) *regexp.Regexp {
	pattern, err := regexp.Compile("(?m)" + source)
	s.check(err)
	return pattern
}

// holds is "not yet" unless found is what the command asks for.
func (s *scene) holds(found bool, what, where string) error {
	verdict := "no match"
	if s.negated {
		verdict = "unwanted match"
	}
	return harness.Unless(found != s.negated, "%s for `%s` in %s", verdict, what, strings.TrimSuffix(where, "\n"))
}

func (s *scene) number(text string) int {
	var n int
	if _, err := fmt.Sscanln(text, &n); err != nil || n < 0 {
		s.ts.Fatalf("%q is not a count", text)
	}
	return n
}
