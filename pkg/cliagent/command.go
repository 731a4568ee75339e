package cliagent

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"aide/pkg/config"
	"aide/pkg/permit"
	"aide/pkg/proc"
	"aide/pkg/provider"
)

func (r *run) readOnly() bool { return r.effects&(permit.Edit|permit.Run) == 0 }

// command is the user's program with a type's own arguments, or what their build_command makes of that.
func (r *run) command(ctx context.Context, arguments ...string) (proc.Command, error) {
	c := proc.Command{Argv: slices.Concat(r.settings.Command, arguments, r.settings.ExtraArgs), Dir: r.dir, Env: r.environment()}
	if r.settings.BuildCommand == 0 {
		return c, nil
	}
	owner := object{"name": r.alias, "extra_args": append([]string{}, r.settings.ExtraArgs...)}
	if r.model != "" {
		owner["model"] = r.model
	}
	request := object{"read_only": r.readOnly(), "no_tools": r.effects == 0, "cwd": r.dir, "command": append([]string{}, c.Argv...)}
	c.Argv = nil
	err := r.Env.Files.Lua.Call(ctx, "config.call", config.FuncCall{Handle: r.settings.BuildCommand, Args: []any{owner, request}}, &c.Argv)
	if err != nil {
		return c, fmt.Errorf("its build_command failed: %w", err)
	} else if len(c.Argv) == 0 || c.Argv[0] == "" {
		return c, errors.New("its build_command must return a list of strings")
	}
	return c, nil
}

// option is a flag with its value, or nothing when that is empty.
func option(flag, value string) []string {
	if value == "" {
		return nil
	}
	return []string{flag, value}
}

// systemOption passes the system prompt in a file, out of sight of `ps`. With no tools it replaces the agent's own.
func (r *run) systemOption(replace, extend string) ([]string, error) {
	if r.system() == "" {
		return nil, nil
	}
	if r.effects == 0 {
		extend = replace
	}
	path, err := r.scratchFile("system.md", r.system())
	return []string{extend, path}, err
}

func (r *run) scratchFile(name, content string) (string, error) {
	path := filepath.Join(r.scratch, name)
	return path, os.WriteFile(path, []byte(content), 0o600)
}

// withheld names the variables that would move a subscriber to metered billing.
func (r *run) withheld() (names []string) {
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); value != "" && provider.IsKeyVariable(name) && !slices.Contains(r.settings.PassEnv, name) {
			names = append(names, name)
		}
	}
	return names
}

func (r *run) environment() []string {
	dropped := append(r.withheld(), "CLAUDECODE") // which makes claude refuse to run inside another
	if slices.Contains(dropped, "ANTHROPIC_AUTH_TOKEN") {
		dropped = append(dropped, "ANTHROPIC_BASE_URL") // or the login would go to that token's gateway
	}
	env := slices.DeleteFunc(r.Env.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(dropped, name) || name == "PWD"
	})
	env = append(env, r.env...)
	for _, name := range r.settings.PassEnv {
		if value, set := os.LookupEnv(name); set {
			env = append(env, name+"="+value)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.settings.Env)) {
		env = append(env, name+"="+r.settings.Env[name])
	}
	return env
}

// toolbox names an agent's own tools by their effect.
type toolbox struct{ read, edit, run string }

func (t toolbox) allowed(effects permit.Effect) string {
	var names []string
	for i, group := range []string{t.read, t.edit, t.run} {
		if effects&[]permit.Effect{permit.Read, permit.Edit, permit.Run}[i] != 0 {
			names = append(names, group)
		}
	}
	return strings.Join(names, ",")
}
