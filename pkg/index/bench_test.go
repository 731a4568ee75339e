package index

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"aide/pkg/project"
	"aide/pkg/syntax"
	"aide/pkg/text"
)

// The weights were tuned on seed 1, less the questions of this one.
const reportedSeed = 2

type realTree struct {
	name, extension string
	locate          []string
	below           string
}

var realTrees = []realTree{
	{"go", ".go", []string{"go", "env", "GOROOT"}, "src"},
	{"neovim", ".lua", []string{"nvim", "--clean", "--headless", "-c", "lua io.write(vim.env.VIMRUNTIME)", "-c", "quit"}, ""},
	{"python", ".py", []string{"python3", "-c", "import sysconfig; print(sysconfig.get_path('stdlib'))"}, ""},
}

func (r realTree) open(b *testing.B) *project.Project {
	out, err := exec.Command(r.locate[0], r.locate[1:]...).Output()
	root, missing := filepath.EvalSymlinks(filepath.Join(strings.TrimSpace(string(out)), r.below))
	if err != nil || missing != nil {
		b.Skipf("no %s tree here", r.name)
	}
	return project.New(root, project.Options{Ignore: []string{"site-packages"}})
}

// sources gives the files in the tree's language that have from least to most lines.
func (r realTree) sources(b *testing.B, least, most int) (sources []string) {
	p := r.open(b)
	names, err := p.Files(b.Context())
	must(b, err)
	for _, name := range names {
		if filepath.Ext(name) == r.extension {
			source, _ := project.ReadText(p.Root + "/" + name)
			if lines := strings.Count(source, "\n"); least <= lines && lines <= most {
				sources = append(sources, source)
			}
		}
	}
	return sources
}

func usage() (cpu time.Duration, peakMB float64) {
	var u syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &u)
	if peakMB = float64(u.Maxrss) / 1024; runtime.GOOS == "darwin" {
		peakMB /= 1024
	}
	return time.Duration(u.Utime.Nano() + u.Stime.Nano()), peakMB
}

// timed reports the mean time of some work, on the clock and on the processors.
func timed(b *testing.B, name string, times int, work func(i int)) {
	start := time.Now()
	before, _ := usage()
	for i := range times {
		work(i)
	}
	after, _ := usage()
	b.ReportMetric(time.Since(start).Seconds()*1000/float64(times), name+"-ms")
	b.ReportMetric((after-before).Seconds()*1000/float64(times), name+"-cpu-ms")
}

// BenchmarkBuild comes first, since its memory figures are the whole process's.
func BenchmarkBuild(b *testing.B) {
	p := realTrees[0].open(b)
	for b.Loop() {
		x := Open(b.TempDir(), p, syntax.Parser{}, Options{})
		query := Query{Text: "parse a duration string"}
		timed(b, "build", 1, func(int) {
			timed(b, "first-search", 1, func(int) { search(b, x, query) })
			x.background.Wait()
		})
		must(b, x.failure)
		_, peak := usage()
		b.ReportMetric(peak, "peak-MB")
		timed(b, "refresh", 5, func(int) { must(b, x.use(b.Context(), project.Query{}, func(*snapshot) error { return nil })) })
		timed(b, "refresh+query", 5, func(int) { search(b, x, query) })
		x.background.Wait()
		timed(b, "map", 1, func(int) { x.Map(b.Context(), []string{"net/http/server.go"}, 1000) })
		x.background.Wait()
		resident, err := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(os.Getpid())).Output()
		must(b, err)
		idle, err := strconv.ParseFloat(strings.TrimSpace(string(resident)), 64)
		must(b, err)
		b.ReportMetric(idle/1024, "idle-MB")
		// The rest is the program's own code, which hosts share and the system can drop.
		status, _ := os.ReadFile("/proc/self/status")
		if private := regexp.MustCompile(`RssAnon:\s*(\d+)`).FindSubmatch(status); private != nil {
			idle, _ = strconv.ParseFloat(string(private[1]), 64)
			b.ReportMetric(idle/1024, "idle-private-MB")
		}
		info, err := os.Stat(x.path)
		must(b, err)
		b.ReportMetric(float64(info.Size())/(1<<20), "disk-MB")
		x.Close()
	}
}

func percent(part, all int) float64 { return 100 * float64(part) / float64(all) }

// BenchmarkOutline measures the bytes saved on every file of 400 to 600 lines. Lua gets the plain outline.
func BenchmarkOutline(b *testing.B) {
	for _, tree := range realTrees {
		b.Run(tree.name, func(b *testing.B) {
			sources := tree.sources(b, 400, 600)
			for b.Loop() {
				before, after := 0, 0
				for _, source := range sources {
					before += len(source)
					after += len(Outline(b.Context(), syntax.Parser{}, syntax.Filetype(tree.extension), source))
				}
				b.ReportMetric(100-percent(after, before), "%saved")
				b.ReportMetric(float64(len(sources)), "files")
			}
		})
	}
}

var (
	letters   = regexp.MustCompile(`\w+`)
	docString = regexp.MustCompile(`(?s)^\s*r?"""(.*?)"""`)
)

// questionFrom is a comment's first sentence less the function's name, or empty if under five words are left.
func questionFrom(comment, name string) string {
	sentence, _, _ := strings.Cut(strings.Join(strings.Fields(comment), " "), ". ")
	words := slices.DeleteFunc(letters.FindAllString(sentence, 30), func(word string) bool { return strings.EqualFold(word, name) })
	if len(words) < 5 {
		return ""
	}
	return strings.Join(words, " ")
}

// withoutComment blanks a function's comment or docstring in lines, and gives its text.
func withoutComment(lines []string, s syntax.Symbol) string {
	from, to := s.DocStart, s.Start
	if doc := docString.FindString(text.Join(lines[s.Start+1 : s.End])); doc != "" {
		from, to = s.Start+1, s.Start+2+strings.Count(doc, "\n")
	}
	comment, _, _ := strings.Cut(text.Join(lines[from:to]), "@") // where Lua's annotations begin
	clear(lines[from:to])
	return comment
}

// BenchmarkBest asks for one function in each of up to 200 files of 400 to 2,000 lines, by the comment that it
// takes out. It keeps the best four chunks.
func BenchmarkBest(b *testing.B) {
	for _, tree := range realTrees {
		b.Run(tree.name, func(b *testing.B) {
			sources, filetype := tree.sources(b, 400, 2000), syntax.Filetype(tree.extension)
			for b.Loop() {
				random := rand.New(rand.NewPCG(reportedSeed, 0))
				asked, kept, before, after := 0, 0, 0, 0
				for _, i := range random.Perm(len(sources)) {
					if asked == 200 {
						break
					}
					symbols := syntax.Parser{}.Outline(b.Context(), filetype, sources[i])
					for _, j := range random.Perm(len(symbols)) {
						s, lines := symbols[j], text.Lines(sources[i])
						question := questionFrom(withoutComment(lines, s), lastName(s.Name))
						if question == "" || s.Kind != syntax.Function && s.Kind != syntax.Method {
							continue
						}
						source := text.Join(lines)
						best := Best(b.Context(), syntax.Parser{}, filetype, source, question, 4)
						for _, chunk := range best {
							after += len(chunk.Text)
						}
						if slices.ContainsFunc(best, func(c Chunk) bool { return c.Start < s.End && s.Start < c.End }) {
							kept++
						}
						asked, before = asked+1, before+len(source)
						break
					}
				}
				b.ReportMetric(100-percent(after, before), "%saved")
				b.ReportMetric(percent(kept, asked), "%kept")
				b.ReportMetric(float64(asked), "questions")
			}
		})
	}
}
