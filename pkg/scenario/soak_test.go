package scenario

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"aide/pkg/harness"
	"aide/pkg/harness/script"
)

// load is what a long day of use could leave behind.
type load struct {
	Goroutines, HostKB, LuaKB int
	// Editor counts its buffers, extmarks, timers, autocommands and the host's children.
	Editor string
}

const measureLoad = `
	local host = require("aide.host")
	local goroutines, live = host.request("health", {}).host[1].message:match("(%d+) goroutines and (%d+) KB")
	local marks, timers = 0, 0
	for _, buf in ipairs(vim.api.nvim_list_bufs()) do
		if not vim.api.nvim_buf_get_name(buf):find("^aide:") then
			marks = marks + #vim.api.nvim_buf_get_extmarks(buf, -1, 0, -1, {})
		end
	end
	collectgarbage()
	vim.uv.walk(function(handle) timers = timers + (handle:get_type() == "timer" and not handle:is_closing() and 1 or 0) end)
	local editor = ("%d buffers, %d extmarks, %d timers, %d autocommands, %d children"):format(
		#vim.api.nvim_list_bufs(), marks, timers, #vim.api.nvim_get_autocmds({}), #vim.api.nvim_get_proc_children(host.pid()))
	return { Goroutines = tonumber(goroutines), HostKB = tonumber(live), LuaKB = math.floor(collectgarbage("count")), Editor = editor }`

type soak struct {
	rig
	nvim   *harness.Nvim
	random *rand.Rand
	count  int
}

// request makes one request of some kind, and cancels a third of them while the reply or a command is under way.
func (s *soak) request() {
	s.count++
	run := func(command string) { s.must(s.nvim.Lua("vim.cmd(...)", nil, command)) }
	reply, cancels := []script.Step{script.Say(fmt.Sprintf("x = %d\n", s.count))}, s.random.IntN(3) == 0
	kind, before := s.random.IntN(5), len(s.Model.Requests())
	switch {
	case kind == 3:
		s.Model.Queue(script.Call("read_file", `{"path":"a.py"}`), script.Call("grep", `{"pattern":"x"}`))
		before++
	case kind == 4 && cancels:
		reply = []script.Step{script.Call("run_command", `{"command":"echo running$((1+1)); cat /dev/zero > /dev/null"}`)}
	case kind == 4:
		s.Model.Queue(script.Call("run_command", `{"command":"echo done"}`))
	}
	if cancels && kind != 4 {
		reply = append(reply, script.Hold(""))
	}
	s.Model.Queue(reply...)
	run([]string{"1AIEdit change", "1AIExplain", "AIChat hello", "AIChat look", "AIChat run"}[kind])
	if cancels {
		s.must(s.Wait(func() error {
			return harness.Unless(len(s.Model.Requests()) > before, "no request\n%s", s.nvim.Report())
		}))
		if kind == 4 {
			s.must(s.nvim.Expect(`harness.text("aide://chat"):find("running2\n$")`))
		}
		run("AICancel")
	}
	if status := s.await(s.nvim, "AideRequestFinished").Data["status"]; status != map[bool]string{true: "cancelled", false: "done"}[cancels] {
		s.t.Fatalf("request %d ended as %s\n%s", s.count, status, s.nvim.Report())
	}
	if kind == 0 && !cancels {
		answer := s.random.IntN(2)
		run([]string{"AIApply", "AIReject"}[answer])
		s.await(s.nvim, []string{"AideApplied", "AideRejected"}[answer])
	}
	if s.count%10 == 0 {
		run("AIChatReset")
	}
	s.must(s.nvim.Lua(`require("aide.layout").close("answer"); vim.cmd.wincmd("t")`, nil))
}

func (s *soak) load() (l load) {
	s.must(s.nvim.Lua(measureLoad, &l))
	return l
}

func TestASoakLeaksNothing(t *testing.T) {
	r := newRig(t)
	binary := filepath.Join(t.TempDir(), "aide")
	if output, err := exec.Command("go", "build", "-race", "-trimpath", "-o", binary, "../../cmd/aide").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	r.write("a.py", "x = 0\n")
	r.Env = append(r.Env, "GORACE=halt_on_error=1")
	s := &soak{rig: r, random: rand.New(rand.NewPCG(3, 4))}
	s.nvim = r.start(fmt.Sprintf(`require("aide.host").binary = %q; `, binary)+harness.Setup(`{ safety = { commands = "auto" } }`), "a.py")
	for range 200 {
		s.request()
	}
	s.must(s.nvim.Expect(`require("aide").status().running == 0`))
	warm := s.load()
	for range 800 {
		s.request()
	}
	s.must(s.Poll(func() error {
		now := s.load()
		return harness.Unless(now.Goroutines <= warm.Goroutines+2 && now.HostKB < warm.HostKB+500 && now.LuaKB < warm.LuaKB+1000 &&
			now.Editor == warm.Editor && strings.Contains(now.Editor, " 0 extmarks, 0 timers") && strings.HasSuffix(now.Editor, " 0 children"),
			"after 200 requests: %+v\nafter 1000: %+v", warm, now)
	}))
	t.Logf("after 200 requests: %+v; after 1000: %+v", warm, s.load())
}
