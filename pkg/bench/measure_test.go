package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// A callback that is due every millisecond is late by as long as the editor's thread was held. It is scheduled, since a
// bare timer also runs in the middle of a long search or redraw. The processor time in a gap shows the same on a busy machine.
const watch = `
	collectgarbage()
	local wall, cpu = vim.uv.hrtime(), os.clock()
	Watch = { timer = vim.uv.new_timer(), held = 0, busy = 0, began = cpu }
	Watch.timer:start(1, 1, vim.schedule_wrap(function()
		Watch.held, Watch.busy = math.max(Watch.held, (vim.uv.hrtime() - wall) / 1e6 - 1), math.max(Watch.busy, (os.clock() - cpu) * 1e3)
		wall, cpu = vim.uv.hrtime(), os.clock()
	end))`

const unwatch = `
	Watch.timer:close()
	return { Watch.held + 1e-9, Watch.busy + 1e-9, (os.clock() - Watch.began) * 1e3 + 1e-9 }`

// aftermath is how long the editor is watched after the work, for highlights and the last throttled update.
const aftermath = 40 * time.Millisecond

// cost is in milliseconds, but for the host's peak memory.
type cost struct{ took, held, busy, editor, host, hostMB float64 }

func (r *rig) cost(work func()) cost {
	r.must(r.nvim.Sync())
	r.lua(watch)
	hostBefore, began := r.hostCPU(), time.Now()
	work()
	took := time.Since(began)
	<-time.After(aftermath)
	var editor []float64
	r.must(r.nvim.Lua(unwatch, &editor))
	r.ReportMetric(0, "ns/op")
	return cost{float64(took.Microseconds()) / 1000, editor[0], editor[1], editor[2], max(r.hostCPU()-hostBefore, 0), r.host("VmHWM") / 1000}
}

// measure reports how long some work took, and the longest that it held the editor.
func (r *rig) measure(label string, work func()) {
	c := r.cost(work)
	r.ReportMetric(c.took, label+"-ms")
	r.ReportMetric(c.held, label+"-held-ms")
}

// threads reads a file of each of the host's threads from Linux's /proc. Elsewhere there are none, and their figures are zero.
func (r *rig) threads(file string) (texts []string) {
	var pid int
	r.must(r.nvim.Lua("return require('aide.host').pid()", &pid))
	paths, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/%s", pid, file))
	for _, path := range paths {
		data, _ := os.ReadFile(path) // a thread may have ended
		texts = append(texts, string(data))
	}
	return texts
}

func leadingNumber(text string) float64 {
	number, _ := strconv.ParseFloat(strings.Fields(text + " 0")[0], 64)
	return number
}

func (r *rig) hostCPU() (ms float64) {
	for _, schedule := range r.threads("schedstat") {
		ms += leadingNumber(schedule) / 1e6
	}
	return ms
}

// host reads a figure of the host's status. A count is summed over its threads, which share each size.
func (r *rig) host(field string) (value float64) {
	for _, status := range r.threads("status") {
		_, rest, _ := strings.Cut(status, "\n"+field+":")
		line, _, _ := strings.Cut(rest, "\n")
		if value += leadingNumber(line); strings.HasSuffix(line, "kB") {
			break
		}
	}
	return value
}
