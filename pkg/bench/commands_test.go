package bench

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"aide/pkg/engine"
	"aide/pkg/harness"
)

// trial is one run of a row.
type trial struct {
	*rig
	scale    int    // times the usual size
	lines    []int  // the range that the command is given
	programs string // a folder that all trials share
	heard    int    // how many of the editor's records came before the command
	before   string // the screen at that time
}

// step is a part of a fixture, a scripted reply or a wait.
type step func(*trial)

func steps(all ...step) step {
	return func(t *trial) {
		for _, next := range all {
			next(t)
		}
	}
}

func nothing(*trial) {}

// row times one command. Its Lua function is given the same text, bang and range.
type row struct {
	name  string // the command less "AI", and perhaps "-variant"
	text  string
	given step // makes the input, at the trial's scale
	reply step // scripts the model
	until step // waits for the result
}

func (r row) command() string {
	command, _, _ := strings.Cut(r.name, "-")
	return command
}

type group struct {
	name string
	rows []row
}

func TestEveryCommandHasARow(t *testing.T) {
	untimed := map[string]bool{}
	for _, spec := range engine.Specs() {
		untimed[spec.Name] = true
	}
	for _, g := range table() {
		for _, r := range g.rows {
			name := strings.TrimSuffix(r.command(), "!")
			if _, known := untimed[name]; !known {
				t.Errorf("the row AI%s names no command", r.name)
			}
			untimed[name] = false
		}
	}
	for name, lacks := range untimed {
		if lacks {
			t.Errorf(":AI%s has no row in table_test.go", name)
		}
	}
}

// begin sets aside what has happened so far, so that none of it can end the next wait.
func (t *trial) begin() {
	t.must(t.nvim.Sync())
	records := t.nvim.Records()
	t.heard, t.before = len(records), t.nvim.Screen().String()
	for _, earlier := range records {
		if earlier.Kind == harness.Event && !earlier.Taken {
			t.await(earlier.Text)
		}
	}
}

func (t *trial) run(r row) cost {
	r.given(t)
	r.reply(t)
	t.begin()
	c := t.cost(func() {
		t.call(r.command(), r.text, t.lines...)
		r.until(t)
	})
	for _, record := range t.nvim.Records()[t.heard:] {
		if record.Kind == harness.Notification && leadingNumber(fmt.Sprint(record.Data["level"])) >= warningLevel {
			t.Fatalf("it timed a failure: %s", record.Text)
		}
	}
	return c
}

const warningLevel = 3

// outcome has a row's worst figures through either interface, at the usual and the large size.
type outcome struct {
	name         string
	usual, large cost
}

func worst(a, b cost) cost {
	return cost{max(a.took, b.took), max(a.held, b.held), max(a.busy, b.busy), max(a.editor, b.editor), max(a.host, b.host), max(a.hostMB, b.hostMB)}
}

// BenchmarkCommands times every row at the usual size and at $AIDE_BENCH_SCALE times that, and prints each group's worst as Markdown.
func BenchmarkCommands(b *testing.B) {
	large, err := strconv.Atoi(cmp.Or(os.Getenv("AIDE_BENCH_SCALE"), "10"))
	if err != nil || large < 2 {
		b.Fatal("AIDE_BENCH_SCALE must be a whole number above 1")
	}
	programs := b.TempDir()
	summary := fmt.Sprintf("\n| Group | Rows | Slowest | Usual | %d times | Held | Host |\n|---|---|---|---|---|---|---|\n", large)
	for _, g := range table() {
		var outcomes []outcome
		for _, r := range g.rows {
			worstAt := map[int]cost{}
			b.Run("AI"+r.name, func(b *testing.B) {
				each(b, []int{1, large}, func(rig *rig, scale int) {
					c := (&trial{rig: rig, scale: scale, programs: programs}).run(r)
					worstAt[scale] = worst(worstAt[scale], c)
					for unit, value := range map[string]float64{
						"took-ms": c.took, "held-ms": c.held, "busy-ms": c.busy, "editor-cpu-ms": c.editor, "host-cpu-ms": c.host, "host-MB": c.hostMB,
					} {
						rig.ReportMetric(value, unit)
					}
				})
			})
			if len(worstAt) > 0 {
				outcomes = append(outcomes, outcome{r.name, worstAt[1], worstAt[large]})
			}
		}
		if len(outcomes) > 0 {
			summary += summarize(g.name, outcomes)
		}
	}
	fmt.Println(summary)
}

func summarize(group string, outcomes []outcome) string {
	var all cost
	for _, o := range outcomes {
		all = worst(all, worst(o.usual, o.large))
	}
	slowest := slices.MaxFunc(outcomes, func(a, b outcome) int { return cmp.Compare(a.large.took, b.large.took) })
	return fmt.Sprintf("| %s | %d | `AI%s` | %.0f ms | %.0f ms | %.0f ms | %.0f MB |\n",
		group, len(outcomes), slowest.name, slowest.usual.took, slowest.large.took, all.held, all.hostMB)
}
