//go:build live

package agent

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"aide/pkg/harness"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// The model scripted-agent reads calc.py, and answers only once its prompt holds a tool's result.
func TestLiveToolRoundTrip(t *testing.T) {
	for kind, variable := range map[string]string{"llamacpp": "AIDE_LIVE_LLAMACPP", "ollama": "AIDE_LIVE_OLLAMA"} {
		for _, calls := range []string{"native", "text"} {
			t.Run(kind+"/"+calls, func(t *testing.T) {
				address := os.Getenv(variable)
				if address == "" {
					t.Skip("set " + variable)
				}
				root := t.TempDir()
				must(t, os.WriteFile(filepath.Join(root, "calc.py"), []byte("left - right\n"), 0o600))
				sandbox, err := harness.New(root)
				must(t, err)
				defer func() { must(t, sandbox.Close()) }()
				nvim, err := sandbox.Start(harness.Options{Init: harness.Setup(fmt.Sprintf(
					`{ providers = { m = { type = %q, base_url = %q, model = "scripted-agent" } }, tools = { calls = %q } }`, kind, address, calls))})
				must(t, err)
				must(t, nvim.Type(":AIChat What does calc.py do?<CR>"))
				_, err = nvim.Await("AideRequestFinished", nil)
				must(t, err)
				chat, err := nvim.Text("aide://chat")
				must(t, err)
				if !regexp.MustCompile(`(?s)▸ Read calc.py.*1\|left - right.*It subtracts where it should add`).MatchString(chat) {
					t.Error(chat)
				}
			})
		}
	}
}
