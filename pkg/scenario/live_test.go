//go:build live

package scenario

import (
	"os"
	"testing"
)

// TestRealServers runs an edit and a chat from the editor, on each local server that the environment names.
func TestRealServers(t *testing.T) {
	for kind, variable := range map[string]string{"llamacpp": "AIDE_LIVE_LLAMACPP", "openai_compat": "AIDE_LIVE_LLAMACPP", "ollama": "AIDE_LIVE_OLLAMA"} {
		t.Run(kind, func(t *testing.T) {
			address := os.Getenv(variable)
			if address == "" {
				t.Skip(variable + " is not set")
			}
			runWith(t, "testdata/live/editor.txtar", "LIVE_TYPE="+kind, "LIVE_URL="+address)
		})
	}
}
