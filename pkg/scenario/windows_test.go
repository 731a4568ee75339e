package scenario

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"aide/pkg/harness"
	"aide/pkg/harness/script"
)

// upheavals are what a user does to windows and buffers. Neovim itself may refuse any of them.
var upheavals = []string{
	"only", "close", "split", "vsplit", "wincmd w", "wincmd p", "wincmd b", "wincmd J", "wincmd L", "wincmd T", "wincmd x",
	"tabnew", "tabclose", "tabonly", "tabnext", "enew", "edit a.py", "edit! a.py", "edit b.py", "edit", "edit!", "buffer #", "bnext",
	"bdelete!", "bwipeout!", "bunload!", "%bdelete!", "%bwipeout!", "bwipeout! aide://chat", "bdelete! aide://chat-input", "fclose!",
	"sbuffer aide://chat", "buffer aide://changes", "vertical resize 1", "copen", "setlocal winfixbuf", "undo", "normal! ggyyp",
}

var windowCommands = []string{
	"AIChat", "AIChatToggle", "AIPopChatToggle", "AIShowToggle", "AIChanges", "AIUsage", "AIChatSessions", "AIContext", "AISystem",
	"AIInspect", "AIRules", "AIApply", "AIReject", "AIRun", "AIUndo", "AIChatResume", "AIChatReset", "AICancel", "AIPlan", "AIWhy",
}

// askings are the commands that call the model, each with its reply.
var askings = []struct {
	command string
	reply   script.Step
}{
	{"AIChat talk", script.Say("## Hi\n```lua\nlocal x\n```\n")},
	{"AIChat write", script.Call("edit_file", `{"path":"b.py","old_string":"y =","new_string":"y = 1 +"}`)},
	{"AIChat run", script.Call("run_command", `{"command":"echo ran"}`)},
	{"1AIEdit change", script.Say("x = 2\n")},
	{"1AI why", script.Say("Because.")},
	{"1AIShow more", script.Say("More.")},
	{"AIQuick now", script.Say(strings.Repeat("A line.\n", 6))},
	{"1AIAgent plan", script.Say("1. Change a.py\n")},
	{"AICmd list", script.Say("ls")},
}

var ownFault = regexp.MustCompile(`\w\.\w+ failed: |fault of its own|\.lua:\d+`)

func TestNoOrderOfWindowsAndRepliesRaisesAnError(t *testing.T) {
	for seed := range uint64(8) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			r, random := newRig(t), rand.New(rand.NewPCG(seed, 7))
			r.write("a.py", "x = 0\n")
			r.write("b.py", "y = 0\n")
			for range 100 { // for the rounds after a call
				r.Model.Queue(script.Say("Done."))
			}
			nvim := r.start(harness.Setup(`{}`), "a.py")
			nvim.Allow(regexp.MustCompile("E36: ")) // Neovim's own, when a pane is put in a window of one row
			var done []string
			must := func(err error) {
				t.Helper()
				for _, record := range nvim.Records() {
					if err == nil && record.Kind == harness.Notification && ownFault.MatchString(record.Text) {
						err = fmt.Errorf("it said %q", record.Text)
					}
				}
				if err != nil {
					t.Fatalf("%v\nafter: %s\n%s", err, strings.Join(done, " | "), nvim.Report())
				}
			}
			for step := range 150 {
				command, code := upheavals[random.IntN(len(upheavals))], `pcall(vim.cmd, "silent " .. ...)`
				switch kind := random.IntN(10); {
				case kind < 2:
					asking, mark := askings[random.IntN(len(askings))], fmt.Sprintf(" <%d>", step)
					r.Model.When(mark, asking.reply)
					command, code = asking.command+mark, "vim.cmd(...)"
				case kind == 9 && step%3 == 0:
					size := [][2]int{{80, 24}, {100, 30}, {120, 40}}[random.IntN(3)]
					done = append(done, fmt.Sprint(size))
					must(nvim.Resize(size[0], size[1]))
				case kind < 5:
					command, code = windowCommands[random.IntN(len(windowCommands))], "vim.cmd(...)"
				}
				if strings.HasPrefix(strings.TrimPrefix(command, "%"), "b") { // Neovim can crash when this closes another tab's float
					must(nvim.Lua(`pcall(vim.cmd, "silent tabonly")`, nil))
				}
				done = append(done, command)
				must(nvim.Lua(code, nil, command))
				must(nvim.Sync())
			}
			must(nvim.Lua(`vim.cmd("AICancel")`, nil))
			must(nvim.Expect(`require("aide").status().running == 0`))
			r.Model.When("the last word", script.Say("Still here."))
			must(nvim.Lua(`vim.cmd("tabnew | AIChatReset | AIChat the last word")`, nil))
			must(nvim.Expect(`harness.text("aide://chat"):find("Still here") and vim.fn.bufwinid("^aide://chat$") > 0`))
		})
	}
}
