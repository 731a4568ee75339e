package wire

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"strings"

	"aide/pkg/llm"
)

// Builder assembles one reply from a decoder's pieces, and passes its text on as events.
type Builder struct {
	Usage llm.Usage

	request llm.Request
	emit    func(llm.Event)
	think   thinkFilter
	field   fieldFilter
	drafts  []*Draft
	size    int
	stop    llm.Stop
	closed  bool
}

// Draft is a part under way.
type Draft struct {
	ID, Name string // of a call
	Opaque   json.RawMessage

	kind   llm.PartKind
	text   strings.Builder
	sealed bool
}

// NewBuilder takes the request as it was before Prepare.
func NewBuilder(request llm.Request, emit func(llm.Event)) *Builder {
	b := &Builder{request: request, emit: emit}
	b.field = newFieldFilter(request.Field, func(text string) { b.add(llm.TextPart, llm.TextDelta, text) })
	b.think = thinkFilter{answer: b.field.write, reasoning: b.Reasoning}
	return b
}

// Text adds to the answer.
func (b *Builder) Text(text string) {
	if text != "" {
		b.size += len(text)
		b.think.write(text)
	}
}

// Reasoning adds to the readable reasoning.
func (b *Builder) Reasoning(text string) {
	b.size += len(text)
	b.add(llm.ReasoningPart, llm.ReasoningDelta, text)
}

func (b *Builder) add(kind llm.PartKind, event llm.EventKind, text string) {
	if text != "" {
		b.Open(kind).text.WriteString(text)
		b.emit(llm.Event{Kind: event, Text: text})
	}
}

// Open returns the part of that kind that is being written, or starts one.
func (b *Builder) Open(kind llm.PartKind) *Draft {
	if n := len(b.drafts); n > 0 && b.drafts[n-1].kind == kind && !b.drafts[n-1].sealed {
		return b.drafts[n-1]
	}
	const overhead = 64 // so that endless empty parts reach the limit too
	b.size += overhead
	b.drafts = append(b.drafts, &Draft{kind: kind})
	return b.drafts[len(b.drafts)-1]
}

// Seal ends the open part of that kind, with what the wire needs to send it back.
func (b *Builder) Seal(kind llm.PartKind, opaque any) {
	draft := b.Open(kind)
	b.Keep(draft, opaque)
	draft.sealed = true
}

// Keep sets a part's opaque data, which is made of values that were decoded from JSON.
func (b *Builder) Keep(draft *Draft, opaque any) {
	b.size -= len(draft.Opaque)
	draft.Opaque, _ = json.Marshal(opaque)
	b.size += len(draft.Opaque)
}

// Call starts a tool call.
func (b *Builder) Call(id, name, arguments string) *Draft {
	draft := b.Open(llm.CallPart)
	draft.ID, draft.Name, draft.sealed = id, name, true
	b.Arguments(draft, arguments)
	return draft
}

// Arguments adds to a call's arguments.
func (b *Builder) Arguments(call *Draft, text string) {
	b.size += len(text)
	call.text.WriteString(text)
}

// Rewrite replaces a call's arguments.
func (b *Builder) Rewrite(call *Draft, text string) {
	b.size -= call.text.Len()
	call.text.Reset()
	b.Arguments(call, text)
}

// Written is the part's text, or the call's arguments, so far.
func (d *Draft) Written() string { return d.text.String() }

// End records that the server ended the reply. Usage may follow. A bad end is never overwritten.
func (b *Builder) End(stop llm.Stop) {
	if b.stop == "" || b.stop == llm.Finished {
		b.stop = stop
	}
}

// Close records the protocol's last event.
func (b *Builder) Close() {
	b.End(llm.Finished)
	b.closed = true
}

// CheckSize fails once the reply has outgrown MaxSize.
func (b *Builder) CheckSize() error {
	if b.size > MaxSize {
		return ErrTooLarge
	}
	return nil
}

// Started reports whether there has been any output.
func (b *Builder) Started() bool { return len(b.drafts) > 0 }

// Ended reports whether the server has ended the reply.
func (b *Builder) Ended() bool { return b.stop != "" }

// Reply gives what arrived. One that failed has no calls, so that none is run.
func (b *Builder) Reply(origin string, failed bool) llm.Reply {
	b.think.flush()
	if whole := b.field.flush(); !whole {
		b.End(llm.CutOff)
	}
	reply := llm.Reply{Message: llm.Message{Role: llm.Assistant, Origin: origin}, Usage: b.Usage}
	if !failed {
		reply.Stop = b.stop
	}
	taken := map[string]bool{"": true}
	for _, message := range b.request.Messages {
		for _, call := range message.Calls() {
			taken[call.ID] = true
		}
	}
	for _, draft := range b.drafts {
		part := llm.Part{Kind: draft.kind, Opaque: draft.Opaque}
		if draft.kind != llm.CallPart {
			part.Text = draft.Written()
		} else if part.Call = b.finish(draft, taken); failed || part.Call == nil {
			continue
		}
		reply.Message.Parts = append(reply.Message.Parts, part)
	}
	return reply
}

// finish returns nil for a call that is not whole. Bad JSON in a finished reply is kept,
// so that the model can be told of its mistake.
func (b *Builder) finish(draft *Draft, taken map[string]bool) *llm.Call {
	arguments := strings.TrimSpace(draft.Written())
	if draft.Name == "" || b.stop != llm.Finished && !json.Valid([]byte(arguments)) {
		return nil
	}
	if arguments == "null" || arguments == "[]" {
		arguments = ""
	}
	arguments = strings.TrimPrefix(arguments, "{}") // some gateways stream a placeholder before the arguments
	call := llm.NewCall(draft.ID, draft.Name, cmp.Or(arguments, "{}"))
	for taken[call.ID] {
		call.ID = rand.Text()[:strictIDLength]
	}
	taken[call.ID] = true
	for _, tool := range b.request.Tools {
		if portableName(tool.Name) == draft.Name {
			call.Name = tool.Name
		}
	}
	return call
}
