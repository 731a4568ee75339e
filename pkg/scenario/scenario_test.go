package scenario

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"aide/pkg/harness"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestScenarios runs testdata/scenarios/DIR/NAME.txtar as TestScenarios/DIR/NAME.
func TestScenarios(t *testing.T) {
	checkout, err := harness.Checkout()
	if err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(filepath.Join(checkout, "bin/aide")); err != nil {
		t.Fatalf("run make first: %v", err)
	}
	// Go's test cache knows only the files that this process looks at, not those that Neovim reads.
	for _, dir := range []string{"lua", "plugin", "rplugin", "doc"} {
		_ = filepath.Walk(filepath.Join(checkout, dir), func(string, fs.FileInfo, error) error { return nil })
	}
	runFolder(t, filepath.Join(checkout, "testdata/scenarios"))
}

func runFolder(t *testing.T, dir string) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	var files []string
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if entry.IsDir() {
			t.Run(entry.Name(), func(t *testing.T) {
				t.Parallel()
				runFolder(t, path)
			})
		} else if filepath.Ext(path) == ".txtar" {
			files = append(files, path)
		}
	}
	if len(files) > 0 {
		testscript.Run(t, Params(files...))
	}
}
