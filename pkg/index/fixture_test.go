package index

import (
	"os"
	"path/filepath"
	"testing"

	"aide/pkg/project"
	"aide/pkg/syntax"
)

type tree map[string]string

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, root, name, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700))
	must(t, os.WriteFile(filepath.Join(root, name), []byte(content), 0o600))
}

// open makes a project of the files, and an index that is not yet built.
func open(t testing.TB, files tree) *Index {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for name, content := range files {
		write(t, root, name, content)
	}
	return openAt(t, filepath.Join(t.TempDir(), "cache"), project.New(root, project.Options{}))
}

func openAt(t testing.TB, cache string, p *project.Project) *Index {
	x := Open(cache, p, syntax.Parser{}, Options{})
	t.Cleanup(x.Close)
	return x
}

func search(t testing.TB, x *Index, q Query) Results {
	t.Helper()
	results, err := x.Search(t.Context(), q)
	must(t, err)
	return results
}
