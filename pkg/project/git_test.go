package project

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"aide/pkg/proc"
)

func repository(t testing.TB, files tree) *Project {
	p := sample(t, files)
	git(t, p, "init", "--initial-branch=main")
	commitAll(t, p, "First")
	return p
}

func commitAll(t testing.TB, p *Project, message string) {
	git(t, p, "add", "--all")
	git(t, p, "commit", "--allow-empty", "-m", message)
}

func wantDiff(t *testing.T, p *Project, spec DiffSpec, want ...string) Diff {
	t.Helper()
	diff, err := p.Diff(t.Context(), spec)
	must(t, err)
	var got []string
	for _, f := range diff.Files {
		got = append(got, strings.TrimSpace(fmt.Sprintf("%s %s +%d -%d %s", f.Status, f.Name, f.Added, f.Removed, f.Skipped)))
		if (f.Patch == "") != (f.Skipped != "") || strings.Contains(f.Patch, "canary") {
			t.Errorf("%s has the patch %q", f.Name, f.Patch)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("%+v: got %q\nwant %q", spec, got, want)
	}
	return diff
}

func TestDiffCoversStagedUnstagedAndNewFiles(t *testing.T) {
	p := repository(t, tree{"a b": "1\n-- x\n", "é\"q": "1\n", "gone": "g\n", "old": "same\n"})
	git(t, p, "mv", "old", "moved")
	must(t, os.Remove(p.Root+"/gone"))
	write(t, p, tree{"a b": "1\n++ y\ndiff --git a/z b/z\n", "é\"q": "2\n", "sub/new": "1\n2", "*": ""})
	diff := wantDiff(t, p, DiffSpec{}, "added * +0 -0", "modified a b +2 -1", "deleted gone +0 -1", "renamed moved +0 -0", "added sub/new +2 -0", "modified é\"q +1 -1")
	wantDiff(t, p, DiffSpec{Staged: true}, "renamed moved +0 -0")
	wantDiff(t, p, DiffSpec{Path: "sub"}, "added sub/new +2 -0")
	wantDiff(t, p, DiffSpec{Path: "*"}, "added * +0 -0")
	for _, file := range diff.Files {
		write(t, p, tree{"../patch": file.Patch})
		git(t, p, "apply", "--reverse", "../patch")
	}
	git(t, p, "reset")
	wantDiff(t, p, DiffSpec{})
}

func TestDiffWithholdsSecretsAndBulk(t *testing.T) {
	lines := strings.Repeat("K=canary\n", 9)
	p := repository(t, tree{".env": lines, "id_rsa": "canary\n", "go.sum": "", "image": "\x00"})
	git(t, p, "mv", ".env", "notes")
	write(t, p, tree{
		"notes": lines + "more\n", "id_rsa": "canary 2\n", ".env.new": "canary", "link": "-> id_rsa", "go.sum": "1\n",
		"image": "\x00\x01", "new.bin": "\x00", "huge": strings.Repeat("x", maxPatch+1),
	})
	wantDiff(t, p, DiffSpec{}, "added .env.new +0 -0 secret", "modified go.sum +1 -0 lock file", "added huge +0 -0 too large",
		"modified id_rsa +1 -1 secret", "modified image +0 -0 binary", "added link +1 -0", "added new.bin +0 -0 binary", "renamed notes +1 -0 secret")
}

func TestDiffOfRevisionsInAWorktree(t *testing.T) {
	p := repository(t, tree{"a": "1\n"})
	git(t, p, "worktree", "add", "-b", "topic", "../topic")
	write(t, p, tree{"on-main": "m\n"})
	commitAll(t, p, "Main")
	p = New(FindRoot("../topic/a", p.Root), Options{})
	write(t, p, tree{"a": "2\n"})
	commitAll(t, p, "Topic\n\nWhy.")
	write(t, p, tree{"new": "n\n"})
	wantDiff(t, p, DiffSpec{Revision: "main"}, "modified a +1 -1", "added new +1 -0")
	wantDiff(t, p, DiffSpec{Revision: "main...topic"}, "modified a +1 -1")
	wantDiff(t, p, DiffSpec{Revision: "main.."}, "modified a +1 -1", "deleted on-main +0 -1")
	for _, revision := range []string{"nope", "--output=x", "HEAD:a..main:a", "^main"} {
		if _, err := p.Diff(t.Context(), DiffSpec{Revision: revision}); !errors.Is(err, errNoCommit) {
			t.Errorf("%s: got %v", revision, err)
		}
	}
	if got, err := p.RecentMessages(t.Context(), 5); err != nil || !slices.Equal(got, []string{"Topic\n\nWhy.", "First"}) {
		t.Errorf("got %q, %v", got, err)
	}
	if got, err := p.Status(t.Context()); err != nil || got != "## topic\n?? new\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestGitBeforeThereIsARepositoryOrACommit(t *testing.T) {
	p := sample(t, tree{"a": "1\n", "b": "2\n"})
	if _, err := p.Diff(t.Context(), DiffSpec{}); !errors.Is(err, ErrNoRepository) {
		t.Errorf("got %v", err)
	}
	git(t, p, "init")
	git(t, p, "add", "a")
	wantDiff(t, p, DiffSpec{}, "added a +1 -0", "added b +1 -0")
	wantDiff(t, p, DiffSpec{Staged: true}, "added a +1 -0")
	if got, err := p.RecentMessages(t.Context(), 5); err != nil || len(got) > 0 {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := p.Git(t.Context(), "add", "b"); err == nil {
		t.Error("a write ran")
	}
	t.Setenv("PATH", p.Root)
	if _, err := p.Status(t.Context()); !errors.Is(err, proc.ErrNotFound) {
		t.Errorf("got %v", err)
	}
	if got, err := p.Files(t.Context()); err != nil || len(got) != 2 {
		t.Errorf("with no git, got %q, %v", got, err)
	}
}

func TestReadsRunNothingFromTheConfigAndLeaveTheIndex(t *testing.T) {
	p := repository(t, tree{"a": "1\n", "touched": "", ".gitattributes": "* diff=x filter=x=y\n"})
	write(t, p, tree{"a": "2\n", "../hook": "#!/bin/sh\ntouch \"$HOME/ran\"\n"})
	must(t, os.Chtimes(p.Root+"/touched", time.Time{}, time.Unix(1, 0)))
	for _, key := range []string{"diff.external", "diff.x.textconv", "diff.x.command", "core.fsmonitor", "core.pager", "filter.x=y.clean", "filter.x=y.process"} {
		git(t, p, "config", key, p.Root+"/../hook")
	}
	for key, value := range (tree{"filter.x=y.required": "true", "color.diff": "always", "diff.noprefix": "true", "core.worktree": "../.."}) {
		git(t, p, "config", "--file", ".git/config", key, value)
	}
	before, err := os.ReadFile(p.Root + "/.git/index")
	must(t, err)
	wantDiff(t, p, DiffSpec{}, "modified a +1 -1")
	if got, err := p.Status(t.Context()); err != nil || got != "## main\n M a\n" {
		t.Errorf("got %q, %v", got, err)
	}
	if after, _ := os.ReadFile(p.Root + "/.git/index"); !slices.Equal(before, after) || exists(p.Root+"/../ran") {
		t.Error("the index changed, or the repository's program ran")
	}
}
