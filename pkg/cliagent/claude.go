package cliagent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"aide/pkg/llm"
	"aide/pkg/permit"
	"aide/pkg/turn"
)

// claudeTurn is one run of `claude -p`.
type claudeTurn struct {
	*run
	child  *child
	begun  bool
	result error
}

type claudeMessage struct {
	Type, Subtype string
	Session       string `json:"session_id"`
	Parent        string `json:"parent_tool_use_id"`
	Event         struct {
		Type  string
		Delta struct{ Text, Thinking string }
	}
	Message   struct{ Content blocks }
	RequestID string `json:"request_id"`
	Request   struct {
		Subtype string
		Tool    string `json:"tool_name"`
		ID      string `json:"tool_use_id"`
		Input   json.RawMessage
	}
	IsError bool `json:"is_error"`
	Result  string
	Errors  []string
	Stop    string `json:"stop_reason"`
	Usage   struct {
		Input      int `json:"input_tokens"`
		Output     int `json:"output_tokens"`
		Cached     int `json:"cache_read_input_tokens"`
		CacheWrite int `json:"cache_creation_input_tokens"`
	}
}

func driveClaude(ctx context.Context, r *run) error {
	system, err := r.systemOption("--system-prompt-file", "--append-system-prompt-file")
	if err != nil {
		return err
	}
	session := option("--resume", r.session)
	if !r.persists() {
		session, r.replay = []string{"--no-session-persistence"}, r.replay || r.session != ""
	}
	tools := toolbox{"Read,Grep,Glob", "Edit,Write", "Bash,WebFetch,WebSearch"}.allowed(r.effects)
	command, err := r.command(ctx, slices.Concat([]string{
		"-p", "--output-format", "stream-json", "--input-format", "stream-json", "--verbose", "--include-partial-messages",
		"--tools", tools, "--permission-mode", "default", "--permission-prompt-tool", "stdio",
		"--strict-mcp-config", "--setting-sources=user", "--disable-slash-commands",
	}, system, session, option("--model", r.model), option("--effort", r.settings.Effort))...)
	if err != nil {
		return err
	}
	words, images, err := r.message(false)
	if err != nil {
		return err
	}
	content := []object{{"type": "text", "text": words}}
	for _, image := range images {
		content = append(content, object{"type": "image", "source": object{"type": "base64", "media_type": image.MIME, "data": image.Data}})
	}
	t, resumed := &claudeTurn{run: r}, r.session != ""
	if t.child, err = r.start(command); err != nil {
		return err
	}
	// The hook makes every call ask, even one that a rule of the user's allows.
	t.child.send(claudeControl(object{"subtype": "initialize", "hooks": object{"PreToolUse": []object{{"hookCallbackIds": []string{"ask"}}}}}))
	t.child.send(object{"type": "user", "message": object{"role": "user", "content": content}})
	err = r.converse(ctx, t.child, claudeControl(object{"subtype": "interrupt"}), func(line []byte) bool { return t.take(ctx, decode[claudeMessage](line)) })
	if err = cmp.Or(err, t.result); err != nil && resumed && !t.begun && strings.Contains(err.Error(), "No conversation found") {
		return errGone
	}
	return err
}

func claudeControl(request object) object {
	return object{"type": "control_request", "request_id": request["subtype"], "request": request}
}

func (t *claudeTurn) take(ctx context.Context, m claudeMessage) (last bool) {
	switch {
	case m.Type == "control_request":
		go t.answer(ctx, m)
	case m.Type == "control_cancel_request":
		t.withdraw(m.RequestID)
	case m.Subtype == "api_retry":
		t.Emit(turn.State("retrying"))
	case m.Type == "stream_event" && m.Parent == "":
		if delta := m.Event.Delta; m.Event.Type == "message_start" {
			t.nextReply()
		} else if delta.Text != "" {
			t.say(delta.Text)
		} else if delta.Thinking != "" {
			t.think(delta.Thinking)
		}
	case m.Type == "assistant" || m.Type == "user":
		t.begun = true
		for _, block := range m.Message.Content {
			switch block.Type {
			case "tool_use":
				t.begin(block.ID, claudeAct(block.Name, block.Input))
			case "tool_result":
				t.finish(block.ToolUseID, block.Content.text(), block.IsError)
			}
		}
	case m.Type == "result":
		u := m.Usage
		t.count(llm.Usage{Input: u.Input + u.Cached + u.CacheWrite, Cached: u.Cached, CacheWrite: u.CacheWrite, Output: u.Output})
		t.session, t.result = m.Session, map[string]error{"max_tokens": turn.ErrCutOff, "refusal": turn.ErrRefused}[m.Stop]
		if m.IsError {
			t.result = errors.New(cmp.Or(m.Result, strings.Join(m.Errors, "; "), m.Subtype))
		} else if m.Result != "" {
			t.saidWhole(m.Result)
		}
		return true
	}
	return false
}

func (t *claudeTurn) answer(ctx context.Context, m claudeMessage) {
	reply := object{"subtype": "success", "request_id": m.RequestID}
	switch request := m.Request; request.Subtype {
	case "hook_callback":
		reply["response"] = object{"hookSpecificOutput": object{"hookEventName": "PreToolUse", "permissionDecision": "ask"}}
	case "can_use_tool":
		input := decode[object](request.Input)
		command, err := t.approve(ctx, m.RequestID, request.ID, claudeAct(request.Tool, request.Input))
		if command != "" {
			input["command"] = command
		}
		if reply["response"] = (object{"behavior": "allow", "updatedInput": input}); err != nil {
			reply["response"] = object{"behavior": "deny", "message": err.Error()}
		}
	default:
		reply["subtype"], reply["error"] = "error", "aide does not take "+request.Subtype
	}
	t.child.answer(ctx, object{"type": "control_response", "response": reply})
}

func claudeAct(tool string, input json.RawMessage) act {
	in := decode[struct {
		File                            string `json:"file_path"`
		Old                             string `json:"old_string"`
		New                             string `json:"new_string"`
		All                             bool   `json:"replace_all"`
		Path, Pattern, Content, Command string
	}](input)
	what := act{tool: tool, arguments: string(input)}
	switch tool {
	case "Read", "Grep", "Glob":
		what.effect, what.paths, what.about = permit.Read, []string{cmp.Or(in.File, in.Path, ".")}, in.Pattern
	case "Edit":
		what.effect, what.edits = permit.Edit, []fileEdit{{path: in.File, swaps: []swap{{old: in.Old, new: in.New, all: in.All}}}}
	case "Write":
		what.effect, what.edits = permit.Edit, []fileEdit{{path: in.File, content: &in.Content}}
	case "Bash":
		what.effect, what.command, what.revisable = permit.Run, in.Command, true
	}
	return what
}
