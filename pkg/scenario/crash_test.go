package scenario

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"aide/pkg/harness"
	"aide/pkg/harness/script"
	"aide/pkg/session"
	"aide/pkg/store"
)

var (
	oldText = strings.Repeat("kept\n", 2000) + "before\n"
	newText = strings.Repeat("kept\n", 2000) + "after\n"
	created = strings.Repeat("new ", 5000)
)

// begin starts a host on no database, and a turn that streams, edits, creates and is applied.
func (r rig) begin() (nvim *harness.Nvim, host int) {
	r.write("a.txt", oldText)
	r.Model.Queue(append(slices.Repeat([]script.Step{script.Say("word ")}, 200),
		script.Call("edit_file", `{"path":"a.txt","old_string":"before","new_string":"after"}`),
		script.Call("create_file", fmt.Sprintf(`{"path":"b.txt","content":%q}`, created)))...)
	r.Model.Queue(script.Say("The end."))
	nvim = r.start(`vim.o.backupskip = ""; ` + harness.Setup(`{ safety = { edits = "auto" } }`))
	r.must(nvim.Lua(`vim.cmd.AIChat("go"); return require("aide.host").pid()`, &host))
	return nvim, host
}

func TestAKillAtAnyPointLosesNothingAcknowledged(t *testing.T) {
	whole := newRig(t)
	nvim, _ := whole.begin()
	began := time.Now()
	whole.await(nvim, "AideRequestFinished")
	span, random := time.Since(began)*5/4, rand.New(rand.NewPCG(1, 2))
	for point := range 200 {
		delay := time.Duration(random.Float64() * float64(span))
		t.Run(strconv.Itoa(point), func(t *testing.T) {
			r := newRig(t)
			nvim, host := r.begin()
			<-time.After(delay) // the point itself, which waits for nothing
			if point%2 == 0 {
				r.must(syscall.Kill(host, syscall.SIGKILL))
				r.must(nvim.Expect(fmt.Sprintf(`require("aide.host").pid() ~= %d`, host)))
				r.must(nvim.Quit())
			} else {
				nvim.Kill()
			}
			r.must(r.Poll(func() error { return dead(strconv.Itoa(host)) }))
			r.checkRemains(nvim.Records())
		})
	}
}

// The random points seldom fall inside a save, so this one kills at the first sign of a write.
func TestAKillInsideASaveLeavesTheFileWhole(t *testing.T) {
	r := newRig(t)
	kept := strings.Repeat(strings.Repeat("kept ", 200)+"\n", 8000)
	r.write("a.txt", kept+"before\n")
	r.Model.Queue(script.Call("edit_file", `{"path":"a.txt","old_string":"before","new_string":"after"}`))
	r.Model.Queue(script.Say("The end."))
	nvim := r.start(`vim.o.backupskip = ""; ` + harness.Setup())
	r.must(nvim.Lua(`vim.cmd.AIChat("go")`, nil))
	r.await(nvim, "AideRequestFinished")
	bytesOnDisk := func() (sum int64) {
		entries, _ := os.ReadDir(r.Project)
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && !info.IsDir() {
				sum += info.Size()
			}
		}
		return sum
	}
	before := bytesOnDisk()
	r.must(nvim.Lua(`vim.schedule(function() vim.cmd.AIApply() end)`, nil))
	for deadline := time.Now().Add(time.Minute); bytesOnDisk() == before; {
		if time.Now().After(deadline) {
			t.Fatal("nothing was saved")
		}
	}
	nvim.Kill()
	if data, _ := os.ReadFile(filepath.Join(r.Project, "a.txt")); string(data) != kept+"before\n" && string(data) != kept+"after\n" {
		t.Errorf("the file is half written: %d bytes", len(data))
	}
}

func (r rig) checkRemains(records []harness.Record) {
	acknowledged := func(event string) bool {
		return slices.ContainsFunc(records, func(record harness.Record) bool { return record.Text == event && record.Data["status"] != "error" })
	}
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(r.Project, name))
		if !errors.Is(err, fs.ErrNotExist) {
			r.must(err)
		}
		return string(data)
	}
	edited, made := read("a.txt"), read("b.txt")
	if edited != oldText && edited != newText || made != "" && made != created {
		r.t.Errorf("a file is half written: %d and %d bytes", len(edited), len(made))
	}
	db := store.New(r.Database(), r.must)
	defer db.Close()
	r.must(db.Check())
	root, err := filepath.EvalSymlinks(r.Project)
	r.must(err)
	// Each tool's change is applied by itself, so the set may still wait for the second.
	waiting, err := db.Adopt(root)
	r.must(err)
	applied, err := db.LastApplied(root)
	r.must(err)
	if acknowledged("AideApplied") && (edited != newText || applied == nil && waiting == nil) ||
		acknowledged("AideRequestFinished") && (made != created || applied == nil) {
		r.t.Error("an applied change is lost")
	}
	stored, err := db.Latest(root, "chat")
	if errors.Is(err, store.ErrNoSession) && !acknowledged("AideRequestFinished") {
		return
	}
	r.must(err)
	chat, err := session.Load(db, stored)
	r.must(err)
	if history := chat.History(); acknowledged("AideRequestFinished") && history[len(history)-1].Text() != "The end." {
		r.t.Errorf("a finished reply is lost: %+v", history)
	}
}

func TestEightNeovimsShareOneDatabase(t *testing.T) {
	const editors, turns = 8, 10
	r := newRig(t)
	var all []*harness.Nvim
	for range editors {
		all = append(all, r.start(harness.Setup()))
	}
	for range turns {
		for _, nvim := range all {
			r.Model.Queue(script.Say("one "), script.Say("two"))
			r.must(nvim.Lua(`vim.cmd.AIChat("go")`, nil))
		}
		for _, nvim := range all {
			r.await(nvim, "AideRequestFinished")
		}
	}
	for _, nvim := range all {
		r.must(nvim.Quit())
	}
	db, err := sql.Open("sqlite", r.Database())
	r.must(err)
	defer func() { r.must(db.Close()) }()
	var sessions, messages, calls int
	r.must(db.QueryRow("SELECT (SELECT count(*) FROM sessions), (SELECT count(*) FROM messages), (SELECT count(*) FROM usage WHERE op = 'chat')").
		Scan(&sessions, &messages, &calls))
	if sessions != editors || messages != 2*editors*turns || calls != editors*turns {
		t.Errorf("%d sessions, %d messages and %d calls are stored", sessions, messages, calls)
	}
}
