package cliagent

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"aide/pkg/config"
	"aide/pkg/llm"
	"aide/pkg/permit"
	"aide/pkg/provider"
	"aide/pkg/provider/wire"
	"aide/pkg/session"
	"aide/pkg/store"
	"aide/pkg/text"
	"aide/pkg/turn"
)

// keptOutput is how many bytes of a step's output go into the conversation.
const keptOutput = 8000

// run is one turn of an agent. A driver reports to it from any goroutine.
type run struct {
	*agent
	*turn.Turn
	alias, model string // the model is empty for the program's own
	settings     config.Provider
	gate         *permit.Gate
	effects      permit.Effect
	editor       editorState
	scratch, dir string
	// session is the agent's name for its copy of the conversation. The driver sets it when it starts one.
	session string
	// replay says that the agent needs the whole history.
	replay bool

	heardAt atomic.Pointer[time.Time]
	journal

	mu             sync.Mutex
	said, thoughts strings.Builder
	steps          map[string]*step // those under way
	asking         map[string]context.CancelFunc
	usage          llm.Usage
	sent           int // bytes of prompt
	ended          bool
}

func newRun(lingering context.Context, a *agent, t *turn.Turn, scratch string) *run {
	r := &run{
		agent: a, Turn: t, alias: a.program.Info.Provider, settings: a.program.Settings, gate: t.Env.Gate,
		effects: allowed(t.Env.Gate), scratch: scratch, steps: map[string]*step{}, asking: map[string]context.CancelFunc{},
		journal: journal{lingering: lingering, watched: map[string]*watched{}},
	}
	if a.program.Info.Model != provider.OwnModel {
		r.model = a.program.Info.Model
	}
	return r
}

// locked does nothing once the turn has ended, as a shared process may speak late.
func (r *run) locked(work func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.ended {
		work()
	}
}

func (r *run) say(more string) {
	r.locked(func() {
		r.said.WriteString(more)
		r.Emit(turn.Text(more))
	})
}

// saidWhole takes the agent's final word on the reply under way, which it may not have streamed.
func (r *run) saidWhole(whole string) {
	r.locked(func() {
		r.said.Reset()
		r.said.WriteString(whole)
	})
}

func (r *run) think(more string) {
	r.locked(func() {
		r.thoughts.WriteString(more)
		r.Emit(turn.Reasoning(more))
	})
}

// nextReply closes the reply under way, so that only the last one can become an edit.
func (r *run) nextReply() { r.locked(r.closeReply) }

func (r *run) closeReply() {
	if !text.Blank(r.said.String()) {
		r.Emit(turn.Added{Entry: r.takeReply()})
	}
}

func (r *run) takeReply() session.Entry {
	entry := session.Entry{Message: llm.Message{Role: llm.Assistant, Origin: r.program.Info.Origin()}}
	thought, answer := wire.SplitThought(r.said.String())
	for _, part := range []llm.Part{{Kind: llm.ReasoningPart, Text: r.thoughts.String() + thought}, {Kind: llm.TextPart, Text: answer}} {
		if part.Text != "" {
			entry.Parts = append(entry.Parts, part)
		}
	}
	r.said.Reset()
	r.thoughts.Reset()
	return entry
}

func (r *run) count(more llm.Usage) {
	r.locked(func() {
		u := &r.usage
		*u = llm.Usage{
			Input: u.Input + more.Input, Cached: u.Cached + more.Cached, CacheWrite: u.CacheWrite + more.CacheWrite,
			Output: u.Output + more.Output, Reasoning: u.Reasoning + more.Reasoning,
		}
	})
}

// begin shows a step, or replaces what is known of one under way.
func (r *run) begin(id string, what act) {
	r.locked(func() {
		r.closeReply()
		r.steps[id] = cmp.Or(r.steps[id], &step{})
		r.steps[id].act = what
		r.Emit(turn.Working{Title: r.title(what)})
	})
}

// finish writes a step into the conversation as a call and its result, which any provider can take up.
func (r *run) finish(id, output string, failed bool) {
	var done *step
	r.locked(func() {
		if done = r.steps[id]; done != nil {
			r.addStep(id, output, failed)
		}
	})
	if done == nil || done.effect == permit.Read {
		return
	}
	if !done.approved && !failed {
		r.wroteUnasked(done.edits)
	}
	r.settle()
}

func (r *run) addStep(id, output string, failed bool) {
	s := r.steps[id]
	delete(r.steps, id)
	note := r.title(s.act)
	arguments, _ := json.Marshal(object{"did": note}) // plain data always encodes
	switch {
	case s.refusal != nil:
		note, output, failed = note+": refused", s.refusal.Error(), true
	case failed:
		note += ": failed"
	case s.effect > permit.Read && !s.approved:
		note += " (unasked)"
	}
	if output = r.program.Redact(output); len(output) > keptOutput {
		output = strings.ToValidUTF8(output[:keptOutput], "") + "\n[the rest is left out]"
	}
	call, entry := llm.NewCall(store.NewID(), cmp.Or(s.tool, "tool"), string(arguments)), r.takeReply()
	entry.Parts = append(entry.Parts, llm.Part{Kind: llm.CallPart, Call: call})
	r.Emit(turn.Added{Entry: entry})
	r.Emit(turn.Added{Entry: session.Entry{
		Message: llm.Message{Role: llm.ToolRole, Parts: []llm.Part{llm.Result(call, output, failed)}}, Notes: []string{note},
	}})
}

// end records the turn, however it went.
func (r *run) end(err error) {
	r.locked(func() {
		for _, withdraw := range r.asking {
			withdraw()
		}
		for _, id := range slices.Sorted(maps.Keys(r.steps)) {
			r.addStep(id, "the turn ended first", true)
		}
		used := turn.Used{Usage: r.usage, Err: err}
		if used.Input+used.Output == 0 && r.said.Len() > 0 {
			used.Input, used.Output, used.Estimated = llm.Tokens(r.sent), llm.Tokens(r.said.Len()), true
		}
		r.Emit(used)
		entry := r.takeReply()
		entry.Broken = turn.Broken(err)
		if err == nil || len(entry.Parts) > 0 {
			r.Emit(turn.Added{Entry: entry})
		}
		r.ended = true
	})
	r.settle()
}
