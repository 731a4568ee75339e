package pkg_test

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
)

// layers lists the folders under pkg/, lowest first. A package imports from its own layer and those below.
// The last two are for tests and the demo alone.
var layers = []string{
	"text llm editor config proc queue",
	"project syntax store provider markdown normal plan",
	"workspace permit memory session commit reference",
	"change index attach",
	"prompt tool view",
	"turn",
	"agent cliagent mcp budget",
	"roster",
	"action",
	"engine",
	"host manifest",
	"harness",
	"scenario bench",
}

func layer(folder string) int {
	return slices.IndexFunc(layers, func(names string) bool { return slices.Contains(strings.Fields(names), folder) })
}

// breach names the rule that an import in pkg/FOLDER or cmd/FOLDER breaks, if any.
func breach(top, folder, imported string) string {
	target, ours := strings.CutPrefix(imported, "aide/pkg/")
	target, _, _ = strings.Cut(target, "/")
	switch {
	case imported == "C" && folder != "syntax":
		return "only syntax uses cgo"
	case strings.HasPrefix(imported, "github.com/neovim/go-client") && folder != "host" && folder != "harness":
		return "only host and harness import go-client"
	case !ours:
		return ""
	case top == "cmd" && folder != "demo" && layer(target) >= layer("harness"):
		return "the product never imports the harness"
	case top == "pkg" && layer(target) > layer(folder):
		return "imports never point upward"
	}
	return ""
}

func breaches(t *testing.T, module fs.FS) []string {
	var found []string
	err := fs.WalkDir(module, ".", func(file string, entry fs.DirEntry, err error) error {
		parts := strings.Split(file, "/")
		switch {
		case err != nil || file == ".":
			return err
		case entry.IsDir() && (parts[0] != "pkg" && parts[0] != "cmd" || entry.Name() == "testdata"):
			return fs.SkipDir
		case len(parts) < 3 || path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go"):
			return nil
		case parts[0] == "pkg" && layer(parts[1]) < 0:
			found = append(found, file+": its package has no layer")
			return nil
		}
		source, err := fs.ReadFile(module, file)
		if err != nil {
			return err
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), file, source, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range parsed.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if rule := breach(parts[0], parts[1], imported); rule != "" {
				found = append(found, fmt.Sprintf("%s imports %s: %s", file, imported, rule))
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestImportsPointDownward(t *testing.T) {
	for _, breach := range breaches(t, os.DirFS("..")) {
		t.Error(breach)
	}
}

func TestEachLayerRuleCanBeBroken(t *testing.T) {
	for _, c := range [][3]string{
		{"pkg/text/a.go", "aide/pkg/store", "upward"},
		{"pkg/host/a.go", "aide/pkg/harness/script", "upward"},
		{"cmd/aide/a.go", "aide/pkg/harness", "never imports the harness"},
		{"pkg/engine/a.go", "github.com/neovim/go-client/nvim", "only host and harness"},
		{"pkg/store/a.go", "C", "cgo"},
		{"pkg/unlisted/a.go", "fmt", "no layer"},
	} {
		found := breaches(t, fstest.MapFS{c[0]: {Data: fmt.Appendf(nil, "package a\nimport %q", c[1])}})
		if len(found) != 1 || !strings.Contains(found[0], c[2]) {
			t.Errorf("%s importing %s: got %q, want %q", c[0], c[1], found, c[2])
		}
	}
}
