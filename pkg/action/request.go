package action

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"aide/pkg/budget"
	"aide/pkg/change"
	"aide/pkg/commit"
	"aide/pkg/config"
	"aide/pkg/editor"
	"aide/pkg/llm"
	"aide/pkg/permit"
	"aide/pkg/plan"
	"aide/pkg/prompt"
	"aide/pkg/session"
	"aide/pkg/text"
	"aide/pkg/turn"
	"aide/pkg/workspace"
)

// Request is one run of an action. The caller fills the exported fields, and the pipeline the rest.
type Request struct {
	Action
	Input        editor.Input
	Conversation *session.Conversation
	// Changes receives what the model proposes.
	Changes *change.Set
	// Shared are ranges that the user gave the conversation before this message.
	Shared []editor.Input
	// Again is an earlier message, which is sent as it was in place of a new one.
	Again *session.Entry
	// Subject is what the action works on. When it is set from the start, the request is a follow-up.
	Subject *Subject
	// News takes what the model should know of the user's doings since it last heard; it may be nil.
	News func() []string
	Reach
	// Queued takes the messages typed since the turn began; it may be nil.
	Queued func() []editor.Input
	// Show gets the turn's events in order, some at a time. It must not wait.
	Show func([]turn.Event)

	// Reply is the model's last text, once the request is done.
	Reply string
	// Offer is what a commit's message was written for.
	Offer commit.Offer
	// Left are the places of a bulk edit that failed or were cancelled. Set from the start, they are all that it edits.
	Left []Site
	// Steps are those of a plan.
	Steps []plan.Step

	*Pipeline
	runner     turn.Runner
	language   config.Language
	given      []prompt.Part // context that the target or the output found
	notes      []string      // labels of what goes along
	standing   []standing    // of the latest message
	omitted    *omissions
	edits      []text.Edit // of the subject's lines
	text       string      // the user's, less any $alias
	gate       *permit.Gate
	model      llm.Info
	purse      *budget.Purse
	background bool         // nobody waits for it
	preview    *prompt.Sent // takes the request in place of the model
}

// part is a request that does a share of this one's work, in a conversation of its own.
func (r *Request) part() *Request {
	part := *r
	part.Conversation = session.New(r.Store, r.Conversation.Root, r.Conversation.Kind)
	part.Shared, part.News, part.Queued, part.Reply = nil, nil, nil, ""
	return &part
}

// typed is the request as the user would know it.
func (r *Request) typed() string { return cmp.Or(r.text, ":AI"+r.Name) }

func (p *Pipeline) files() workspace.Workspace { return workspace.Workspace{Lua: p.Lua} }

// omissions names what a request left out. It is safe for concurrent use.
type omissions struct {
	mu    sync.Mutex
	names []string
}

func (o *omissions) add(name, why string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if name = text.Visible(name) + " (" + why + ")"; !slices.Contains(o.names, name) {
		o.names = append(o.names, name)
	}
}

func (o *omissions) String() string {
	const mostNamed = 30
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.names) > mostNamed {
		return strings.Join(o.names[:mostNamed], ", ") + " and " + strconv.Itoa(len(o.names)-mostNamed) + " more"
	}
	return strings.Join(o.names, ", ")
}
