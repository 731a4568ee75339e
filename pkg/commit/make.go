package commit

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"aide/pkg/editor"
	"aide/pkg/project"
)

// WorkTreeOf gives a path in the work tree that a message file belongs to; empty leaves that to the working directory.
func WorkTreeOf(message string) string {
	folder := filepath.Dir(message)
	if filepath.Base(folder) == ".git" {
		return folder
	}
	link, _ := os.ReadFile(filepath.Join(folder, "gitdir")) // only a linked work tree has one
	tree := strings.TrimSpace(string(link))
	if tree == "" || filepath.IsAbs(tree) {
		return tree
	}
	return filepath.Join(folder, tree)
}

// script takes the file of the message, and that of the paths to stage, which may be empty.
// Git sets its variables for an editor that it starts, and gpg must ask on this terminal.
const script = `unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR
export GPG_TTY="$(tty)"
if [ -s "$2" ]; then git update-index --add --remove -z --stdin <"$2" || exit; fi
exec git commit --quiet --cleanup=whitespace --file="$1"`

// Make commits what was listed, or nothing. It returns the commit's hash and subject, or else what would be committed now.
func Make(ctx context.Context, lua editor.Lua, in *project.Project, listed Offer, message string) (summary string, now Offer, err error) {
	if now, err = Survey(ctx, in, listed.All); err != nil {
		return "", listed, err
	}
	if now.Fingerprint != listed.Fingerprint {
		return "", now, errors.New("the files have changed since they were listed")
	}
	afterwards := context.WithoutCancel(ctx)
	last := func() string {
		line, _ := in.Git(afterwards, "log", "-1", "--format=%h %s") // it fails before the first commit
		return strings.TrimSpace(line)
	}
	before := last()
	err = run(ctx, lua, in.Root, listed, message)
	if summary = last(); err == nil || ctx.Err() != nil && summary != before && summary != "" { // a cancel may come too late
		return summary, now, nil
	}
	if found, failure := Survey(afterwards, in, listed.All); failure == nil { // the try may have staged files
		now = found
	}
	return "", now, err
}

// run starts git in a terminal, so that hooks run and signing can prompt.
func run(ctx context.Context, lua editor.Lua, root string, offer Offer, message string) error {
	folder, err := os.MkdirTemp("", "aide-commit-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	argv := []string{"sh", "-c", script, "sh", filepath.Join(folder, "message"), filepath.Join(folder, "paths")}
	if err := errors.Join(os.WriteFile(argv[4], []byte(message+"\n"), 0o600), os.WriteFile(argv[5], []byte(offer.unstaged()), 0o600)); err != nil {
		return err
	}
	return lua.Stream(ctx, "terminal.run", map[string]any{"argv": argv, "cwd": root, "title": "git commit"}, nil, nil)
}
