package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"aide/pkg/harness/script"
)

func TestScriptedRepliesSayTheyAreNoModel(t *testing.T) {
	server := script.Start(script.Options{Fallback: reply})
	defer server.Close()
	const selection = "fix\n<selection>\n```python\n    return left - right\n```\n</selection>"
	for _, c := range []struct{ message, tools, want string }{
		{selection, "", "```python\n    return left + right  # scripted, no model\n```"},
		{"<selection>\n```lua\nreturn M\n```\n</selection>", "", "```lua\nreturn M -- scripted, no model\n```"},
		{selection, `,"tools":[{}]`, chatReply},
		{"hello", "", chatReply},
	} {
		body := fmt.Sprintf(`{"messages":[{"role":"user","content":%q}]%s}`, c.message, c.tools)
		response, err := http.Post(server.URL+"/v1/chat/completions", "application/json", strings.NewReader(body))
		if err != nil {
			t.Fatal(err)
		}
		var got struct {
			Choices []struct{ Message struct{ Content string } }
		}
		err = json.NewDecoder(response.Body).Decode(&got)
		response.Body.Close()
		if err != nil || len(got.Choices) != 1 || got.Choices[0].Message.Content != c.want {
			t.Errorf("reply to %s: got %+v, %v; want %q", body, got, err, c.want)
		}
	}
}
