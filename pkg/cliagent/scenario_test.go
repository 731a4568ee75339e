package cliagent_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"aide/pkg/config"
	"aide/pkg/scenario"

	"github.com/rogpeppe/go-internal/testscript"
)

type object = map[string]any

var protocols = []string{"codex", "claude", "pi", "acp"}

// TestMain makes this binary the scripted agent, when a scenario starts it as one.
func TestMain(m *testing.M) {
	if protocol := os.Getenv("SCRIPTED_AGENT"); protocol != "" {
		playAgent(protocol)
		return
	}
	os.Exit(m.Run())
}

func TestProtocols(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for _, protocol := range protocols {
		t.Run(protocol, func(t *testing.T) {
			t.Parallel()
			runScenarios(t, "agents/*.txtar", []string{protocol, "scripted"}, func(*testscript.Env) (object, error) {
				return object{"type": protocol, "command": []any{self}, "env": object{"SCRIPTED_AGENT": protocol}}, nil
			})
		})
	}
}

// runScenarios runs files of testdata with $AGENT as the config that makes a provider the default, under the alias "a".
func runScenarios(t *testing.T, pattern string, conditions []string, provider func(*testscript.Env) (object, error)) {
	files, _ := filepath.Glob("../../testdata/" + pattern)
	params := scenario.Params(files...)
	setup := params.Setup
	params.Condition = func(name string) (bool, error) { return slices.Contains(conditions, name), nil }
	params.Setup = func(env *testscript.Env) error {
		if err := setup(env); err != nil {
			return err
		}
		settings, err := provider(env)
		env.Setenv("AGENT", config.LuaValue(config.Plain(object{"default": "a", "providers": object{"a": settings}}), ""))
		return err
	}
	testscript.Run(t, params)
}

// move is the scripted model's reply: words, or a call of read, edit, write or run, which each agent puts in its own terms.
type move struct {
	words, stop, tool, id            string
	Path, Old, New, Content, Command string
}

// askModel passes all that an agent would send to the scenario's model.
func askModel(ctx context.Context, url string, sent any) (m move, err error) {
	body, _ := json.Marshal(object{"agent": sent})
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, url+"/v1/chat/completions", bytes.NewReader(body))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return m, err
	}
	defer response.Body.Close()
	var reply struct {
		Error   struct{ Message string }
		Choices []struct {
			Stop    string `json:"finish_reason"`
			Message struct {
				Content string
				Calls   []struct {
					ID       string
					Function struct{ Name, Arguments string }
				} `json:"tool_calls"`
			}
		}
	}
	if err := json.NewDecoder(response.Body).Decode(&reply); err != nil || len(reply.Choices) == 0 {
		return m, fmt.Errorf("%s: %s", response.Status, reply.Error.Message)
	}
	m.words, m.stop = reply.Choices[0].Message.Content, reply.Choices[0].Stop
	for _, call := range reply.Choices[0].Message.Calls {
		m.tool, m.id, err = call.Function.Name, call.ID, json.Unmarshal([]byte(call.Function.Arguments), &m)
	}
	return m, err
}

func (m move) forClaude(dir string) (string, object) {
	path := filepath.Join(dir, m.Path)
	return pick(m.tool, map[string][2]any{
		"read": {"Read", object{"file_path": path}}, "run": {"Bash", object{"command": m.Command}},
		"edit":  {"Edit", object{"file_path": path, "old_string": m.Old, "new_string": m.New}},
		"write": {"Write", object{"file_path": path, "content": m.Content}},
	})
}

func (m move) forPi() (string, object) {
	return pick(m.tool, map[string][2]any{
		"read": {"read", object{"path": m.Path}}, "run": {"bash", object{"command": m.Command}},
		"edit":  {"edit", object{"path": m.Path, "edits": []object{{"oldText": m.Old, "newText": m.New}}}},
		"write": {"write", object{"path": m.Path, "content": m.Content}},
	})
}

func pick(tool string, calls map[string][2]any) (string, object) {
	return calls[tool][0].(string), calls[tool][1].(object)
}
