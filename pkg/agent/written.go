package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"aide/pkg/llm"
	"aide/pkg/store"
	"aide/pkg/text"
)

const openCall, closeCall = "<tool_call>", "</tool_call>"

// takesNoTools knows the refusals of Ollama, llama.cpp, vLLM and OpenRouter.
func takesNoTools(err error) bool {
	return err != nil && slices.ContainsFunc([]string{"not support tools", "requires --jinja", "--enable-auto-tool-choice", "support tool use"},
		func(words string) bool { return strings.Contains(err.Error(), words) })
}

// liftCalls turns calls that a model wrote as text into real ones. They are the whole reply, or stand
// in tags at its end. JSON with prose around it, or tags in a code block, are only quoted.
func liftCalls(reply *llm.Message, names []string) {
	if len(reply.Calls()) > 0 {
		return
	}
	prose, written := splitCalls(strings.TrimSpace(reply.Text()))
	calls := parseCalls(written, names)
	if len(calls) == 0 {
		return
	}
	reply.Parts = slices.DeleteFunc(reply.Parts, func(part llm.Part) bool { return part.Kind == llm.TextPart })
	if !text.Blank(prose) {
		reply.Parts = append(reply.Parts, llm.Part{Kind: llm.TextPart, Text: prose})
	}
	reply.Parts = append(reply.Parts, calls...)
}

func splitCalls(reply string) (prose, written string) {
	lines := text.Lines(reply)
	var open text.Fence
	for row, line := range lines {
		// A line that closes a block holds nothing but its fence.
		if open, _ = open.After(line); open.Mark == "" && (strings.HasPrefix(line, openCall) || strings.HasSuffix(line, openCall)) {
			at := len(reply) - len(text.Join(lines[row:])) + strings.Index(line, openCall)
			return strings.TrimSpace(reply[:at]), reply[at:]
		}
	}
	first, opens := text.ParseFence(lines[0])
	if last, closes := text.ParseFence(lines[len(lines)-1]); opens && closes && len(lines) > 2 && last.Closes(first) {
		return "", text.Join(lines[1 : len(lines)-1])
	}
	return "", reply
}

// parseCalls reads text that holds nothing but calls of known tools, else returns none.
func parseCalls(written string, names []string) (calls []llm.Part) {
	for written != "" {
		var call struct {
			Name, Tool                  string
			Arguments, Args, Parameters json.RawMessage
		}
		written = strings.TrimPrefix(written, openCall)
		decoder := json.NewDecoder(strings.NewReader(written))
		decoder.DisallowUnknownFields() // a description beside the name makes it a tool's definition
		if decoder.Decode(&call) != nil || !slices.Contains(names, cmp.Or(call.Name, call.Tool)) {
			return nil
		}
		arguments := cmp.Or(string(call.Arguments), string(call.Args), string(call.Parameters))
		if arguments == "" {
			return nil
		}
		_ = json.Unmarshal([]byte(arguments), &arguments) // some write them as a string
		calls = append(calls, llm.Part{Kind: llm.CallPart, Call: llm.NewCall("call_"+store.NewID(), cmp.Or(call.Name, call.Tool), arguments)})
		written = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(written[decoder.InputOffset():]), closeCall))
	}
	return calls
}

// spellOut rewrites a request for a model that is given no tools by its API: they, the calls and the results become text.
func spellOut(request llm.Request) llm.Request {
	if len(request.Tools) > 0 {
		tools, _ := json.Marshal(request.Tools) // plain data always encodes
		request.System += fmt.Sprintf("\n\nTo call tools, end your reply with one line for each:\n"+
			`%s{"name": "NAME", "arguments": {}}%s`+"\nThe tools: %s", openCall, closeCall, tools)
	}
	request.Tools, request.NoCalls, request.Messages = nil, false, slices.Clone(request.Messages)
	for i, message := range request.Messages {
		if message.Role != llm.ToolRole && len(message.Calls()) == 0 {
			continue
		}
		lines := []string{message.Text()}
		for _, part := range message.Parts {
			if part.Kind == llm.CallPart {
				lines = append(lines, fmt.Sprintf(`%s{"name": %q, "arguments": %s}%s`, openCall, part.Call.Name, part.Call.Arguments, closeCall))
			}
			if part.Kind == llm.ResultPart {
				lines, message.Role = append(lines, "<tool_response>\n"+part.Text+"\n</tool_response>"), llm.User
			}
		}
		request.Messages[i] = llm.Say(message.Role, strings.TrimSpace(text.Join(lines)))
	}
	return request
}
