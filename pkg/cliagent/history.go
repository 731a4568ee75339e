package cliagent

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"

	"aide/pkg/llm"
	"aide/pkg/permit"
	"aide/pkg/prompt"
	"aide/pkg/session"
)

// errGone says that the agent no longer has the session that was to be continued.
var errGone = errors.New("the agent has lost its session")

// memory is the resume token: which sessions an agent has of a conversation, and how far they go.
type memory struct {
	// Terms stands for all that a session cannot change once it has begun.
	Terms string `json:"terms"`
	// Head is the last message that the agent knows.
	Head string `json:"head"`
	// Sessions has one entry for each scope.
	Sessions map[string]string `json:"sessions"`
}

func (r *run) terms() string {
	sum := sha256.Sum256(fmt.Append(nil, r.alias, r.program.Type, r.effects, r.system()))
	return fmt.Sprintf("%s:%x", r.alias, sum[:6])
}

func (r *run) system() string {
	system := r.Conversation.State().System
	if r.effects&permit.Edit != 0 {
		system += "\n\nHere your edits are not staged: each goes to disk once it is approved. Do not work around one that is refused."
	}
	return system
}

func (r *run) scope() string {
	return map[string]string{"cwd": r.editor.Cwd, "buffer": r.Env.Buffer.Path}[r.settings.ThreadScope]
}

// persists reports whether the agent may keep this conversation on disk. One-shot commands leave nothing.
func (r *run) persists() bool {
	return r.Conversation.Kind == "chat" && !*cmp.Or(r.settings.Ephemeral, &r.ephemeral)
}

// recall finds the session to continue: one that has heard everything but the user's latest words.
func (r *run) recall() memory {
	var m memory
	entries := r.Conversation.Entries()
	news := len(entries) - len(latest(entries))
	if json.Unmarshal([]byte(r.Conversation.State().Resume), &m) != nil || m.Terms != r.terms() || news == 0 || entries[news-1].ID != m.Head {
		r.replay = true
		return memory{Terms: r.terms(), Sessions: map[string]string{}}
	}
	// A fork carries its parent's token, and only one of them can go on with the session.
	r.session = m.Sessions[r.scope()]
	if _, taken := r.pool.continued.LoadOrStore(m.Head, true); taken || m.Sessions == nil {
		r.session, r.replay, m.Sessions = "", true, map[string]string{}
	}
	return m
}

// latest returns the user's messages since the last reply.
func latest(entries []session.Entry) []session.Entry {
	start := len(entries)
	for start > 0 && entries[start-1].Role == llm.User {
		start--
	}
	return entries[start:]
}

// remember keeps a session only after a whole turn, as there is no knowing what it holds of a broken one.
func (r *run) remember(m memory, err error) {
	var token []byte
	if err == nil && r.session != "" && r.effects != 0 {
		m.Head, m.Sessions[r.scope()] = r.Conversation.Head(), r.session
		token, _ = json.Marshal(m) // plain data always encodes
	}
	r.Conversation.Update(func(state *session.State) { state.Resume = string(token) })
}

// fit drops the oldest turns until the rest fits with the attachments that they brought. A session still has those.
func (r *run) fit(history []llm.Message) (llm.Request, error) {
	request := llm.Request{System: r.system(), Messages: r.Restore(history)}
	dropped, err := prompt.FitWindow(&request, r.program.Info)
	if dropped > 0 && r.replay {
		return r.fit(history[dropped:])
	}
	return request, err
}

// message is what the agent has not heard yet. An agent with no place for a system prompt gets that first.
func (r *run) message(withSystem bool) (words string, images []*llm.Image, err error) {
	request, err := r.fit(r.Conversation.History())
	if err != nil {
		return "", nil, err
	}
	news := max(len(request.Messages)-len(latest(r.Conversation.Entries())), 0)
	var texts []string
	if withSystem {
		texts = append(texts, request.System)
	}
	if r.replay && news > 0 {
		texts = append(texts, "The conversation so far:", prompt.Join(prompt.Transcript(request.Messages[:news])), "The user now says:")
	}
	for _, message := range request.Messages[news:] {
		texts = append(texts, message.Text())
		for _, part := range message.Parts {
			if part.Image != nil {
				images = append(images, part.Image)
			}
		}
	}
	words = prompt.Join(nil, texts...)
	r.locked(func() { r.sent = len(words) })
	return words, images, nil
}
