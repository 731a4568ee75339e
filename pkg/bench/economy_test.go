package bench

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"aide/pkg/harness"
	"aide/pkg/harness/script"
	"aide/pkg/llm"
	"aide/pkg/prompt"
	"aide/pkg/syntax"
	"aide/pkg/text"
)

// sample is a real source file of 400 to 600 lines.
type sample struct {
	path  string
	lines []string
}

// eachTree runs a benchmark on the samples of Go's src, Neovim's runtime and Python's library.
func eachTree(b *testing.B, run func(b *testing.B, samples []sample)) {
	for _, tree := range [][]string{
		{".go", "sh", "-c", "echo $(go env GOROOT)/src"},
		{".lua", "nvim", "--clean", "--headless", "-c", "lua io.write(vim.env.VIMRUNTIME)", "-c", "quit"},
		{".py", "python3", "-c", "import sysconfig; print(sysconfig.get_path('stdlib'))"},
	} {
		b.Run(tree[0][1:], func(b *testing.B) {
			root, err := exec.Command(tree[1], tree[2:]...).Output()
			if err != nil {
				b.Skip(err)
			}
			var samples []sample
			err = filepath.WalkDir(strings.TrimSpace(string(root))+"/", func(path string, _ fs.DirEntry, err error) error {
				if filepath.Ext(path) == tree[0] && !strings.Contains(path, "test") && !strings.Contains(path, "-packages") {
					data, _ := os.ReadFile(path) // a folder has no lines
					if lines := text.Lines(text.Decode(data)); len(lines) >= 400 && len(lines) <= 600 {
						samples = append(samples, sample{path, lines})
					}
				}
				return err
			})
			if err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(len(samples)), "files")
			run(b, samples)
		})
	}
}

func saved(b *testing.B, label string, plain, thrifty int) {
	b.ReportMetric(100-100*float64(thrifty)/float64(plain), label+"-saved-%")
}

// BenchmarkReread changes the middle line of each sample between two reads.
func BenchmarkReread(b *testing.B) {
	eachTree(b, func(b *testing.B, samples []sample) {
		plain, thrifty := 0, 0
		for _, s := range samples {
			edited := slices.Clone(s.lines)
			edited[len(edited)/2] += " + 1"
			var history []llm.Message
			for i, lines := range [][]string{s.lines, edited} {
				var result strings.Builder
				for row := range lines {
					result.WriteString(prompt.Numbered(lines, 1, row) + "\n")
				}
				call := llm.NewCall(fmt.Sprint(i), "read_file", `{"path":"a"}`)
				history = append(history, llm.Message{Parts: []llm.Part{{Kind: llm.CallPart, Call: call}}},
					llm.Message{Parts: []llm.Part{llm.Result(call, result.String(), false)}})
			}
			plain, thrifty = plain+len(history[3].Parts[0].Text), thrifty+len(prompt.Rereads(history)[3].Parts[0].Text)
		}
		saved(b, "bytes", plain, thrifty)
	})
}

// Each answer has 2,000 bytes, and each summary 2,400, which is about the 350 words that its prompt allows.
var answer, summary = strings.Repeat("An answer.", 200), strings.Repeat("- A decision\n", 185)[:2400]

// chat holds a real chat, in each turn of which the model may read another sample, and gives each turn's first request's size.
func chat(b *testing.B, samples []sample, turns int, economy string) (sizes []int) {
	sandbox, err := harness.New("")
	if err != nil {
		b.Fatal(err)
	}
	r := &rig{B: b, Sandbox: sandbox}
	defer func() { r.must(sandbox.Close()) }()
	r.nvim, err = sandbox.Start(harness.Options{Init: harness.Setup("{ economy = " + economy + " }")})
	r.must(err)
	const asksSummary = "Write the new summary"
	r.Model.When(asksSummary, script.Say(summary))
	for turn := range turns {
		if len(samples) > 0 {
			s := samples[turn%len(samples)]
			name := fmt.Sprint(turn, filepath.Base(s.path))
			r.write(name, text.Join(s.lines))
			r.Model.Queue(script.Call("read_file", fmt.Sprintf(`{"path":%q}`, name)))
		}
		r.Model.Queue(script.Say(answer))
		first := len(r.Model.Requests())
		r.call("Chat", "How does the next file work?")
		r.await("AideRequestFinished")
		r.lua("assert(vim.wait(20000, function() return require('aide').status().running == 0 end, 1))")
		sent := r.Model.Requests()
		if sizes = append(sizes, len(sent[first].Body)); strings.Contains(sent[len(sent)-1].Text(), asksSummary) {
			r.Model.When(asksSummary, script.Say(summary))
		}
	}
	return sizes
}

func longChat(b *testing.B, samples []sample) {
	plain := chat(b, samples, 20, "{ summaries = false, collapse_after = 0, rereads = false }")
	thrifty := chat(b, samples, 200, "{}")
	saved(b, "turn-20", plain[19], thrifty[19])
	b.ReportMetric(float64(plain[19])/1000, "turn-20-plain-KB")
	b.ReportMetric(float64(thrifty[19])/1000, "turn-20-KB")
	b.ReportMetric(float64(thrifty[199])/1000, "turn-200-KB")
	b.ReportMetric(float64(slices.Max(thrifty))/1000, "largest-KB")
}

// BenchmarkLongChat compares requests under the default options with those that carry the whole history.
func BenchmarkLongChat(b *testing.B) {
	eachTree(b, longChat)
	b.Run("prose", func(b *testing.B) { longChat(b, nil) })
}

type arguments = map[string]any

func written(call arguments) int {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(call) // plain data always encodes
	return llm.Tokens(encoded.Len())
}

// BenchmarkStructuralEdits counts what a model writes to replace each function of the samples by name, beside quoting it,
// and to rename it, beside quoting each line of its own file that has the name. Lua's parser is Neovim's, so it is left out.
func BenchmarkStructuralEdits(b *testing.B) {
	eachTree(b, func(b *testing.B, samples []sample) {
		tokens := map[string]int{}
		for _, s := range samples {
			name, filetype := filepath.Base(s.path), syntax.Filetype(s.path)
			if filetype == "lua" {
				b.Skip("no parser")
			}
			for _, f := range (syntax.Parser{}).Outline(b.Context(), filetype, text.Join(s.lines)) {
				if f.Kind != syntax.Function && f.Kind != syntax.Method {
					continue
				}
				code := text.Join(s.lines[f.Start:f.End])
				tokens["quoted"] += written(arguments{"path": name, "old_string": code, "new_string": code})
				tokens["named"] += written(arguments{"path": name, "symbol": f.Name, "new_string": code})
				short, lines := f.Name[strings.LastIndex(f.Name, ".")+1:], map[string]arguments{}
				word := regexp.MustCompile(`\b` + regexp.QuoteMeta(short) + `\b`)
				for _, line := range s.lines {
					if strings.Contains(line, short) && word.MatchString(line) {
						lines[line] = arguments{"old_string": strings.TrimSpace(line), "new_string": strings.TrimSpace(line)}
					}
				}
				tokens["by line"] += written(arguments{"path": name, "edits": slices.Collect(maps.Values(lines))})
				tokens["renamed"] += written(arguments{"path": name, "symbol": f.Name, "new_name": f.Name})
			}
		}
		saved(b, "replace", tokens["quoted"], tokens["named"])
		saved(b, "rename", tokens["by line"], tokens["renamed"])
	})
}
