package syntax

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/sync/errgroup"

	"aide/pkg/text"
)

// samples gives each source in testdata/samples.txtar with its outline.
func samples(t *testing.T, each func(t *testing.T, filetype, source, outline string)) {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "samples.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	for pair := range slices.Chunk(archive.Files, 2) {
		t.Run(pair[0].Name, func(t *testing.T) { each(t, Filetype(pair[0].Name), string(pair[0].Data), string(pair[1].Data)) })
	}
}

func TestOutline(t *testing.T) {
	p := withNeovim(t)
	samples(t, func(t *testing.T, filetype, source, want string) {
		var got strings.Builder
		for _, s := range p.Outline(t.Context(), filetype, source) {
			fmt.Fprintf(&got, "%s%s %s %d,%d-%d: %s\n", strings.Repeat("  ", s.Depth), s.Kind, s.Name, s.DocStart+1, s.Start+1, s.End, s.Signature)
		}
		if got.String() != want {
			t.Errorf("got\n%s", &got)
		}
	})
}

func TestScopes(t *testing.T) {
	p := withNeovim(t)
	for _, c := range []struct{ filetype, source, want string }{
		{"go", "package a\nfunc (t T) F() {\n\tg := func() {\n\t\tHERE()\n\t}\n}", "[{1 6 func (t T) F()} {2 5 g := func()}]"},
		{"go", "package a\nvar HERE = 1\nfunc F() {}", "[]"},
		{"python", "class A:\n    @HERE\n    def f(self):\n        pass\n\nx = 1", "[{0 4 class A} {1 4 def f(self)}]"},
		{"typescript", "export const f = async (a: A) => {\n  a.map(() => {\n    HERE\n  })\n}", "[{0 5 export const f = async (a: A) =>}]"},
		{"rust", "impl A {\n    #[HERE]\n    fn f() {}\n}", "[{0 4 impl A} {1 3 fn f()}]"},
		{"c", "int f(void) {\n  struct p HERE;\n  int g(void);\n}", "[{0 4 int f(void)}]"},
		{"lua", "M.f = function(a)\n  local function g()\n    HERE()\n  end\nend", "[{0 5 M.f = function(a)} {1 4 local function g()}]"},
		{"vim", "function! F(a)\n  echo HERE\nendfunction", "[{0 3 function! F(a)}]"},
		{"no-such-language", "def f\n  HERE\nend", "[]"},
	} {
		lines := text.Lines(c.source)
		row := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "HERE") })
		if got := fmt.Sprint(p.Scopes(t.Context(), c.filetype, lines, row)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.filetype, got, c.want)
		}
	}
}

// large has, for each filetype, the head, the repeated middle and the tail of a large file.
var large = map[string][3]string{
	"go":         {"package a\n", "// F.\nfunc F() {\n\ts := `\nfunc Fake() {\n`\nloop:\n\tfor {\n\t}\n}\n\n", ""},
	"python":     {"class A(B,\n        C):\n", "    @d(\n        1,\n    )\n    @e\n    def f(self):\n        s = '''\ndef fake():\n'''\n# note\n        return s\n\n", "x = 1\n"},
	"java":       {"package a;\n@A\nclass A\n{\n", "  /*\n  void fake() {\n  */\n  @Override\n  void f()\n  {\n    g();\n  }\n", "}\n"},
	"cpp":        {"namespace n {\nclass A {\npublic:\n", "  template <class T>\n  static int\n  f(T t) {\n#if X\n    g();\n#endif\n  }\n", "};\n}\n"},
	"javascript": {"(function () {\n", "  const f = () => {\ns.replace(/`/, `\n}\n`)\n    }\n", "})()\n"},
	"rust":       {"impl<'a> A<'a>\nwhere\n    A: B,\n{\n", "    #[inline]\n    fn f(s: &'a str) {\n        g('\"', '{', \"\nfn fake() {\");\n    }\n", "}\n"},
	"sh":         {"", "f() {\n  cat <<EOF\ng() {\nEOF\n}\n", ""},
	"lua":        {"function M.setup()\n", "  M.f = function()\n    return [[\nend\n]]\n  end\n", "end\n"},
}

func largeFile(filetype string, rows int) []string {
	parts := large[filetype]
	return text.Lines(parts[0] + strings.Repeat(parts[1], rows/strings.Count(parts[1], "\n")) + parts[2])
}

func TestAWindowGivesTheScopesOfTheWholeFile(t *testing.T) {
	p := withNeovim(t)
	for filetype := range large {
		lines, l := largeFile(filetype, 2500), languageOf(filetype)
		rows := []int{0, 1, 2, len(lines) - 2, len(lines) - 1}
		for row := range 11 {
			rows = append(rows, 1200+row)
		}
		scoper := p.Scoper(filetype, lines)
		for _, row := range rows {
			got := scoper.At(t.Context(), row)
			want, _ := p.scopesIn(t.Context(), l, filetype, lines, row)
			if size := len(l.layout(lines).window(row)); !slices.Equal(got, want) || size > smallBlock {
				t.Errorf("%s row %d: got %v from %d lines, want %v", filetype, row, got, size, want)
			}
		}
	}
}

func TestAWindowKeepsCasesWhole(t *testing.T) {
	lines := text.Lines("package a\nfunc F() {\n\tswitch x {\n" + strings.Repeat("\tcase A,\n\t\tB,\n\t\tC:\n\t\tg()\n", 5000) + "\t}\n}")
	for row := 1000; row < 1004; row++ {
		if got := (Parser{}).Scopes(t.Context(), "go", lines, row); !slices.Equal(got, []Scope{{1, len(lines), "func F()"}}) {
			t.Errorf("row %d: got %v", row, got)
		}
	}
}

func TestNeovimGetsALargeFileInSmallParts(t *testing.T) {
	p := withNeovim(t)
	var source strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&source, "--- Doc.\nfunction M.f%d()\n  return %d\nend\n", i, i)
	}
	symbols := p.Outline(t.Context(), "lua", source.String())
	for i, got := range symbols {
		name := "M.f" + strconv.Itoa(i)
		if got != (Symbol{name, Function, "function " + name + "()", 4*i + 1, 4*i + 4, 4 * i, 0}) {
			t.Fatalf("got %+v", got)
		}
	}
	problems := p.AddedErrors(t.Context(), "lua", source.String(), strings.Replace(source.String(), "return 3000", "return (3000", 1))
	if largest := p.Lua.(*neovim).largest; len(symbols) != 5000 || len(problems) != 1 || problems[0].Row != 12002 || largest > smallSource+1 {
		t.Errorf("got %d symbols and %v, with a call of %d bytes", len(symbols), problems, largest)
	}
}

func TestAddedErrors(t *testing.T) {
	p := withNeovim(t)
	const alias = "package a\n\ntype A[T any] = B[T]\n" // newer than the grammar
	for _, c := range []struct {
		filetype, before, after string
		rows                    []int
	}{
		{"go", alias, strings.Replace(alias, "\n", "\n\nfunc f() {}\n", 1), nil},
		{"go", alias, strings.Replace(alias, "B[", "C[", 1), nil},
		{"go", alias, alias + "\nfunc f() {\n\tg(1\n}\n", []int{5}},
		{"go", "", "package a", nil},
		{"python", "def f(:\n    pass\n", "def f():\n    pass\n", nil},
		{"python", "def f(:\n    pass\n", "def f():\n    pass\nx = = 1\n", []int{2}},
		{"c", "int a\nint b;\n", "int a\nint b;\nint f() { return 1 }\n", []int{2}},
		{"lua", "local a = 1\n", "local a = 1\nprint(a\n", []int{1}},
		{"lua", "local a = 1\n", "", nil},
		{"no-such-language", "", "(((", nil},
	} {
		problems := p.AddedErrors(t.Context(), c.filetype, c.before, c.after)
		if !slices.EqualFunc(problems, c.rows, func(p Problem, row int) bool { return p.Row == row && p.Message != "" }) {
			t.Errorf("%q: got %v, want rows %v", c.after, problems, c.rows)
		}
	}
}

func TestHalfWrittenCodeGivesRowsWithinTheFile(t *testing.T) {
	samples(t, func(t *testing.T, filetype, source, _ string) {
		for cut := 0; cut < len(source); cut += 7 {
			for _, part := range []string{source[:cut], source[cut:]} {
				lines := text.Lines(part)
				for _, s := range (Parser{}).Outline(t.Context(), filetype, part) {
					if s.DocStart > s.Start || s.Start >= s.End || s.End > len(lines) {
						t.Fatalf("%q: got %+v", part, s)
					}
				}
				for _, s := range (Parser{}).Scopes(t.Context(), filetype, lines, len(lines)-1) {
					if s.End != len(lines) {
						t.Fatalf("%q: got %+v", part, s)
					}
				}
			}
		}
	})
}

func TestImports(t *testing.T) {
	// Lines that are wanted start with a plus.
	for _, marked := range []string{
		"// import this\n+package a\n\n+import (\n+\t\"fmt\" // :(\n+)\nfunc f() {\n\ts := `\nimport \"no\"\n`\n}",
		"\"\"\"\nimport nothing\n\"\"\"\n# import later\n+from a import (\n+    b,\n+)\n+from c import d, \\\n+    e\ntry:\n+    import x\ndef f():\n    import y\n+import z",
		"+import {\n+  a,\n+} from 'a'\n+const b = require('b')\n+export * from './c'\nimportant()",
		"+use a::{\n+    b,\n+};\n+pub mod c;\nmod tests {\n}",
		"/*\nuse it well;\n*/\n+#include <a.h>\n+using namespace std;\n#define A",
		"+local a = require(\"a\")\nlocal M = {}",
	} {
		var lines, want []string
		for _, line := range text.Lines(marked) {
			line, wanted := strings.CutPrefix(line, "+")
			if lines = append(lines, line); wanted {
				want = append(want, line)
			}
		}
		if got := Imports(lines); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func BenchmarkScopesIn50000Lines(b *testing.B) {
	p := withNeovim(b)
	for filetype := range large {
		lines := largeFile(filetype, 50000)
		b.Run(filetype, func(b *testing.B) {
			for b.Loop() {
				p.Scopes(context.Background(), filetype, lines, 25003)
			}
		})
	}
}

func BenchmarkOutlineGoSource(b *testing.B) {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		var workers errgroup.Group
		workers.SetLimit(runtime.GOMAXPROCS(0))
		err := filepath.WalkDir(strings.TrimSpace(string(goroot))+"/src/", func(path string, entry fs.DirEntry, err error) error {
			if filetype := Filetype(path); err == nil && !entry.IsDir() && filetype != "" {
				workers.Go(func() error {
					data, err := os.ReadFile(path)
					Parser{}.Outline(b.Context(), filetype, text.Decode(data))
					return err
				})
			}
			return err
		})
		if err = errors.Join(err, workers.Wait()); err != nil {
			b.Fatal(err)
		}
	}
}
