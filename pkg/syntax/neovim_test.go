package syntax

import (
	"cmp"
	"context"
	"os"
	"strings"
	"testing"

	"github.com/neovim/go-client/nvim"

	"aide/pkg/editor"
)

// neovim calls lua/aide in a real Neovim, and notes the largest source that it was sent.
type neovim struct {
	editor.Lua
	client  *nvim.Nvim
	t       testing.TB
	largest int
}

func withNeovim(t testing.TB) Parser {
	client, err := nvim.NewChildProcess(
		nvim.ChildProcessCommand(cmp.Or(os.Getenv("AIDE_NVIM"), "nvim")),
		nvim.ChildProcessEnv(append(os.Environ(), "XDG_STATE_HOME="+t.TempDir())),
		nvim.ChildProcessArgs("--clean", "--embed", "--headless", "-n", "--cmd", "set runtimepath^=../.."),
	)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() })
	return Parser{Lua: &neovim{client: client, t: t}}
}

func (n *neovim) Call(_ context.Context, function string, data, result any) error {
	n.largest = max(n.largest, len(data.(request).Source))
	module, name, _ := strings.Cut(function, ".")
	err := n.client.ExecLua(`local module, name, data = ...; return require("aide." .. module)[name](data)`, result, module, name, data)
	if err != nil {
		n.t.Error(err)
	}
	return err
}
