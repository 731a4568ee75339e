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
	"time"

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

// call gives a command, with an optional first and last line.
func (r *rig) call(name, text string, lines ...int) {
	r.Helper()
	if r.byLua {
		r.lua("local op, text, range = ...; require('aide')[op]({ text = text, range = range[1] and range })", editor.OpName(name), text, append([]int{}, lines...))
		return
	}
	r.lua("local name, text, range = ...; vim.cmd({ cmd = name, args = { text ~= '' and text or nil }, range = range[1] and range })",
		"AI"+name, text, append([]int{}, lines...))
}

func (r *rig) await(event string) {
	r.Helper()
	_, err := r.nvim.Await(event, nil)
	r.must(err)
}

func (r *rig) see(text string) {
	r.Helper()
	r.must(r.Wait(func() error {
		screen := r.nvim.Screen().String()
		return harness.Unless(strings.Contains(screen, text), "no %q in\n%s\n%s", text, screen, r.nvim.Report())
	}))
}

func (r *rig) sent(count int) {
	r.Helper()
	r.must(r.Wait(func() error {
		return harness.Unless(len(r.Model.Requests()) >= count, "no request %d\n%s", count, r.nvim.Report())
	}))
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

// A timer that is due every millisecond is late by as long as the editor's thread was held.
const watchStalls = `
	local last = vim.uv.hrtime()
	Stall, Watch = 0, vim.uv.new_timer()
	Watch:start(1, 1, function()
		local now = vim.uv.hrtime()
		Stall, last = math.max(Stall, (now - last) / 1e6 - 1), now
	end)`

// measure reports how long some work took, and the longest that it held the editor.
func (r *rig) measure(label string, work func()) {
	r.must(r.nvim.Sync())
	r.lua("collectgarbage()" + watchStalls)
	began := time.Now()
	work()
	took := time.Since(began)
	var stall float64
	r.must(r.nvim.Lua("vim.wait(3); Watch:close(); return Stall + 1e-9", &stall))
	r.ReportMetric(0, "ns/op")
	r.ReportMetric(float64(took.Microseconds())/1000, label+"-ms")
	r.ReportMetric(stall, label+"-stall-ms")
}

// host reads a figure of the host's process from Linux's /proc, and is zero elsewhere. A count is summed over its threads.
func (r *rig) host(field string) (value float64) {
	var pid int
	r.must(r.nvim.Lua("return require('aide.host').pid()", &pid))
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/status", pid))
	for _, thread := range threads {
		status, _ := os.ReadFile(thread)
		_, rest, _ := strings.Cut(string(status), "\n"+field+":")
		words := strings.Fields(rest + " 0 0")
		number, _ := strconv.ParseFloat(words[0], 64)
		if value += number; words[1] == "kB" {
			break
		}
	}
	return value
}

// program is Python of about that many lines. Each seed differs from the others in one line of every four.
func program(lines, seed int) string {
	var source strings.Builder
	for n := range lines / 4 {
		fmt.Fprintf(&source, "def handler_%d(request):\n    value = request.load(%d)\n    return value + %d\n\n", n, n*7, n+seed)
	}
	return source.String()
}
