// Package cliagent runs turns through other programs: codex, claude, pi, any ACP agent, or a plain command.
// A type only translates its protocol. Approvals, the journal, the environment and errors are shared.
package cliagent

import "context"

type object = map[string]any

// kind is a row of the table of agents.
type kind struct {
	// drive runs one turn. It returns errGone, having sent nothing, when the agent has lost r.session.
	drive func(context.Context, *run) error
	// login is how to log in.
	login string
	// env is set for the program, under the user's own.
	env []string
	// gaps are the promises to which it cannot be held when it reads, and more when it may also write.
	readGap, writeGap string
	// ephemeral says that by default it keeps no chat on disk.
	ephemeral bool
	noImages  bool
}

func kindNamed(name string) kind {
	const searches = "It asks before it reads a secret file or one outside the project, but its searches can show it lines of secret files."
	const unheld = "It reads files by itself, so aide cannot keep secret files or those outside the project from it. " +
		"It may load this project's own agent settings and hooks, which can run commands."
	return map[string]kind{
		"codex": {
			drive: driveCodex, login: "run `codex login`", ephemeral: true,
			readGap: "It reads files by itself, so aide cannot keep secret files or those outside the project from it.",
		},
		"claude": {
			drive: driveClaude, login: "run `claude auth login`", readGap: searches,
			// Else an @path anywhere in the prompt attaches that file, past every hook.
			env: []string{"CLAUDE_CODE_DISABLE_ATTACHMENTS=1"},
		},
		"pi": {drive: drivePi, login: "run `pi`, then /login", readGap: searches},
		"acp": {
			drive: driveACP, login: "run it in a terminal and log in there", readGap: unheld,
			writeGap: "Only the edits and commands that it chooses to ask about come to you.",
		},
		"cli": {
			drive: drivePlain, login: "run it in a terminal and log in there", noImages: true,
			readGap:  unheld + " Staying read-only, when told to, is up to it.",
			writeGap: "It edits and runs commands without asking. Only its edits of files that are open here can be undone.",
		},
	}[name]
}
