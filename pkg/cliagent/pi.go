package cliagent

import (
	"cmp"
	"context"
	_ "embed" // for the extension
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"aide/pkg/llm"
	"aide/pkg/permit"
	"aide/pkg/store"
	"aide/pkg/turn"
)

//go:embed pi.js
var piExtension string

// piTurn is one run of `pi --mode rpc`.
type piTurn struct {
	*run
	child   *child
	prompt  object
	resumed bool
	result  error
}

type piMessage struct {
	Type, ID, Command, Error   string
	Success, IsError           bool
	Data                       struct{ MessageCount int }
	Method, Title, Placeholder string
	AssistantMessageEvent      struct{ Type, Delta string }
	ToolCallID, ToolName       string
	Args                       json.RawMessage
	Result                     struct{ Content blocks }
	Message                    struct {
		Role, StopReason, ErrorMessage string
		Content                        blocks
		Usage                          struct{ Input, Output, CacheRead, CacheWrite, Reasoning int }
	}
}

func drivePi(ctx context.Context, r *run) error {
	t := &piTurn{run: r, resumed: r.session != ""}
	r.session = cmp.Or(r.session, store.NewID())
	arguments, err := t.arguments()
	if err != nil {
		return err
	}
	command, err := r.command(ctx, arguments...)
	if err != nil {
		return err
	}
	words, images, err := r.message(false)
	if err != nil {
		return err
	}
	pictures := []object{}
	for _, image := range images {
		pictures = append(pictures, object{"type": "image", "mimeType": image.MIME, "data": image.Data})
	}
	t.prompt = object{"id": "prompt", "type": "prompt", "message": words, "images": pictures}
	if t.child, err = r.start(command); err != nil {
		return err
	}
	if t.resumed {
		t.child.send(object{"id": "state", "type": "get_state"}) // pi makes a session that it lacks, without a word
	} else {
		t.child.send(t.prompt)
	}
	err = r.converse(ctx, t.child, object{"type": "abort"}, func(line []byte) bool { return t.take(ctx, decode[piMessage](line)) })
	return cmp.Or(err, t.result)
}

func (t *piTurn) arguments() ([]string, error) {
	system, err := t.systemOption("--system-prompt", "--append-system-prompt")
	if err != nil {
		return nil, err
	}
	session := []string{"--session-id", t.session}
	if !t.persists() {
		session, t.replay, t.resumed = []string{"--no-session"}, t.replay || t.resumed, false
	}
	tools := []string{"--no-tools"}
	if t.effects != 0 {
		var extension string
		extension, err = t.scratchFile("aide.js", piExtension)
		tools = []string{"--tools", toolbox{"read,grep,find,ls", "edit,write", "bash"}.allowed(t.effects), "--extension", extension}
	}
	return slices.Concat(
		[]string{"--mode", "rpc", "--no-approve", "--no-extensions", "--no-skills", "--no-prompt-templates", "--no-context-files"},
		tools, system, session, option("--model", t.model), option("--thinking", t.settings.Effort)), err
}

func (t *piTurn) take(ctx context.Context, m piMessage) (last bool) {
	switch event := m.AssistantMessageEvent; {
	case m.Type == "response" && !m.Success:
		t.result = errors.New(m.Error)
		return true
	case m.Command == "get_state" && m.Data.MessageCount == 0:
		t.result = errGone
		return true
	case m.Command == "get_state":
		t.child.send(t.prompt)
	case m.Type == "message_start" && m.Message.Role == "assistant":
		t.nextReply()
	case event.Type == "text_delta":
		t.say(event.Delta)
	case event.Type == "thinking_delta":
		t.think(event.Delta)
	case m.Type == "message_end" && m.Message.Role == "assistant":
		u := m.Message.Usage
		t.count(llm.Usage{Input: u.Input + u.CacheRead + u.CacheWrite, Cached: u.CacheRead, CacheWrite: u.CacheWrite, Output: u.Output, Reasoning: u.Reasoning})
		t.saidWhole(m.Message.Content.text())
		t.result = map[string]error{"length": turn.ErrCutOff, "aborted": errInterrupted, "error": errors.New(m.Message.ErrorMessage)}[m.Message.StopReason]
	case m.Type == "auto_retry_start":
		t.saidWhole("")
		t.Emit(turn.State("retrying"))
	case m.Type == "tool_execution_start":
		t.begin(m.ToolCallID, piAct(m.ToolName, m.Args))
	case m.Type == "tool_execution_end":
		t.finish(m.ToolCallID, m.Result.Content.text(), m.IsError)
	case m.Type == "extension_ui_request":
		go t.answer(ctx, m)
	}
	return m.Type == "agent_settled"
}

func (t *piTurn) answer(ctx context.Context, m piMessage) {
	reply := object{"type": "extension_ui_response", "id": m.ID}
	if m.Method == "input" && m.Title == "aide" {
		call := decode[piMessage]([]byte(m.Placeholder))
		command, err := t.approve(ctx, m.ID, call.ToolCallID, piAct(call.ToolName, call.Args))
		answer := object{"approved": err == nil, "command": command}
		if err != nil {
			answer["reason"] = err.Error()
		}
		value, _ := json.Marshal(answer) // plain data always encodes
		reply["value"] = string(value)
	} else {
		reply["cancelled"] = true
	}
	t.child.answer(ctx, reply)
}

func piAct(tool string, arguments json.RawMessage) act {
	in := decode[struct {
		Path, Pattern, Content, Command string
		Edits                           []struct{ OldText, NewText string }
	}](arguments)
	path := strings.TrimPrefix(strings.TrimPrefix(in.Path, "@"), "file://") // as pi reads it
	what := act{tool: tool, arguments: string(arguments)}
	switch tool {
	case "read", "grep", "find", "ls":
		what.effect, what.paths, what.about = permit.Read, []string{cmp.Or(path, ".")}, in.Pattern
	case "edit":
		edit := fileEdit{path: path}
		for _, piece := range in.Edits {
			edit.swaps = append(edit.swaps, swap{old: piece.OldText, new: piece.NewText})
		}
		if what.effect = permit.Edit; len(edit.swaps) > 0 {
			what.edits = []fileEdit{edit}
		}
	case "write":
		what.effect, what.edits = permit.Edit, []fileEdit{{path: path, content: &in.Content}}
	case "bash":
		what.effect, what.command, what.revisable = permit.Run, in.Command, true
	}
	return what
}
