package scenario

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"aide/pkg/harness"
	"aide/pkg/harness/script"
)

// The stored changes name their files by absolute path, so the fixtures' project has a fixed one.
const (
	storedProject = "/tmp/aide-stored-project"
	storedText    = "one\ntwo\nthree\n"
)

func storedRig(t *testing.T, text string) rig {
	if resolved, _ := filepath.EvalSymlinks("/tmp"); resolved != "/tmp" {
		t.Skip("/tmp is a link here")
	}
	sandbox, err := harness.New(storedProject)
	if err != nil {
		t.Fatal(err)
	}
	r := rig{sandbox, t}
	t.Cleanup(func() {
		r.must(sandbox.Close())
		r.must(os.RemoveAll(storedProject))
	})
	r.write("a.txt", text)
	return r
}

func (r rig) run(nvim *harness.Nvim, command, until string) {
	r.t.Helper()
	r.must(nvim.Type(":" + command + "<CR>"))
	r.must(nvim.Expect(until))
}

// TestWriteAStoredDatabase makes the fixture of a new format, at the path in AIDE_NEW_FIXTURE.
func TestWriteAStoredDatabase(t *testing.T) {
	path := os.Getenv("AIDE_NEW_FIXTURE")
	if path == "" {
		t.Skip("AIDE_NEW_FIXTURE is not set")
	}
	r := storedRig(t, storedText)
	nvim := r.start(harness.Setup("{ providers = { m = { price = { input = 1000, output = 2000 } } } }"), "a.txt")
	r.Model.Queue(script.Say("ONE"))
	r.run(nvim, "1AIEdit shout", "require('aide').status().pending == 1")
	r.run(nvim, "AIApply", "vim.fn.getline(1) == 'ONE'")
	r.Model.Queue(script.Say("THREE"))
	r.run(nvim, "3AIEdit shout again", "require('aide').status().pending == 1")
	r.Model.Queue(script.Think("Look first."), script.Call("read_file", `{"path":"a.txt"}`))
	r.Model.Queue(script.Say("It counts to three, 世界."))
	r.run(nvim, "AIChat what is this?", "harness.text('aide://chat'):find('世界') and require('aide').status().running == 0")
	r.must(nvim.Quit())
	db, err := sql.Open("sqlite", r.Database())
	r.must(err)
	_, err = db.Exec("VACUUM INTO ?", path)
	r.must(err)
	r.must(db.Close())
}

func TestEachReleasedDatabaseOpensWhole(t *testing.T) {
	fixtures, _ := filepath.Glob("../../testdata/stored/*.db")
	if len(fixtures) == 0 {
		t.Fatal("there is no fixture")
	}
	for _, fixture := range fixtures {
		t.Run(filepath.Base(fixture), func(t *testing.T) {
			r := storedRig(t, strings.Replace(storedText, "one", "ONE", 1))
			data, err := os.ReadFile(fixture)
			r.must(err)
			r.must(os.MkdirAll(filepath.Dir(r.Database()), 0o700))
			r.must(os.WriteFile(r.Database(), data, 0o600))
			nvim := r.start(harness.Setup(), "a.txt")
			r.run(nvim, "AIUndo", "vim.fn.getline(1) == 'one'")
			r.run(nvim, "AIApply", "vim.fn.getline(3) == 'THREE'")
			r.run(nvim, "AIUsage all", `harness.text('aide://usage'):find('4 requests, cost $0.08', 1, true)`)
			r.run(nvim, "AIChatResume", `harness.text('aide://chat'):find('what is this.*Look first.*Read a.txt.*three, 世界')`)
			r.run(nvim, "AIChatSessions counts", `harness.text('aide://sessions'):find('what is this')`)
		})
	}
}
