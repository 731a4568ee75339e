package provider

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"

	"aide/pkg/config"
	"aide/pkg/llm"
)

// OwnModel stands for whichever model a program is set to use.
const OwnModel = "default"

// agentWindow bounds the history that is replayed to a program, which manages its own window.
const agentWindow = 128_000

// program is a provider type that is a process. Package cliagent speaks to it.
type program struct {
	name string
	// npm is the package that installs a program of that name; empty where the user names the program.
	npm string
}

func programs() []program {
	return []program{
		{"codex", "@openai/codex"}, {"claude", "@anthropic-ai/claude-code"}, {"pi", "@earendil-works/pi-coding-agent"},
		{name: "acp"}, {name: "cli"},
	}
}

// ProgramTypes lists the types that run as a process.
func ProgramTypes() []string {
	var names []string
	for _, p := range programs() {
		names = append(names, p.name)
	}
	return names
}

func programNamed(name string) (program, bool) {
	for _, p := range programs() {
		if p.name == name {
			return p, true
		}
	}
	return program{}, false
}

func (p program) installed() bool {
	_, err := exec.LookPath(p.name)
	return p.npm != "" && err == nil
}

// Program is a provider that runs as a process, with one of its models.
type Program struct {
	Type string
	// Settings has Command filled in, unless only BuildCommand knows it.
	Settings config.Provider
	Info     llm.Info
	// NotInstalled is the error for a program that cannot be found.
	NotInstalled func(name string) error
	// Redact is the registry's.
	Redact func(string) string
}

// IsProgram reports whether an alias runs as a process.
func (r *Registry) IsProgram(alias string) bool {
	kind := r.providers[alias].Type
	_, known := programNamed(cmp.Or(kind.Name, alias))
	return known && kind.Request == 0
}

// Program is Model for an alias that runs as a process.
func (r *Registry) Program(ctx context.Context, alias, name string) (Program, error) {
	found, err := r.Model(ctx, alias, name)
	if err != nil {
		return Program{}, err
	}
	b := found.(*model).backend
	p := Program{Type: b.program.name, Settings: b.config, Info: found.Info(ctx), NotInstalled: b.notInstalled, Redact: r.Redact}
	p.Settings.Command, p.Info.Window = b.command(), cmp.Or(p.Info.Window, agentWindow)
	if !slices.ContainsFunc(slices.AppendSeq(slices.Clone(b.config.PassEnv), maps.Keys(b.config.Env)), IsKeyVariable) {
		p.Info.Price = cmp.Or(p.Info.Price, &llm.Price{}) // a subscription
	}
	return p, nil
}

// anthropicToken is a key that only claude reads.
const anthropicToken = "ANTHROPIC_AUTH_TOKEN"

// IsKeyVariable reports whether a variable is named as those are that buy metered use of a model.
func IsKeyVariable(name string) bool {
	return strings.HasSuffix(name, "_API_KEY") || name == anthropicToken
}

func (b *backend) command() []string {
	if len(b.config.Command) == 0 && b.program.npm != "" {
		return []string{b.program.name}
	}
	return b.config.Command
}

func (b *backend) checkProgramOptions() error {
	switch c := b.config; {
	case len(b.command()) == 0 && c.BuildCommand == 0:
		return b.misconfigured("has no program to run; set its command")
	case c.APIKey != "" || c.APIKeyEnv != "" || len(c.APIKeyCmd) > 0 || c.BaseURL != "":
		return b.misconfigured("is a program, and takes no api_key or base_url; give it variables with env or pass_env")
	}
	return nil
}

func (b *backend) notInstalled(name string) error {
	cure := "install it"
	if b.program.npm != "" {
		cure = "run `npm install -g " + b.program.npm + "`"
	}
	return b.misconfigured(fmt.Sprintf("needs %s, which is not installed or not on PATH; %s, or correct its command", name, cure))
}

// checkProgram runs nothing: even a program's --version may call home.
func (b *backend) checkProgram() (string, error) {
	if b.config.BuildCommand != 0 {
		return b.alias + " builds its command in Lua", nil
	}
	path, err := exec.LookPath(b.command()[0])
	if err != nil {
		return "", b.notInstalled(b.command()[0])
	}
	return fmt.Sprintf("%s runs %s; :AIPing tries its login", b.alias, path), nil
}
