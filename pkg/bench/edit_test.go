package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"aide/pkg/harness/script"
)

func BenchmarkEditUntilSent(b *testing.B) {
	each(b, []int{500, 50_000}, func(r *rig, lines int) {
		r.write("big.py", program(lines, 0))
		r.lua("vim.cmd.edit('big.py'); vim.fn.cursor(... / 2 + 2, 1)", lines)
		r.Model.Queue(script.Hold(""))
		r.measure("sent", func() {
			r.call("Edit", "add a check")
			r.sent(1)
		})
	})
}

// propose times a proposal from the end of its reply to the screen.
func (r *rig) propose(before, after string) {
	r.write("big.py", before)
	r.lua("vim.cmd.edit('big.py')")
	r.Model.Queue(script.Say(after), script.Hold("end"))
	r.call("Edit", "change it all", 1, strings.Count(before, "\n"))
	r.see("m return")
	r.measure("show", func() {
		_, err := r.Model.Release("end")
		r.must(err)
		r.await("AideReviewReady")
	})
}

func (r *rig) accept() {
	r.measure("accept", func() {
		r.call("Apply", "")
		r.await("AideApplied")
	})
	r.measure("undo", func() {
		r.call("Undo", "")
		r.await("AideApplied")
	})
	r.ReportMetric(r.host("VmHWM")/1000, "host-peak-MB")
}

func BenchmarkProposalOfManyHunks(b *testing.B) {
	each(b, []int{50, 5_000}, func(r *rig, changed int) {
		r.propose(program(changed*4, 0), program(changed*4, 1_000_000))
		r.accept()
	})
}

func BenchmarkProposalOfOneHunk(b *testing.B) {
	each(b, []int{50, 5_000}, func(r *rig, changed int) {
		var before, after strings.Builder
		for n := range changed {
			fmt.Fprintf(&before, "    return old(%d)\n", n)
			fmt.Fprintf(&after, "    return new(%d)\n", n)
		}
		r.propose(before.String(), after.String())
		r.accept()
	})
}

func BenchmarkKeystrokeWithReviews(b *testing.B) {
	each(b, []int{20, 200}, func(r *rig, hunks int) {
		const keys = 200
		typing := func() time.Duration {
			r.must(r.nvim.Type("ggjA"))
			began := time.Now()
			for range keys / 2 {
				r.must(r.nvim.Type("x"))
				r.must(r.nvim.Type("<BS>"))
			}
			defer func() { r.must(r.nvim.Type("<Esc>")) }()
			return time.Since(began)
		}
		r.propose(program(hunks*4, 0), program(hunks*4, 1_000_000))
		with := typing()
		r.call("Reject", "")
		r.await("AideRejected")
		r.ReportMetric(float64((with-typing()).Microseconds())/1000/keys, "extra-ms/key")
	})
}
