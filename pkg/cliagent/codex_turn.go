package cliagent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"sync"

	"aide/pkg/llm"
	"aide/pkg/permit"
	"aide/pkg/turn"
)

// codexTurn is one turn of a thread.
type codexTurn struct {
	*run
	ctx    context.Context
	server *server
	items  sync.Map // the act of each item, as a request for approval does not repeat it
	once   sync.Once
	over   chan struct{}
	result error
}

type codexParams struct {
	ThreadID, ItemID, Delta string
	Command, Cwd, Reason    string
	ServerName, Message     string
	RequestID               json.RawMessage
	Meta                    json.RawMessage `json:"_meta"`
	RequestedSchema         struct{ Properties object }
	Item                    codexItem
	WillRetry               bool
	Turn                    struct {
		Status string
		Error  struct{ Message string }
	}
	TokenUsage struct {
		Last struct{ InputTokens, CachedInputTokens, CacheWriteInputTokens, OutputTokens, ReasoningOutputTokens int }
	}
}

type codexItem struct {
	Type, ID, Status, Text         string
	Command, Cwd, AggregatedOutput string
	Server, Tool, Query            string
	Changes                        []struct {
		Path, Diff string
		Kind       struct {
			Type   string
			MoveTo string `json:"move_path"`
		}
	}
}

func (t *codexTurn) take(method string, p codexParams) {
	switch item := p.Item; method {
	case "item/agentMessage/delta":
		t.say(p.Delta)
	case "item/reasoning/summaryTextDelta", "item/reasoning/textDelta":
		t.think(p.Delta)
	case "item/started":
		if what := item.act(); what.tool != "" {
			t.items.Store(item.ID, what)
			t.begin(item.ID, what)
		} else if item.Type == "agentMessage" {
			t.nextReply()
		}
	case "item/completed":
		if item.Type == "agentMessage" {
			t.saidWhole(item.Text)
		} else {
			t.finish(item.ID, item.AggregatedOutput, item.Status == "failed" || item.Status == "declined")
		}
	case "thread/tokenUsage/updated":
		u := p.TokenUsage.Last
		t.count(llm.Usage{Input: u.InputTokens, Cached: u.CachedInputTokens, CacheWrite: u.CacheWriteInputTokens, Output: u.OutputTokens, Reasoning: u.ReasoningOutputTokens})
	case "error":
		if p.WillRetry {
			t.saidWhole("")
			t.Emit(turn.State("retrying"))
		}
	case "serverRequest/resolved":
		t.withdraw(string(p.RequestID))
	case "turn/completed":
		t.once.Do(func() {
			if p.Turn.Status != "completed" {
				t.result = errors.New(cmp.Or(p.Turn.Error.Message, "the turn was "+p.Turn.Status))
			}
			close(t.over)
		})
	}
}

func (item codexItem) act() act {
	switch item.Type {
	case "commandExecution":
		return act{tool: "shell", effect: permit.Run, command: unwrapShell(item.Command), dir: item.Cwd}
	case "mcpToolCall":
		return act{tool: item.Server, about: item.Tool}
	case "webSearch":
		return act{tool: "web_search", about: item.Query}
	case "fileChange":
		what := act{tool: "apply_patch", effect: permit.Edit}
		for _, change := range item.Changes {
			edit := fileEdit{path: change.Path, moveTo: change.Kind.MoveTo}
			switch change.Kind.Type {
			case "add":
				edit.content = &change.Diff
			case "delete":
				edit.remove, edit.swaps = true, []swap{{old: change.Diff}}
			default:
				edit.swaps = swapsOfDiff(change.Diff)
			}
			what.edits = append(what.edits, edit)
		}
		return what
	}
	return act{}
}

// answer returns nil for a request that aide does not take.
func (t *codexTurn) answer(request, method string, p codexParams) object {
	verdict := func(id string, what act) string {
		if _, err := t.approve(t.ctx, request, id, what); err != nil {
			return "decline"
		}
		return "accept"
	}
	switch method {
	case "item/commandExecution/requestApproval":
		what := codexItem{Type: "commandExecution", Command: p.Command, Cwd: p.Cwd}.act()
		if p.Command == "" {
			what = act{tool: "network", about: p.Reason}
		}
		return object{"decision": verdict(p.ItemID, what)}
	case "item/fileChange/requestApproval":
		what, _ := t.items.LoadOrStore(p.ItemID, act{tool: "apply_patch", effect: permit.Edit, about: p.Reason})
		return object{"decision": verdict(p.ItemID, what.(act))}
	case "item/permissions/requestApproval":
		return object{"permissions": object{}, "scope": "turn"}
	case "mcpServer/elicitation/request":
		action := "decline" // there is no form to fill in; an empty one is a yes or no
		if len(p.RequestedSchema.Properties) == 0 {
			action = verdict(request, act{tool: p.ServerName, about: p.Message, arguments: string(p.Meta)})
			t.finish(request, "", false)
		}
		return object{"action": action, "content": map[string]any{"accept": object{}}[action]}
	}
	return nil
}
