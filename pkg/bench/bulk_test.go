package bench

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"
)

// BenchmarkBulkEdit edits 200 quickfix entries in ten files, against a server that takes 200 ms for each.
func BenchmarkBulkEdit(b *testing.B) {
	const entries, files, latency = 200, 10, 200 * time.Millisecond
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.Method != http.MethodPost {
			http.NotFound(w, request)
			return
		}
		_, _ = io.Copy(io.Discard, request.Body)
		time.Sleep(latency)
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, `data: {"choices":[{"delta":{"content":"def handler(request):\n    return 0"},"finish_reason":"stop"}]}`+"\n\ndata: [DONE]\n\n")
	}))
	defer server.Close()
	each(b, []int{4, 16}, func(r *rig, parallel int) {
		for n := range files {
			r.write(fmt.Sprintf("part%d.py", n), program(entries/files*4, 0))
		}
		r.configure("{ providers = { m = { base_url = ... } }, edit = { parallel = select(2, ...) } }", server.URL, parallel)
		r.lua(`vim.cmd("vimgrep /request.load/ *.py")`)
		r.measure("estimate", func() {
			r.call("EditAll", "return zero")
			r.see("Edit 200 places in 10 files")
		})
		var took time.Duration
		r.measure("edit", func() {
			began := time.Now()
			r.call("Run", "")
			r.await("AideApplied")
			r.await("AideRequestFinished")
			took = time.Since(began)
		})
		r.call("Apply", "")
		r.await("AideApplied")
		r.lua(`vim.cmd("silent vimgrep /return 0/j *.py"); assert(#vim.fn.getqflist() == ...)`, entries)
		ratio := float64(took) / float64(time.Duration((entries+parallel-1)/parallel)*latency)
		if r.ReportMetric(ratio, "of-ideal"); ratio > 1.2 {
			r.Errorf("it took %.2f times the ideal, where 1.2 is the most", ratio)
		}
	})
}
