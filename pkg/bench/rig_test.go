package bench

import (
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"aide/pkg/editor"
	"aide/pkg/harness"
	"aide/pkg/store"
)

// rig is one fresh Neovim with a warm host.
type rig struct {
	*testing.B
	*harness.Sandbox
	nvim  *harness.Nvim
	byLua bool
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// each runs a benchmark at each size, through both interfaces.
func each(b *testing.B, sizes []int, run func(r *rig, size int)) {
	for _, size := range sizes {
		for _, way := range []string{"command", "lua"} {
			b.Run(fmt.Sprint(size, "/", way), func(b *testing.B) {
				sandbox, err := harness.New("")
				if err != nil {
					b.Fatal(err)
				}
				r := &rig{B: b, Sandbox: sandbox, byLua: way == "lua"}
				defer func() { r.must(sandbox.Close()) }()
				r.nvim, err = sandbox.Start(harness.Options{Init: harness.Setup("{ providers = { m = { context_window = 5000000 } } }")})
				r.must(err)
				r.must(r.nvim.Resize(200, 50))
				r.call("Usage", "")
				r.see("No request")
				r.must(r.nvim.Type("q"))
				run(r, size)
			})
		}
	}
}

func (r *rig) lua(code string, args ...any) { r.Helper(); r.must(r.nvim.Lua(code, nil, args...)) }

// configure merges a Lua table, in which `...` stands for args, into the options.
func (r *rig) configure(table string, args ...any) {
	r.Helper()
	r.lua("require('aide').setup(vim.tbl_deep_extend('force', require('aide.config').get(), "+table+"))", args...)
}

// call gives a command, whose name may end in "!", with an optional first and last line.
func (r *rig) call(name, text string, lines ...int) {
	r.Helper()
	name, bang := strings.CutSuffix(name, "!")
	name, code := "AI"+name, "vim.cmd({ cmd = name, args = { text ~= '' and text or nil }, bang = bang, range = range[1] and range })"
	if r.byLua {
		name, code = editor.OpName(name[2:]), "require('aide')[name]({ text = text, bang = bang, range = range[1] and range })"
	}
	if name == "tools" { // that function gives the tools' module
		code = "require('aide').tools().show()"
	}
	r.lua("local name, text, bang, range = ...; "+code, name, text, bang, append([]int{}, lines...))
}

// until waits for a state, and describes the editor if it never comes.
func (r *rig) until(what string, holds func() bool) {
	r.Helper()
	if err := r.Wait(func() error { return harness.Unless(holds(), "no %s", what) }); err != nil {
		r.Fatalf("%v\n%s", err, r.nvim.Report())
	}
}

func (r *rig) await(event string) harness.Record {
	r.Helper()
	record, err := r.nvim.Await(event, nil)
	if err != nil {
		r.Fatalf("%v\n%s", err, r.nvim.Report())
	}
	return record
}

func (r *rig) see(text string) {
	r.Helper()
	r.until(strconv.Quote(text), func() bool { return strings.Contains(r.nvim.Screen().String(), text) })
}

func (r *rig) sent(count int) {
	r.Helper()
	r.until(fmt.Sprint("request ", count), func() bool { return len(r.Model.Requests()) >= count })
}

func (r *rig) write(name, content string) {
	path := filepath.Join(r.Project, name)
	r.must(os.MkdirAll(filepath.Dir(path), 0o755))
	r.must(os.WriteFile(path, []byte(content), 0o644))
}

func (r *rig) git(args ...string) {
	command := exec.Command("git", args...)
	command.Dir, command.Env = r.Project, r.Env
	r.must(command.Run())
}

// fill writes to the host's database, as months of use would have.
func (r *rig) fill(query string, args ...any) {
	db, err := sql.Open("sqlite", r.Database())
	r.must(err)
	r.must(store.Transact(db, func(tx *sql.Tx) error {
		_, err := tx.Exec(query, args...)
		return err
	}))
	r.must(db.Close())
}

// program is Python of about that many lines. Each seed differs from the others in one line of every four.
func program(lines, seed int) string {
	var source strings.Builder
	for n := range lines / 4 {
		fmt.Fprintf(&source, "def handler_%d(request):\n    value = request.load(%d)\n    return value + %d\n\n", n, n*7, n+seed)
	}
	return source.String()
}
