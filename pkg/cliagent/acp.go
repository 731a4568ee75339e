package cliagent

import (
	"context"
	"encoding/base64"
	"fmt"
	"slices"

	"github.com/coder/acp-go-sdk"

	"aide/pkg/llm"
	"aide/pkg/turn"
)

func driveACP(ctx context.Context, r *run) error {
	command, err := r.command(ctx)
	if err != nil {
		return err
	}
	return r.serve(ctx, command, true, protocol{connectACP, greetACP}, func(ctx context.Context, s *server) error {
		t, fresh := &acpTurn{run: r, ctx: ctx, server: s}, r.session == ""
		if _, held := s.sessions.Load(r.session); !fresh && !held {
			return errGone
		}
		if fresh {
			if err := t.openSession(); err != nil {
				return err
			}
		}
		return t.play(fresh)
	})
}

// greetACP offers no files and no terminal: few agents would use them, so review rests on the requests for permission.
func greetACP(ctx context.Context, s *server) error {
	var reply acp.InitializeResponse
	hello := acp.InitializeRequest{ProtocolVersion: acp.ProtocolVersionNumber, ClientInfo: &acp.Implementation{Name: "aide.nvim", Version: "1"}}
	if err := s.call(ctx, acp.AgentMethodInitialize, hello, &reply); err != nil {
		return err
	}
	if reply.ProtocolVersion != hello.ProtocolVersion {
		return fmt.Errorf("it speaks version %d of ACP, and aide version %d", reply.ProtocolVersion, hello.ProtocolVersion)
	}
	return nil
}

func (t *acpTurn) openSession() error {
	var opened acp.NewSessionResponse
	if err := t.server.call(t.ctx, acp.AgentMethodSessionNew, acp.NewSessionRequest{Cwd: t.dir, McpServers: []acp.McpServer{}}, &opened); err != nil {
		return err
	}
	t.session = string(opened.SessionId)
	if mode := t.strictestMode(opened.Modes); mode != "" && mode != opened.Modes.CurrentModeId {
		if err := t.server.call(t.ctx, acp.AgentMethodSessionSetMode, acp.SetSessionModeRequest{SessionId: opened.SessionId, ModeId: mode}, nil); err != nil {
			return fmt.Errorf("it did not take the mode %s: %w", mode, err)
		}
	}
	if t.model == "" {
		return nil
	}
	method, params := "session/set_model", object{"sessionId": t.session, "modelId": t.model}
	for _, option := range opened.ConfigOptions {
		if choice := option.Select; choice != nil && choice.Category != nil && *choice.Category == "model" {
			method, params = acp.AgentMethodSessionSetConfigOption, object{"sessionId": t.session, "configId": choice.Id, "value": t.model}
		}
	}
	if err := t.server.call(t.ctx, method, params, nil); err != nil {
		return fmt.Errorf("it did not take the model %s: %w", t.model, err)
	}
	return nil
}

// strictestMode finds, by the names that agents use, a mode that asks before it writes, or that cannot write.
func (t *acpTurn) strictestMode(modes *acp.SessionModeState) acp.SessionModeId {
	wanted := []acp.SessionModeId{"default", "read-only"}
	if t.readOnly() {
		wanted = []acp.SessionModeId{"read-only", "plan", "default"}
	}
	for _, id := range wanted {
		if modes != nil && slices.ContainsFunc(modes.AvailableModes, func(mode acp.SessionMode) bool { return mode.Id == id }) {
			return id
		}
	}
	return ""
}

func (t *acpTurn) play(fresh bool) error {
	words, images, err := t.message(fresh)
	if err != nil {
		return err
	}
	request := acp.PromptRequest{SessionId: acp.SessionId(t.session), Prompt: []acp.ContentBlock{acp.TextBlock(words)}}
	for _, image := range images {
		request.Prompt = append(request.Prompt, acp.ImageBlock(base64.StdEncoding.EncodeToString(image.Data), image.MIME))
	}
	defer t.server.listen(t.session, t)()
	// The prompt stays open after a cancel, while the agent stops what it has started.
	open, abandon := context.WithCancel(t.server.broken)
	defer abandon()
	defer context.AfterFunc(t.ctx, func() {
		t.server.notify(acp.AgentMethodSessionCancel, acp.CancelNotification{SessionId: request.SessionId})
		within(open.Done())
		abandon()
	})()
	var reply acp.PromptResponse
	if err := t.server.call(open, acp.AgentMethodSessionPrompt, request, &reply); err != nil {
		return err
	}
	if u := reply.Usage; u != nil {
		count := func(tokens *int64) int {
			if tokens == nil {
				return 0
			}
			return int(*tokens)
		}
		// Agents differ on whether the input includes the cache, but not on the total.
		input := max(u.InputTokens, u.TotalTokens-u.OutputTokens)
		t.count(llm.Usage{Input: int(input), Output: int(u.OutputTokens), Cached: count(u.CachedReadTokens), CacheWrite: count(u.CachedWriteTokens)})
	}
	switch reply.StopReason {
	case acp.StopReasonEndTurn:
		return nil
	case acp.StopReasonMaxTokens:
		return turn.ErrCutOff
	case acp.StopReasonRefusal:
		return turn.ErrRefused
	}
	return fmt.Errorf("%w (%s)", errInterrupted, reply.StopReason)
}
