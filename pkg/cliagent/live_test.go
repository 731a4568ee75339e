//go:build live

package cliagent_test

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestLive runs the scenarios against the makers' own packages, which reach only the scripted model.
func TestLive(t *testing.T) {
	prefix := os.Getenv("AIDE_AGENTS")
	if prefix == "" {
		t.Skip("set AIDE_AGENTS to a scratch prefix that holds the agents' packages; doc/agents.md says how")
	}
	if !onlyLoopback(t) {
		rerunWithoutNetwork(t)
		return
	}
	for _, name := range append(slices.Clone(protocols), "mcp") {
		t.Run(name, func(t *testing.T) {
			program := filepath.Join(prefix, "node_modules/.bin", map[string]string{"acp": "gemini", "mcp": "mcp-server-everything"}[name])
			if name != "acp" && name != "mcp" {
				program = filepath.Join(program, name)
			}
			if _, err := os.Stat(program); err != nil {
				t.Skip(err)
			}
			pattern := map[bool]string{true: "mcp/live/*.txtar", false: "agents/*.txtar"}[name == "mcp"]
			runScenarios(t, pattern, []string{name, "live"}, func(env *testscript.Env) (object, error) {
				env.Setenv("PATH", env.Getenv("BIN")+":"+filepath.Join(prefix, "node/bin")+":"+env.Getenv("PATH"))
				env.Setenv("PROGRAM", program)
				env.Setenv("NO_PROXY", "127.0.0.1")
				vendor := httptest.NewServer(translator{env.Getenv("URL"), env.WorkDir})
				env.Defer(func() { _ = vendor.Config.Close() })
				return pointAt(name, program, vendor.URL, env.Getenv("HOME"))
			})
		})
	}
}

func onlyLoopback(t *testing.T) bool {
	interfaces, err := net.Interfaces()
	if err != nil {
		t.Fatal(err)
	}
	return !slices.ContainsFunc(interfaces, func(i net.Interface) bool { return i.Flags&net.FlagLoopback == 0 && i.Flags&net.FlagUp != 0 })
}

func rerunWithoutNetwork(t *testing.T) {
	isolate := []string{"--map-root-user", "--net", "sh", "-c", `ip link set lo up && exec "$@"`, "sh"}
	if output, err := exec.Command("unshare", append(isolate, "true")...).CombinedOutput(); err != nil {
		t.Skipf("the agents run only in a network namespace, which needs unshare and ip: %v: %s", err, output)
	}
	pattern := flag.Lookup("test.run").Value.String()
	if !strings.Contains(pattern, "/") {
		pattern = "^TestLive$"
	}
	rerun := exec.Command("unshare", append(isolate, os.Args[0], "-test.run="+pattern, fmt.Sprint("-test.v=", testing.Verbose()))...)
	rerun.Stdout, rerun.Stderr = os.Stdout, os.Stderr
	if err := rerun.Run(); err != nil {
		t.Fatal(err)
	}
}

// pointAt writes an agent's own settings into the empty home, and returns its provider.
func pointAt(name, program, url, home string) (object, error) {
	temporary := filepath.Join(home, "tmp") // codex makes no helpers in a home that is under it
	provider, env := object{"type": name, "command": []string{program}}, object{"TMPDIR": temporary}
	file, settings := "unused", ""
	switch provider["env"] = env; name {
	case "codex":
		file, settings = ".codex/config.toml", fmt.Sprintf(`model = "gpt-5.5"
model_provider = "mock"
[model_providers.mock]
name = "mock"
base_url = "%s/v1"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`, url)
	case "claude":
		env["ANTHROPIC_BASE_URL"], env["ANTHROPIC_API_KEY"], env["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = url, "scripted", "1"
		file, settings = ".claude/settings.json", `{"permissions":{"allow":["Edit","Write","Bash"]}}` // which must not get past aide
	case "pi":
		provider["model"], env["PI_OFFLINE"] = "mock/m", "1"
		file, settings = ".pi/agent/models.json", `{"providers":{"mock":{"baseUrl":"`+url+`/v1","api":"openai-completions","apiKey":"x","models":[{"id":"m"}]}}}`
	case "acp":
		provider["command"], provider["model"] = []string{program, "--acp"}, "gemini-2.5-flash"
		env["GOOGLE_GEMINI_BASE_URL"], env["GEMINI_API_KEY"] = url, "scripted"
		file, settings = ".gemini/settings.json", `{"security":{"auth":{"selectedType":"gemini-api-key"}},"privacy":{"usageStatisticsEnabled":false}}`
	}
	path := filepath.Join(home, file)
	return provider, errors.Join(os.Mkdir(temporary, 0o700), os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(settings), 0o600))
}

// translator puts the scripted model's replies on each vendor's wire.
type translator struct{ model, project string }

func (tr translator) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	wires := map[string]func(move) []object{"/responses": responses, "/messages": tr.messages, "/completions": completions, ":streamGenerateContent": gemini}
	for suffix, wire := range wires {
		var sent object
		if !strings.HasSuffix(r.URL.Path, suffix) || json.NewDecoder(r.Body).Decode(&sent) != nil {
			continue
		}
		m, err := askModel(r.Context(), tr.model, sent)
		if err != nil {
			w.WriteHeader(http.StatusBadRequest)
			_ = json.NewEncoder(w).Encode(object{"type": "error", "error": object{"type": "invalid_request_error", "message": err.Error()}})
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range wire(m) {
			if event["type"] != nil {
				_, _ = fmt.Fprintf(w, "event: %s\n", event["type"])
			}
			_, _ = fmt.Fprintf(w, "data: %s\n\n", encode(event))
		}
		return
	}
	http.NotFound(w, r)
}

func encode(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

func responses(m move) []object {
	item := object{"type": "message", "role": "assistant", "id": rand.Text(), "content": []object{{"type": "output_text", "text": m.words}}}
	patch := map[string]string{"edit": "*** Update File: " + m.Path + "\n@@\n-" + m.Old + "\n+" + m.New + "\n", "write": "*** Add File: " + m.Path + "\n+" + m.Content}[m.tool]
	switch m.tool {
	case "edit", "write":
		item = object{"type": "custom_tool_call", "call_id": m.id, "name": "apply_patch", "input": "*** Begin Patch\n" + patch + "*** End Patch\n"}
	case "read":
		item = object{"type": "function_call", "call_id": m.id, "name": "update_plan", "arguments": `{"plan":[]}`} // codex reads with its shell
	case "run":
		item = object{"type": "function_call", "call_id": m.id, "name": "exec_command", "arguments": encode(object{"cmd": m.Command})}
	}
	return []object{
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": object{"id": rand.Text(), "usage": object{"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}}},
	}
}

func (tr translator) messages(m move) []object {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": m.words}, "end_turn"
	if m.tool != "" {
		name, input := m.forClaude(tr.project)
		block, stop = object{"type": "tool_use", "id": m.id, "name": name, "input": object{}}, "tool_use"
		delta = object{"type": "input_json_delta", "partial_json": encode(input)}
	}
	return []object{
		{"type": "message_start", "message": object{"id": rand.Text(), "role": "assistant", "model": "m", "content": []any{}, "usage": object{"input_tokens": 10}}},
		{"type": "content_block_start", "index": 0, "content_block": block}, {"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0}, {"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": object{"output_tokens": 5}},
		{"type": "message_stop"},
	}
}

func completions(m move) []object {
	delta := object{"content": m.words}
	if m.tool != "" {
		name, input := m.forPi()
		delta["tool_calls"] = []object{{"index": 0, "id": m.id, "function": object{"name": name, "arguments": encode(input)}}}
	}
	return []object{{"choices": []object{{"delta": delta, "finish_reason": m.stop}}, "usage": object{"prompt_tokens": 10, "completion_tokens": 5}}}
}

func gemini(m move) []object {
	part := object{"text": m.words}
	if m.tool != "" {
		name, input := pick(m.tool, map[string][2]any{
			"read": {"read_file", object{"file_path": m.Path}}, "run": {"run_shell_command", object{"command": m.Command}},
			"edit":  {"replace", object{"file_path": m.Path, "old_string": m.Old, "new_string": m.New, "instruction": "edit"}},
			"write": {"write_file", object{"file_path": m.Path, "content": m.Content}},
		})
		part = object{"functionCall": object{"name": name, "args": input}}
	}
	return []object{{
		"candidates":    []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": 10, "candidatesTokenCount": 5, "totalTokenCount": 15},
	}}
}
