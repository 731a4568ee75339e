package cliagent

import (
	"cmp"
	"context"
	"encoding/json"
	"sync"

	"github.com/coder/acp-go-sdk"

	"aide/pkg/permit"
)

// acpTurn is one prompt of a session.
type acpTurn struct {
	*run
	ctx    context.Context
	server *server

	callsMu sync.Mutex
	calls   map[acp.ToolCallId]*acpCall
	// refused calls are finished at once, as not every agent speaks of them again.
	refused sync.Map
}

// acpCall is what the updates so far have said of a tool call.
type acpCall struct {
	title     string
	kind      acp.ToolKind
	content   []acp.ToolCallContent
	locations []acp.ToolCallLocation
	input     json.RawMessage
}

func patch[T any](field *T, update acp.Patch[T]) {
	if value, set := update.Value(); set {
		*field = value
	}
}

func (t *acpTurn) update(u acp.ToolCallUpdate) acpCall {
	t.callsMu.Lock()
	defer t.callsMu.Unlock()
	if t.calls == nil {
		t.calls = map[acp.ToolCallId]*acpCall{}
	}
	call := cmp.Or(t.calls[u.ToolCallId], &acpCall{})
	t.calls[u.ToolCallId] = call
	patch(&call.title, u.Title)
	patch(&call.kind, u.Kind)
	patch(&call.content, u.Content)
	patch(&call.locations, u.Locations)
	patch(&call.input, u.RawInput)
	return *call
}

func (t *acpTurn) take(raw json.RawMessage) {
	chunk := decode[struct {
		SessionUpdate string
		Content       struct{ Text string }
	}](raw)
	switch chunk.SessionUpdate {
	case "agent_message_chunk":
		t.say(chunk.Content.Text)
	case "agent_thought_chunk":
		t.think(chunk.Content.Text)
	case "tool_call", "tool_call_update":
		u := decode[acp.ToolCallUpdate](raw)
		call, id := t.update(u), string(u.ToolCallId)
		status, _ := u.Status.Value()
		if _, refused := t.refused.Load(id); refused && status != acp.ToolCallStatusCompleted {
			return
		}
		if t.begin(id, call.act()); status == acp.ToolCallStatusCompleted || status == acp.ToolCallStatusFailed {
			t.finish(id, call.output(), status == acp.ToolCallStatusFailed)
		}
	}
}

func (c acpCall) output() (joined string) {
	for _, piece := range c.content {
		if piece.Content != nil && piece.Content.Content.Text != nil {
			joined += piece.Content.Content.Text.Text
		}
	}
	return joined
}

func (c acpCall) act() act {
	what := act{tool: cmp.Or(string(c.kind), "tool"), about: c.title, arguments: cmp.Or(string(c.input), c.output())}
	for _, piece := range c.content {
		if diff := piece.Diff; diff != nil && diff.OldText != nil {
			what.edits = append(what.edits, fileEdit{path: diff.Path, swaps: []swap{{old: *diff.OldText, new: diff.NewText}}})
		} else if diff != nil {
			what.edits = append(what.edits, fileEdit{path: diff.Path, content: &diff.NewText})
		}
	}
	switch {
	case c.kind == acp.ToolKindExecute:
		what.effect, what.command, what.edits = permit.Run, cmp.Or(commandLine(decode[struct{ Command json.RawMessage }](c.input).Command), c.title), nil
	case len(what.edits) > 0:
		what.effect, what.about = permit.Edit, ""
	case c.kind == acp.ToolKindEdit || c.kind == acp.ToolKindDelete || c.kind == acp.ToolKindMove:
		what.effect = permit.Edit
	case (c.kind == acp.ToolKindRead || c.kind == acp.ToolKindSearch) && len(c.locations) > 0:
		what.effect = permit.Read
		for _, location := range c.locations {
			what.paths = append(what.paths, location.Path)
		}
	}
	return what
}

// answer never picks "always", after which the agent would stop asking. With no option, the request counts as cancelled.
func (t *acpTurn) answer(request context.Context, p acp.RequestPermissionRequest) acp.PermissionOptionId {
	id, wanted := string(p.ToolCall.ToolCallId), acp.PermissionOptionKindAllowOnce
	defer context.AfterFunc(request, func() { t.withdraw(id) })()
	if _, err := t.approve(t.ctx, id, id, t.update(p.ToolCall).act()); t.ctx.Err() != nil {
		return ""
	} else if err != nil {
		wanted = acp.PermissionOptionKindRejectOnce
		t.refused.Store(id, true)
		t.finish(id, "", true)
	}
	for _, option := range p.Options {
		if option.Kind == wanted {
			return option.OptionId
		}
	}
	return ""
}
