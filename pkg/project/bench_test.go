package project

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
)

func BenchmarkGrepGoSource(b *testing.B) {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	must(b, err)
	p := New(strings.TrimSpace(string(goroot))+"/src", Options{})
	for _, pattern := range []string{"ErrUnexpectedEOF", "(?i)deadline", `func \(\w+ \*\w+\) Close\(`, "TODO|FIXME|XXX", `\b[A-Z]{12}\b`} {
		b.Run(pattern, func(b *testing.B) {
			for b.Loop() {
				matches, _, err := p.Grep(b.Context(), Query{Pattern: pattern})
				must(b, err)
				b.ReportMetric(float64(len(matches)), "matches")
			}
		})
	}
}

func BenchmarkList100000Files(b *testing.B) {
	files := tree{".gitignore": strings.Repeat("*.o\nbuild/\n/bin\n*.py[cod]\n.cache*\n", 10)}
	for i := range 100000 {
		files[fmt.Sprintf("pkg%d/sub%d/file%d.go", i%100, i%5000, i)] = ""
	}
	p := sample(b, files)
	for b.Loop() {
		_, err := p.Files(b.Context())
		must(b, err)
	}
}

func BenchmarkDiff20000Lines(b *testing.B) {
	version := func(word string) tree {
		files := tree{}
		for i := range 10000 {
			files[fmt.Sprint("file", i%100)] += fmt.Sprintln("a line of the", word, "text", i)
		}
		return files
	}
	p := repository(b, version("old"))
	write(b, p, version("new"))
	for b.Loop() {
		_, err := p.Diff(b.Context(), DiffSpec{})
		must(b, err)
	}
}
