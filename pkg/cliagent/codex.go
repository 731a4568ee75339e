package cliagent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"aide/pkg/permit"
)

// codexAsksAlways is the approval policy under which every edit and command is put to the client.
const codexAsksAlways = "untrusted"

func driveCodex(ctx context.Context, r *run) error {
	var arguments []string
	if !slices.Contains(r.settings.Command, "app-server") {
		arguments = []string{"app-server"}
	}
	command, err := r.command(ctx, arguments...)
	if err != nil {
		return err
	}
	return r.serve(ctx, command, false, protocol{connectCodex, greetCodex}, func(ctx context.Context, s *server) error {
		t := &codexTurn{run: r, ctx: ctx, server: s, over: make(chan struct{})}
		if err := t.openThread(); err != nil {
			return err
		}
		return t.play()
	})
}

func greetCodex(ctx context.Context, s *server) error {
	hello := object{"clientInfo": object{"name": "aide_nvim", "title": "aide.nvim", "version": "1"}, "capabilities": object{"experimentalApi": true}}
	if err := s.call(ctx, "initialize", hello, nil); err != nil {
		return err
	}
	s.notify("initialized", object{})
	// Without a login codex would only retry, for minutes.
	var login struct {
		Account            any
		RequiresOpenaiAuth bool
	}
	ctx, cancel := context.WithTimeout(ctx, windDown)
	defer cancel()
	if s.call(ctx, "account/read", object{}, &login) == nil && login.RequiresOpenaiAuth && login.Account == nil {
		return errLoggedOut
	}
	return nil
}

// set leaves out the empty settings, so that codex's own hold.
func set(params object) object {
	maps.DeleteFunc(params, func(_ string, value any) bool { return value == "" })
	return params
}

func (t *codexTurn) openThread() error {
	if _, held := t.server.sessions.Load(t.session); held {
		return nil
	}
	// A thread is never started with a writable sandbox, which would make codex trust the project's own settings.
	params := set(object{
		"cwd": t.dir, "model": t.model, "developerInstructions": t.system(),
		"sandbox": "read-only", "approvalPolicy": t.approvalPolicy(), "approvalsReviewer": "user",
	})
	if t.readOnly() {
		params["config"] = t.restraints()
	}
	if t.session != "" {
		params["threadId"] = t.session
		if !t.persists() || t.server.call(t.ctx, "thread/resume", params, nil) != nil {
			return cmp.Or(t.ctx.Err(), errGone)
		}
		return nil
	}
	params["ephemeral"], params["serviceName"] = !t.persists(), t.settings.ServiceName
	var started struct{ Thread struct{ ID string } }
	if err := t.server.call(t.ctx, "thread/start", set(params), &started); err != nil {
		return err
	}
	if t.session = started.Thread.ID; t.session == "" {
		return errors.New("it started no thread")
	}
	return nil
}

// approvalPolicy lets a reader's commands run unasked, as the sandbox holds them.
func (t *codexTurn) approvalPolicy() string {
	switch t.effects {
	case permit.All:
		return cmp.Or(t.settings.ApprovalPolicy, codexAsksAlways)
	case permit.Read:
		return "never"
	}
	return codexAsksAlways
}

// restraints turn off the tools that the sandbox does not hold, and for a request with none, the shell as well.
func (t *codexTurn) restraints() object {
	config := object{"web_search": "disabled", "features.apps": false, "features.plugins": false, "features.multi_agent": false}
	if t.effects == 0 {
		config["features.shell_tool"], config["features.view_image"] = false, false
	}
	var read struct {
		Config struct {
			Servers object `json:"mcp_servers"`
		}
	}
	ctx, cancel := context.WithTimeout(t.ctx, 2*windDown)
	defer cancel()
	_ = t.server.call(ctx, "config/read", object{"cwd": t.dir}, &read) // a call to one of them is still declined
	for name := range read.Config.Servers {
		config["mcp_servers."+name+".enabled"] = false
	}
	return config
}

func (t *codexTurn) play() error {
	input, err := t.input()
	if err != nil {
		return err
	}
	params := set(object{
		"threadId": t.session, "input": input, "cwd": t.dir, "model": t.model,
		"effort": t.settings.Effort, "summary": t.settings.Summary, "personality": t.settings.Personality,
	})
	if t.effects == permit.All && t.settings.SandboxPolicy != "" {
		params["sandboxPolicy"] = object{"type": t.settings.SandboxPolicy, "networkAccess": t.settings.NetworkAccess}
	}
	defer t.server.listen(t.session, t)()
	var started struct{ Turn struct{ ID string } }
	if err := t.server.call(t.ctx, "turn/start", params, &started); err != nil {
		return err
	}
	select {
	case <-t.over:
		if t.effects == 0 {
			t.tell("thread/unsubscribe", object{"threadId": t.session})
		}
		return t.result
	case <-t.ctx.Done():
		if t.server.broken.Err() == nil {
			t.tell("turn/interrupt", object{"threadId": t.session, "turnId": started.Turn.ID})
			within(t.over)
		}
		return t.ctx.Err()
	}
}

// tell makes a call whose answer does not matter.
func (t *codexTurn) tell(method string, params object) {
	go func() { _ = t.server.call(t.server.broken, method, params, nil) }()
}

func (t *codexTurn) input() ([]object, error) {
	words, images, err := t.message(false)
	item := func(words string) object { return object{"type": "text", "text": words, "text_elements": []any{}} }
	input := []object{item(words)}
	if editor := t.editorContext(); editor != nil {
		data, _ := json.Marshal(object{"editor": editor}) // plain data always encodes
		input = append(input, item(string(data)))
	}
	for _, image := range images {
		input = append(input, object{"type": "image", "url": image.DataURL()})
	}
	return input, err
}

// editorContext says where the user is. The text there has passed the gate, and is in the message.
func (t *codexTurn) editorContext() object {
	buffer := t.Env.Buffer
	path, err := t.resolve(buffer.Path)
	if buffer.Path == "" || err != nil || !path.Inside {
		return nil
	}
	editor := object{"file": path.Name, "filetype": buffer.Filetype, "cursor": object{"line": t.Env.Cursor.Row + 1, "byte": t.Env.Cursor.Col + 1}}
	if selected := t.Env.Range; selected != nil {
		editor["selection"] = object{"first_line": selected.Start + 1, "last_line": selected.End}
	}
	if unsaved := t.unsaved(); len(unsaved) > 0 {
		editor["unsaved"] = unsaved
	}
	return set(editor)
}
