package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"aide/pkg/action"
	"aide/pkg/editor"
	"aide/pkg/project"
	"aide/pkg/text"
	"aide/pkg/workspace"
)

// commit writes a message, and offers the commit. In git's own message buffer it only fills that in.
func (e *Engine) commit(a action.Action, in editor.Input) error {
	fills := in.Buffer.Filetype == "gitcommit"
	if fills {
		in.Buffer.Path = workTreeOf(in.Buffer.Path)
	}
	r := e.newRequest(a, in)
	e.runSpinning(r, func() error {
		if fills {
			return e.fillMessage(r)
		}
		e.offerCommit(r.Project(r.Conversation.Root), r.Offer, r.Reply, nil)
		return nil
	})
	return nil
}

// workTreeOf gives a path in the work tree that a message file belongs to; empty leaves that to the working directory.
func workTreeOf(message string) string {
	folder := filepath.Dir(message)
	if filepath.Base(folder) == ".git" {
		return folder
	}
	link, _ := os.ReadFile(filepath.Join(folder, "gitdir")) // only a linked work tree has one
	if tree := strings.TrimSpace(string(link)); tree == "" || filepath.IsAbs(tree) {
		return tree
	}
	return filepath.Join(folder, strings.TrimSpace(string(link)))
}

// fillMessage writes above git's comments. Over a message that is there, it goes through review.
func (e *Engine) fillMessage(r *action.Request) error {
	ref := workspace.Ref{Buf: r.Input.Buffer.Buf}
	doc, err := e.files.Read(e.ctx, ref)
	if err != nil {
		return fmt.Errorf("%w; the message was:\n%s", err, r.Reply)
	}
	end := slices.IndexFunc(doc.Lines, func(line string) bool { return strings.HasPrefix(line, "#") })
	message := append(text.Lines(r.Reply), "")
	if end < 0 {
		end, message = len(doc.Lines), text.Lines(r.Reply)
	}
	edits := text.Diff(doc.Lines[:end], message)
	if text.Blank(text.Join(doc.Lines[:end])) {
		if err := e.files.Edit(e.ctx, doc, edits); !errors.Is(err, workspace.ErrMoved) {
			return err
		}
	}
	if len(edits) == 0 {
		e.inform("the model proposes the same message")
		return nil
	}
	r.Changes.Propose(ref, filepath.Base(doc.Name), doc.Lines, edits)
	return e.offer(&item{changes: r.Changes})
}

// offerCommit makes a commit wait. Failure says why the last try did not work.
func (e *Engine) offerCommit(in *project.Project, offer action.Offer, message string, failure error) {
	title := "Commit " + text.Count(len(offer.Files), "staged file")
	if offer.All {
		title = "Stage and commit " + text.Count(len(offer.Files), "file")
	}
	var details []string
	if failure != nil {
		details = append(details, text.Visible(failure.Error()), "")
	}
	if unsaved := e.pipeline.Load().UnsavedNames(e.ctx, in); len(unsaved) > 0 {
		details = append(details, "Unsaved changes are not committed: "+strings.Join(unsaved, ", "))
	}
	if len(offer.Withheld) > 0 {
		details = append(details, "Left out, as it may hold secrets: "+text.Visible(strings.Join(offer.Withheld, ", ")))
	}
	it := &item{
		question: editor.Question{Kind: editor.Commit, Title: title, Body: message, Editable: true, Detail: text.Join(append(details, offer.List()))},
	}
	it.answered = func(answer editor.Answer) {
		if answer.Yes {
			e.makeCommit(it, in, offer, answer.Text)
		}
	}
	e.ask(it)
}

// makeCommit commits what was listed, or nothing. After any failure the message waits again.
func (e *Engine) makeCommit(it *item, in *project.Project, listed action.Offer, message string) {
	var summary string
	now := listed
	e.occupy(func(ctx context.Context) error {
		found, err := action.Survey(ctx, in, listed.All)
		if err != nil {
			return err
		}
		if now = found; now.Fingerprint != listed.Fingerprint {
			return errors.New("the files have changed since they were listed")
		}
		last := func() string {
			line, _ := in.Git(e.ctx, "log", "-1", "--format=%h %s") // it fails before the first commit
			return line
		}
		before := last()
		err = e.runCommit(ctx, in.Root, listed, message)
		if summary = last(); ctx.Err() != nil && summary != before && summary != "" { // the cancel came too late
			return nil
		}
		if err != nil { // the try may have staged files
			if found, failure := action.Survey(e.ctx, in, listed.All); failure == nil {
				now = found
			}
		}
		return err
	}, func(err error) {
		switch {
		case err == nil:
			e.inform("committed " + strings.TrimSpace(summary))
			e.event("AideApplied", it.eventData())
		case e.ctx.Err() != nil:
		case errors.Is(err, context.Canceled):
			e.offerCommit(in, now, message, errors.New("the commit was cancelled"))
		default:
			e.offerCommit(in, now, message, err)
			e.fail(fmt.Errorf("nothing was committed, and the message still waits: %s", text.LastLine(err.Error())))
		}
	})
}

// commitScript takes the file of the message, and that of the paths to stage, which may be empty.
// Git sets its variables for an editor that it starts, and gpg must ask on this terminal.
const commitScript = `unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR
export GPG_TTY="$(tty)"
if [ -s "$2" ]; then git update-index --add --remove -z --stdin <"$2" || exit; fi
exec git commit --quiet --cleanup=whitespace --file="$1"`

// runCommit runs git in a terminal, so that hooks run and signing can prompt.
func (e *Engine) runCommit(ctx context.Context, root string, offer action.Offer, message string) error {
	folder, err := os.MkdirTemp("", "aide-commit-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	argv := []string{"sh", "-c", commitScript, "sh", filepath.Join(folder, "message"), filepath.Join(folder, "paths")}
	if err := errors.Join(os.WriteFile(argv[4], []byte(message+"\n"), 0o600), os.WriteFile(argv[5], []byte(offer.Unstaged()), 0o600)); err != nil {
		return err
	}
	return e.lua.Stream(ctx, "terminal.run", map[string]any{"argv": argv, "cwd": root, "title": "git commit"}, nil, nil)
}
