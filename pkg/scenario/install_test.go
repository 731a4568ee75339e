package scenario

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"aide/pkg/harness"
)

// runWith runs one script with more variables.
func runWith(t *testing.T, file string, variables ...string) {
	params := Params(file)
	params.Setup = func(env *testscript.Env) error {
		if err := setup(env); err != nil {
			return err
		}
		s := env.Values[sceneKey{}].(*scene)
		s.Env, env.Vars = append(s.Env, variables...), append(env.Vars, variables...)
		return nil
	}
	testscript.Run(t, params)
}

// publish makes a repository of the checkout as it is now, and an archive, in a folder whose name has a space.
const publish = `set -e
	mkdir -p "$1/aide.nvim"
	git ls-files -z --cached --others --exclude-standard | tar -c --null -T - -f - | tar -x -C "$1/aide.nvim" -f -
	make -s -o build dist DIST="$1"
	cd "$1/aide.nvim"
	git init -q && git add -A && git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm release`

// TestInstallation installs the plugin in each documented way, with real builds, and makes an edit.
func TestInstallation(t *testing.T) {
	t.Setenv("AIDE_TEST_TIMEOUT", "5m")
	checkout, err := harness.Checkout()
	if err != nil {
		t.Fatal(err)
	}
	published := filepath.Join(t.TempDir(), "as published")
	command := exec.Command("sh", "-c", publish, "-", published)
	command.Dir = checkout
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	caches, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	cache, modules, _ := strings.Cut(strings.TrimSpace(string(caches)), "\n")
	for _, way := range []string{"package", "archive", "pack", "lazy"} {
		t.Run(way, func(t *testing.T) {
			if way == "lazy" && os.Getenv("AIDE_LAZY") == "" {
				t.Skip("AIDE_LAZY does not name a checkout of lazy.nvim")
			}
			hasPack := exec.Command(cmp.Or(os.Getenv("AIDE_NVIM"), "nvim"), "--clean", "--headless", "-c", "lua os.exit(vim.pack and 0 or 1)")
			if way == "pack" && hasPack.Run() != nil {
				t.Skip("this Neovim has no vim.pack")
			}
			runWith(t, "testdata/install/"+way+".txtar",
				"PUBLISHED="+published, "LAZY="+os.Getenv("AIDE_LAZY"), "GOCACHE="+cache, "GOMODCACHE="+modules)
		})
	}
}
