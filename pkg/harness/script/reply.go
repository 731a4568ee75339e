package script

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
)

// Step is one part of a reply. Unless a step says otherwise, a reply ends
// with a finish reason, usage and the end-of-stream mark.
type Step struct {
	play func(*response)
	hold *hold
}

type object = map[string]any

// Say streams one text delta.
func Say(text string) Step {
	return Step{play: func(r *response) { r.text("content", text) }}
}

// Think streams one reasoning delta.
func Think(text string) Step {
	return Step{play: func(r *response) { r.text("reasoning_content", text) }}
}

// Call streams a tool call. The calls of one reply are parallel, and the
// id of the Kth call in the reply to request N is "call_N_K".
func Call(name, arguments string) Step {
	return Step{play: func(r *response) {
		index := len(r.calls)
		id := fmt.Sprintf("call_%d_%d", r.request.Number, index+1)
		call := func(arguments string) object {
			return object{"index": index, "id": id, "type": "function", "function": object{"name": name, "arguments": arguments}}
		}
		r.calls = append(r.calls, call(arguments))
		r.delta(object{"tool_calls": []object{call("")}}, nil)
		r.delta(object{"tool_calls": []object{{"index": index, "function": object{"arguments": arguments}}}}, nil)
	}}
}

// Raw sends bytes as they are. A reply with a Raw step gets no ending.
func Raw(data string) Step {
	return Step{play: func(r *response) { r.raw = true; r.write("text/event-stream", data) }}
}

// Hold pauses until Server.Release is called with name, or the client hangs up.
func Hold(name string) Step { return Step{hold: &hold{name: name}} }

// Finish sets the finish reason, which is otherwise "stop" or "tool_calls".
func Finish(reason string) Step {
	return Step{play: func(r *response) { r.reason = reason }}
}

// Usage sets the token counts, which are otherwise 10 and 5.
func Usage(input, output int) Step {
	return Step{play: func(r *response) { r.input, r.output = input, output }}
}

// Cut drops the connection.
func Cut() Step {
	return Step{play: func(*response) { panic(http.ErrAbortHandler) }}
}

// Header sets a response header. It must come before any output.
func Header(name, value string) Step {
	return Step{play: func(r *response) { r.w.Header().Set(name, value) }}
}

// Fail answers with an HTTP status and a body. It must come before any output.
func Fail(status int, body string) Step {
	return Step{play: func(r *response) { r.raw, r.status = true, status; r.write("application/json", body) }}
}

// response is a reply being played.
type response struct {
	w             http.ResponseWriter
	request       Request
	status        int
	started, raw  bool
	message       map[string]string
	calls         []object
	reason        string
	input, output int
}

func newResponse(w http.ResponseWriter, request Request) *response {
	return &response{
		w: w, request: request, status: http.StatusOK, input: 10, output: 5,
		message: map[string]string{"role": "assistant", "content": ""},
	}
}

// write ignores errors: a client may hang up at any time, and the server records that.
func (r *response) write(contentType, data string) {
	if !r.started {
		r.started = true
		r.w.Header().Set("Content-Type", cmp.Or(r.w.Header().Get("Content-Type"), contentType))
		r.w.WriteHeader(r.status)
	}
	_, _ = io.WriteString(r.w, data)
	_ = http.NewResponseController(r.w).Flush()
}

func (r *response) encode(kind string, fields object) string {
	body := object{"id": fmt.Sprint("reply-", r.request.Number), "object": kind, "model": r.request.Model}
	maps.Copy(body, fields)
	data, _ := json.Marshal(body) // only strings, numbers and containers of them
	return string(data)
}

func (r *response) chunk(fields object) {
	if r.request.Stream {
		r.write("text/event-stream", "data: "+r.encode("chat.completion.chunk", fields)+"\n\n")
	}
}

func (r *response) delta(delta object, reason any) {
	r.chunk(object{"choices": []object{{"index": 0, "delta": delta, "finish_reason": reason}}})
}

func (r *response) text(field, text string) {
	if !r.request.Stream {
		r.message[field] += text
	}
	r.delta(object{field: text}, nil)
}

func (r *response) end() {
	if r.raw {
		return
	}
	message, reason := object{}, "stop"
	if len(r.calls) > 0 {
		message["tool_calls"], reason = r.calls, "tool_calls"
	}
	reason = cmp.Or(r.reason, reason)
	usage := object{"prompt_tokens": r.input, "completion_tokens": r.output, "total_tokens": r.input + r.output}
	if r.request.Stream {
		r.delta(object{}, reason)
		r.chunk(object{"choices": []object{}, "usage": usage})
		r.write("text/event-stream", "data: [DONE]\n\n")
		return
	}
	for field, text := range r.message {
		message[field] = text
	}
	choice := object{"index": 0, "message": message, "finish_reason": reason}
	r.write("application/json", r.encode("chat.completion", object{"choices": []object{choice}, "usage": usage}))
}
