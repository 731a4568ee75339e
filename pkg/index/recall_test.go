package index

import (
	"go/ast"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"aide/pkg/project"
)

// function is one of Go's, with the question made from its comment, if it can be asked for.
type function struct {
	file, name, question string
	start, end           int
	words                []string
}

// copyWithoutComments copies Go's tree with the comments of its Go files blanked, and lists their functions.
func copyWithoutComments(b *testing.B, root string) (functions []function) {
	p := realTrees[0].open(b)
	names, err := p.Files(b.Context())
	must(b, err)
	for _, name := range names {
		source, err := os.ReadFile(p.Root + "/" + name)
		must(b, err)
		if positions := token.NewFileSet(); filepath.Ext(name) == ".go" {
			parsed, _ := parser.ParseFile(positions, name, source, parser.ParseComments|parser.SkipObjectResolution)
			at := func(pos token.Pos) token.Position { return positions.PositionFor(pos, false) }
			for _, group := range parsed.Comments {
				for i := at(group.Pos()).Offset; i < at(group.End()).Offset; i++ {
					if source[i] != '\n' {
						source[i] = ' '
					}
				}
			}
			for _, declaration := range parsed.Decls {
				if d, ok := declaration.(*ast.FuncDecl); ok && d.Body != nil && at(d.End()).Offset > at(d.Pos()).Offset {
					f := function{file: name, name: d.Name.Name, start: at(d.Pos()).Line - 1, end: at(d.End()).Line}
					if !strings.HasSuffix(name, "_test.go") && !strings.Contains(name, "testdata/") {
						f.question = questionFrom(d.Doc.Text(), f.name)
					}
					f.words = strings.FieldsFunc(strings.ToLower(string(source[at(d.Pos()).Offset:at(d.End()).Offset])),
						func(r rune) bool { return r != '_' && (r < 'a' || r > 'z') && (r < '0' || r > '9') })
					slices.Sort(f.words)
					f.words = slices.Clone(slices.Compact(f.words))
					functions = append(functions, f)
				}
			}
		}
		write(b, root, name, string(source))
	}
	return functions
}

// sample picks 200 functions whose questions fit no other.
func sample(functions []function, seed uint64) (picked []function) {
	askers := map[string]int{}
	for _, f := range functions {
		askers[f.question]++
	}
	for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(functions)) {
		if askers[functions[i].question] == 1 && len(picked) < 200 {
			picked = append(picked, functions[i])
		}
	}
	return picked
}

// grepper is a case-blind grep for each keyword, which ranks functions by how many of the keywords they hold.
func grepper(functions []function) func(question string) []int {
	holders := map[string][]int{}
	for i, f := range functions {
		for _, word := range f.words {
			holders[word] = append(holders[word], i)
		}
	}
	var vocabulary []string
	for word := range holders {
		vocabulary = append(vocabulary, word)
	}
	return func(question string) (top []int) {
		held, lastHeld := make([]int, len(functions)), make([]string, len(functions))
		for _, keyword := range slices.Compact(slices.Sorted(strings.FieldsSeq(strings.ToLower(question)))) {
			if len(keyword) < 3 || stopWords()[stem(keyword)] {
				continue
			}
			for _, word := range vocabulary {
				if !strings.Contains(word, keyword) {
					continue
				}
				for _, i := range holders[word] {
					if lastHeld[i] != keyword {
						held[i], lastHeld[i] = held[i]+1, keyword
					}
				}
			}
		}
		for range 5 {
			best := slices.Index(held, slices.Max(held))
			top, held[best] = append(top, best), -1
		}
		return top
	}
}

func (f function) isIn(r Results) bool {
	return slices.ContainsFunc(r.Hits, func(h Hit) bool { return h.Name == f.file && h.Start < f.end && f.start < h.End })
}

// BenchmarkRecall measures how often the function that a comment describes is in the top five, when the index has
// seen no comment: first from the description alone, then with the function's name before it, as Go's comments have it.
func BenchmarkRecall(b *testing.B) {
	x := open(b, nil)
	functions := copyWithoutComments(b, x.project.Root)
	must(b, x.update(b.Context(), false))
	wanted, grep := sample(functions, reportedSeed), grepper(functions)
	for b.Loop() {
		for _, kind := range []string{"described", "named"} {
			questions, byIndex, byGrep := make([]string, len(wanted)), 0, 0
			for i, f := range wanted {
				if questions[i] = f.question; kind == "named" {
					questions[i] = f.name + " " + f.question
				}
				if slices.ContainsFunc(grep(questions[i]), func(j int) bool { return functions[j].file == f.file && functions[j].start == f.start }) {
					byGrep++
				}
			}
			runtime.GC()
			must(b, x.use(b.Context(), project.Query{}, func(s *snapshot) error {
				timed(b, kind+"-query", len(wanted), func(i int) {
					results, err := x.search(b.Context(), s, Query{Text: questions[i], Max: 5})
					if must(b, err); wanted[i].isIn(results) {
						byIndex++
					}
				})
				return nil
			}))
			b.ReportMetric(percent(byIndex, len(wanted)), kind+"-%top5")
			b.ReportMetric(percent(byGrep, len(wanted)), kind+"-grep-%top5")
		}
	}
}
