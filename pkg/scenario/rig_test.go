package scenario

import (
	"os"
	"path/filepath"
	"testing"

	"aide/pkg/harness"
)

// rig is a sandbox for the tests that need loops, which scripts lack.
type rig struct {
	*harness.Sandbox
	t *testing.T
}

func newRig(t *testing.T) rig {
	sandbox, err := harness.New("")
	if err != nil {
		t.Fatal(err)
	}
	r := rig{sandbox, t}
	t.Cleanup(func() { r.must(sandbox.Close()) })
	return r
}

func (r rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r rig) start(init string, files ...string) *harness.Nvim {
	r.t.Helper()
	nvim, err := r.Start(harness.Options{Init: init, Args: files})
	r.must(err)
	return nvim
}

func (r rig) write(name, content string) {
	r.must(os.WriteFile(filepath.Join(r.Project, name), []byte(content), 0o644))
}

func (r rig) await(nvim *harness.Nvim, event string) harness.Record {
	r.t.Helper()
	record, err := nvim.Await(event, nil)
	if err != nil {
		r.t.Fatalf("%v\n%s", err, nvim.Report())
	}
	return record
}
