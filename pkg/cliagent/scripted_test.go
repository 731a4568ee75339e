package cliagent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// scripted is an agent that speaks one of the protocols, and does what the scenario's model says.
// The model is sent its arguments, environment and every message that it has had.
type scripted struct {
	mu      sync.Mutex
	heard   []any
	replies chan object
	stop    context.CancelFunc
}

// voice is how a protocol reports a turn.
type voice struct {
	say   func(words string)
	ask   func(m *move) (approved bool, why string)
	done  func(m move, output string, failed bool)
	ended func(m move, rounds int, err error)
}

func playAgent(protocol string) {
	a := &scripted{replies: make(chan object, 1), stop: func() {}}
	take := map[string]func(object){"codex": a.codex, "claude": a.claude, "pi": a.pi, "acp": a.acp}[protocol]
	fmt.Println("a line that is no JSON")
	a.send(object{"type": "unheard_of", "method": "unheard/of"})
	for decoder := json.NewDecoder(os.Stdin); ; {
		var message object
		if decoder.Decode(&message) != nil {
			return
		}
		a.mu.Lock()
		a.heard = append(a.heard, message)
		a.mu.Unlock()
		take(message)
	}
}

func (a *scripted) send(message object) {
	a.mu.Lock()
	defer a.mu.Unlock()
	_ = json.NewEncoder(os.Stdout).Encode(message)
}

func (a *scripted) request(message object) object {
	a.send(message)
	return <-a.replies
}

func at(value any, path ...string) any {
	for _, key := range path {
		inner, _ := value.(object)
		value = inner[key]
	}
	return value
}

func argument(flag string) string {
	if i := slices.Index(os.Args, flag); i >= 0 {
		return os.Args[i+1]
	}
	return ""
}

func (a *scripted) turn(v voice) {
	ctx, stop := context.WithCancel(context.Background())
	a.stop = stop
	go func() {
		dir, _ := os.Getwd()
		for round, outputs := 1, []string{}; ; round++ {
			a.mu.Lock()
			sent := object{"argv": strings.Join(os.Args[1:], " "), "env": os.Environ(), "dir": dir, "heard": slices.Clone(a.heard), "outputs": outputs}
			a.mu.Unlock()
			m, err := askModel(ctx, os.Getenv("URL"), sent)
			if m.words != "" {
				v.say(m.words)
			}
			if err != nil || m.tool == "" {
				v.ended(m, round, err)
				return
			}
			approved, output := v.ask(&m)
			if approved {
				output = m.do(ctx)
			}
			if os.Getenv("STALLS") != "" {
				return
			}
			v.done(m, output, !approved)
			outputs = append(outputs, output)
		}
	}()
}

func (m move) do(ctx context.Context) string {
	content, _ := os.ReadFile(m.Path)
	switch m.tool {
	case "edit":
		_ = os.WriteFile(m.Path, []byte(strings.Replace(string(content), m.Old, m.New, 1)), 0o644)
	case "write":
		_ = os.WriteFile(m.Path, []byte(m.Content), 0o644)
	case "run":
		content, _ = exec.CommandContext(ctx, "sh", "-c", m.Command).CombinedOutput()
	}
	return string(content)
}

// stored reports whether a session is on disk, and puts it there.
func stored(session string) bool {
	path := filepath.Join(os.Getenv("HOME"), "sessions", session)
	_, err := os.Stat(path)
	_ = os.MkdirAll(path, 0o755)
	return err == nil
}

func (a *scripted) claude(message object) {
	switch {
	case message["type"] == "control_response":
		a.replies <- at(message, "response", "response").(object)
	case at(message, "request", "subtype") == "interrupt":
		a.stop()
	case message["type"] != "user":
	case argument("--resume") != "" && !stored(argument("--resume")):
		a.send(object{"type": "result", "is_error": true, "errors": []string{"No conversation found with session ID: S"}})
	default:
		stored("S")
		event := func(event object) { a.send(object{"type": "stream_event", "event": event}) }
		block := func(role string, block object) {
			a.send(object{"type": role, "message": object{"content": []object{block}}})
		}
		a.turn(voice{
			say: func(words string) {
				event(object{"type": "message_start"})
				event(object{"type": "content_block_delta", "delta": object{"type": "text_delta", "text": words}})
				block("assistant", object{"type": "text", "text": words})
			},
			ask: func(m *move) (bool, string) {
				dir, _ := os.Getwd()
				name, input := m.forClaude(dir)
				block("assistant", object{"type": "tool_use", "id": m.id, "name": name, "input": input})
				hook := a.request(object{"type": "control_request", "request_id": "h", "request": object{"subtype": "hook_callback"}})
				if at(hook, "hookSpecificOutput", "permissionDecision") != "ask" {
					return true, ""
				}
				reply := a.request(object{"type": "control_request", "request_id": m.id, "request": object{"subtype": "can_use_tool", "tool_name": name, "input": input, "tool_use_id": m.id}})
				m.Command, _ = at(reply, "updatedInput", "command").(string)
				return reply["behavior"] == "allow", fmt.Sprint(reply["message"])
			},
			done: func(m move, output string, failed bool) {
				block("user", object{"type": "tool_result", "tool_use_id": m.id, "content": output, "is_error": failed})
			},
			ended: func(m move, rounds int, err error) {
				if err != nil {
					m.words = err.Error()
				}
				a.send(object{
					"type": "result", "subtype": "success", "session_id": "S", "is_error": err != nil, "result": m.words,
					"stop_reason": map[string]string{"length": "max_tokens"}[m.stop], "usage": object{"input_tokens": 10 * rounds, "output_tokens": 5 * rounds},
				})
			},
		})
	}
}

func (a *scripted) pi(message object) {
	switch message["type"] {
	case "extension_ui_response":
		a.replies <- message
	case "abort":
		a.stop()
	case "get_state":
		a.send(object{"type": "response", "command": "get_state", "success": true, "data": object{"messageCount": map[bool]int{true: 2}[stored(argument("--session-id"))]}})
	case "prompt":
		stored(argument("--session-id"))
		a.turn(voice{
			say: func(words string) {
				a.send(object{"type": "message_update", "assistantMessageEvent": object{"type": "text_delta", "delta": words}})
			},
			ask: func(m *move) (bool, string) {
				name, input := m.forPi()
				call := object{"type": "tool_execution_start", "toolCallId": m.id, "toolName": name, "args": input}
				a.send(call)
				question, _ := json.Marshal(call)
				reply := a.request(object{"type": "extension_ui_request", "id": m.id, "method": "input", "title": "aide", "placeholder": string(question)})
				var answer struct {
					Approved        bool
					Reason, Command string
				}
				_ = json.Unmarshal([]byte(reply["value"].(string)), &answer)
				m.Command = answer.Command
				return answer.Approved, answer.Reason
			},
			done: func(m move, output string, failed bool) {
				a.send(object{"type": "tool_execution_end", "toolCallId": m.id, "isError": failed, "result": object{"content": []object{{"type": "text", "text": output}}}})
			},
			ended: func(m move, rounds int, err error) {
				if err != nil {
					m.stop = "error"
				}
				a.send(object{"type": "message_end", "message": object{
					"role": "assistant", "content": m.words, "stopReason": m.stop, "errorMessage": fmt.Sprint(err), "usage": object{"input": 10 * rounds, "output": 5 * rounds},
				}})
				a.send(object{"type": "agent_end"})
				a.send(object{"type": "agent_settled"})
			},
		})
	}
}
