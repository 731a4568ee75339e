package bench

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"aide/pkg/harness/script"
)

func BenchmarkChanges(b *testing.B) {
	each(b, []int{5, 200}, func(r *rig, files int) {
		var calls []script.Step
		for n := range files {
			r.write(fmt.Sprintf("module%d.py", n), program(400, 0))
			calls = append(calls, script.Call("edit_file", fmt.Sprintf(`{"path":"module%d.py","old_string":"load(350)","new_string":"load(0)"}`, n)))
		}
		r.Model.Queue(calls...)
		r.Model.Queue(script.Say("Done."))
		r.measure("staged", func() {
			r.call("Chat", "change them all")
			r.await("AideRequestFinished")
		})
		r.measure("listed", func() {
			r.call("Changes", "")
			r.see("Waiting for you")
		})
		r.measure("accept", func() {
			r.call("Apply", "")
			r.await("AideApplied")
		})
	})
}

func goSources(r *rig) string {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	r.must(err)
	return filepath.Join(strings.TrimSpace(string(root)), "src")
}

// BenchmarkGrep looks for a name that stands nowhere, so that every file is read. The size is 1 for net/, and 2 for all.
func BenchmarkGrep(b *testing.B) {
	each(b, []int{1, 2}, func(r *rig, size int) {
		const pattern = `func \w+NoSuchThing\(`
		tree := filepath.Join(goSources(r), map[int]string{1: "net"}[size])
		r.must(exec.Command("cp", "-R", tree+"/.", r.Project).Run())
		r.measure("grep", func() {
			r.call("Tool", fmt.Sprintf(`grep {"pattern":%q}`, pattern))
			r.see("o match")
		})
		if _, err := exec.LookPath("rg"); err == nil {
			began := time.Now()
			_ = exec.Command("rg", pattern, r.Project).Run() // it fails when nothing matches
			r.ReportMetric(float64(time.Since(began).Microseconds())/1000, "ripgrep-ms")
		}
	})
}

func BenchmarkCompletion(b *testing.B) {
	each(b, []int{100, 100_000}, func(r *rig, files int) {
		for n := range files {
			r.write(fmt.Sprintf("part%d/unit%d/file%d.py", n/2000, n/50, n), "")
		}
		complete := func() {
			r.must(r.nvim.Expect(`#vim.fn.getcompletion("AIEdit see @part0/unit1/fi", "cmdline") > 0`))
		}
		r.measure("first", complete)
		r.measure("next", complete)
	})
}

func BenchmarkReviewDiffUntilSent(b *testing.B) {
	each(b, []int{200, 20_000}, func(r *rig, lines int) {
		for seed := range 2 {
			for n := range lines / 100 {
				r.write(fmt.Sprintf("module%d.py", n), program(80, seed*1000))
			}
			if seed == 0 {
				r.git("add", ".")
				r.git("commit", "-m", "first")
			}
		}
		r.Model.Queue(script.Hold(""))
		r.measure("sent", func() {
			r.call("ReviewDiff", "")
			r.sent(1)
		})
	})
}

// BenchmarkIdleAfterUse looks at the host five seconds after an edit, a chat with tools, and a search of the project.
func BenchmarkIdleAfterUse(b *testing.B) {
	each(b, []int{10, 1_000}, func(r *rig, files int) {
		for n := range files {
			r.write(fmt.Sprintf("module%d.py", n), program(400, n))
		}
		r.lua("vim.cmd.edit('module0.py')")
		r.Model.Queue(script.Say("x = 1"))
		r.Model.Queue(script.Call("grep", `{"pattern":"handler_7\\("}`), script.Call("read_file", `{"path":"module1.py"}`))
		r.Model.Queue(script.Say(reply))
		r.Model.Queue(script.Say(reply))
		for _, name := range []string{"Edit", "Chat", "SearchProject"} {
			r.call(name, "the handler that loads a request")
			r.await("AideRequestFinished")
		}
		<-time.After(5 * time.Second)
		before := r.host("voluntary_ctxt_switches")
		<-time.After(2 * time.Second)
		r.ReportMetric(0, "ns/op")
		r.ReportMetric(r.host("voluntary_ctxt_switches")-before, "wakeups")
		r.ReportMetric(r.host("VmRSS")/1000, "host-MB")
		r.ReportMetric(r.host("RssAnon")/1000, "host-private-MB")
	})
}
