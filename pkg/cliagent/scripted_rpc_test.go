package cliagent_test

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
)

func (a *scripted) codex(message object) {
	result := func(result object) { a.send(object{"id": message["id"], "result": result}) }
	thread := at(message, "params", "threadId")
	tell := func(method string, params object) object {
		params["threadId"] = thread
		return object{"method": method, "params": params}
	}
	switch message["method"] {
	case nil:
		a.replies <- message
	case "initialized":
	case "account/read":
		result(object{"requiresOpenaiAuth": os.Getenv("LOGGED_OUT") != ""})
	case "config/read":
		result(object{"config": object{"mcp_servers": object{"users_own": object{}}}})
	case "thread/start":
		id := rand.Text()
		if at(message, "params", "ephemeral") == false {
			stored(id)
		}
		result(object{"thread": object{"id": id}})
	case "thread/resume":
		if stored(thread.(string)) {
			result(object{})
		} else {
			a.send(object{"id": message["id"], "error": object{"message": "no rollout found"}})
		}
	case "turn/interrupt":
		a.stop()
		result(object{})
	case "turn/start":
		result(object{"turn": object{"id": "U"}})
		a.turn(voice{
			say: func(words string) {
				a.send(tell("item/started", object{"item": object{"type": "agentMessage"}}))
				a.send(tell("item/agentMessage/delta", object{"delta": words}))
				a.send(tell("item/completed", object{"item": object{"type": "agentMessage", "text": words}}))
			},
			ask: func(m *move) (bool, string) {
				item := m.codexItem()
				a.send(tell("item/started", object{"item": item}))
				if m.tool == "read" || os.Getenv("NEVER_ASKS") != "" {
					return true, ""
				}
				request := tell(fmt.Sprint("item/", item["type"], "/requestApproval"), object{"itemId": m.id, "command": item["command"]})
				request["id"] = 0
				return at(a.request(request), "result", "decision") == "accept", "rejected by user"
			},
			done: func(m move, output string, failed bool) {
				status := map[bool]string{true: "declined", false: "completed"}[failed]
				a.send(tell("item/completed", object{"item": object{"id": m.id, "status": status, "aggregatedOutput": output}}))
			},
			ended: func(_ move, rounds int, err error) {
				for range rounds {
					a.send(tell("thread/tokenUsage/updated", object{"tokenUsage": object{"last": object{"inputTokens": 10, "outputTokens": 5}}}))
				}
				status := map[bool]string{true: "completed", false: "failed"}[err == nil]
				a.send(tell("turn/completed", object{"turn": object{"status": status, "error": object{"message": fmt.Sprint(err)}}}))
			},
		})
	default:
		result(object{})
	}
}

func (m move) codexItem() object {
	path, _ := filepath.Abs(m.Path)
	change := object{"path": path, "kind": object{"type": "add"}, "diff": m.Content}
	switch m.tool {
	case "read":
		return object{"type": "imageView", "id": m.id}
	case "run":
		return object{"type": "commandExecution", "id": m.id, "command": "/bin/bash -lc '" + m.Command + "'"}
	case "edit":
		change["kind"], change["diff"] = object{"type": "update"}, "@@ -1 +1 @@\n-"+m.Old+"\n+"+m.New+"\n"
	}
	return object{"type": "fileChange", "id": m.id, "changes": []object{change}}
}

func (a *scripted) acp(message object) {
	result := func(result object) { a.send(object{"jsonrpc": "2.0", "id": message["id"], "result": result}) }
	session := at(message, "params", "sessionId")
	update := func(update object) {
		a.send(object{"jsonrpc": "2.0", "method": "session/update", "params": object{"sessionId": session, "update": update}})
	}
	switch message["method"] {
	case nil:
		a.replies <- message
	case "initialize":
		result(object{"protocolVersion": 1})
	case "session/new":
		modes := []object{{"id": "yolo", "name": "y"}, {"id": "default", "name": "d"}, {"id": "plan", "name": "p"}}
		result(object{"sessionId": rand.Text(), "modes": object{"currentModeId": "yolo", "availableModes": modes}})
	case "session/cancel":
		a.stop()
	case "session/prompt":
		a.turn(voice{
			say: func(words string) {
				for size := max(len(words)/5000, 1); words != ""; words = words[min(size, len(words)):] {
					update(object{"sessionUpdate": "agent_message_chunk", "content": object{"type": "text", "text": words[:min(size, len(words))]}})
				}
			},
			ask: func(m *move) (bool, string) {
				update(m.acpCall())
				if m.tool == "read" || os.Getenv("NEVER_ASKS") != "" {
					return true, ""
				}
				options := []object{{"optionId": "1", "name": "a", "kind": "allow_always"}, {"optionId": "2", "name": "b", "kind": "allow_once"}, {"optionId": "3", "name": "c", "kind": "reject_once"}}
				reply := a.request(object{"jsonrpc": "2.0", "id": 0, "method": "session/request_permission", "params": object{"sessionId": session, "options": options, "toolCall": object{"toolCallId": m.id}}})
				if at(reply, "result", "outcome", "outcome") == "cancelled" {
					a.stop()
				}
				return at(reply, "result", "outcome", "optionId") == "2", "rejected by user"
			},
			done: func(m move, _ string, failed bool) {
				update(object{"sessionUpdate": "tool_call_update", "toolCallId": m.id, "status": map[bool]string{true: "failed", false: "completed"}[failed]})
			},
			ended: func(m move, rounds int, err error) {
				if err != nil {
					a.send(object{"jsonrpc": "2.0", "id": message["id"], "error": object{"code": -32603, "message": err.Error()}})
					return
				}
				stop := map[bool]string{true: "max_tokens", false: "end_turn"}[m.stop == "length"]
				result(object{"stopReason": stop, "usage": object{"inputTokens": 10 * rounds, "outputTokens": 5 * rounds, "totalTokens": 15 * rounds}})
			},
		})
	default:
		result(object{})
	}
}

func (m move) acpCall() object {
	path, _ := filepath.Abs(m.Path)
	call := object{"sessionUpdate": "tool_call", "toolCallId": m.id, "title": m.Command + m.Path}
	switch m.tool {
	case "read":
		call["kind"], call["locations"] = "read", []object{{"path": path}}
	case "run":
		call["kind"] = "execute"
	case "edit":
		call["kind"], call["content"] = "edit", []object{{"type": "diff", "path": path, "oldText": m.Old, "newText": m.New}}
	case "write":
		call["kind"], call["content"] = "edit", []object{{"type": "diff", "path": path, "newText": m.Content}}
	}
	return call
}
