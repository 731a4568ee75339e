//go:build recordings

package provider

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// recordedTypes gives a type for each folder of recordings.
var recordedTypes = map[string]string{
	"chat": "openai_compat", "responses": "openai", "anthropic": "anthropic", "gemini": "gemini", "ollama": "ollama",
}

func recording(t *testing.T, name string) string {
	data, err := os.ReadFile(filepath.Join(recordings(t), name))
	check(t, err)
	return string(data)
}

func recordings(t *testing.T) string {
	folder := os.Getenv("AIDE_RECORDINGS")
	if folder == "" {
		t.Fatal("set AIDE_RECORDINGS to the folder of recordings")
	}
	return folder
}

func TestRecordedStreams(t *testing.T) {
	type recordedCall struct {
		Name      string
		Arguments any
	}
	var expected map[string]struct {
		Text   string
		Calls  []recordedCall `json:"tool_calls"`
		Input  int            `json:"input_tokens"`
		Output int            `json:"output_tokens"`
	}
	check(t, json.Unmarshal([]byte(recording(t, "expected.json")), &expected))
	for name, want := range expected {
		t.Run(name, func(t *testing.T) {
			kind, body := recordedTypes[path.Dir(name)], recording(t, name)
			v, _ := vendorNamed(kind)
			outcomes := []outcome{try(t, serve(t, say(body)).model(kind, ""), question())}
			for seed := range uint64(5) {
				outcomes = append(outcomes, decode(v.wire, inPieces(body, seed)))
			}
			for _, got := range outcomes {
				check(t, got.err)
				calls := make([]recordedCall, len(got.Message.Calls()))
				for i, call := range got.Message.Calls() {
					calls[i].Name = call.Name
					check(t, json.Unmarshal([]byte(call.Arguments), &calls[i].Arguments))
				}
				equal(t, []any{got.Message.Text(), calls, got.Usage.Input, got.Usage.Output}, []any{want.Text, want.Calls, want.Input, want.Output})
			}
		})
	}
	t.Logf("%d streams", len(expected))
}

// TestRecordedFollowUps replays each exchange, and compares what goes back with what the vendor accepted.
func TestRecordedFollowUps(t *testing.T) {
	names, err := filepath.Glob(filepath.Join(recordings(t), "*", "*.request.json"))
	check(t, err)
	for _, name := range names {
		name, _ = filepath.Rel(recordings(t), name)
		t.Run(name, func(t *testing.T) {
			kind, turn := recordedTypes[path.Dir(name)], strings.TrimSuffix(name, ".request.json")
			stem := strings.TrimSuffix(turn, path.Ext(turn))
			request := withTools("f")
			for n := 1; ; n++ {
				server := serve(t, say(recording(t, fmt.Sprintf("%s.%d.sse", stem, n))))
				got := ask(t, server.model(kind, `"model":"gemini-2"`), request) // a name that adds no stand-in signature
				if fmt.Sprintf("%s.%d", stem, n) == turn {
					agree(t, kind, string(server.last().body), recording(t, name))
					return
				}
				request = answered(t, request, got.Reply)
			}
		})
	}
	t.Logf("%d follow-ups", len(names))
}

// agree wants the same turns with the same fields and values. We may send back more reasoning than the recorder did.
func agree(t *testing.T, kind, ours, theirs string) {
	got, want := turnsOf(t, kind, ours), turnsOf(t, kind, theirs)
	if !strings.Contains(theirs, `"encrypted_content":`) {
		got = slices.DeleteFunc(got, func(turn map[string]any) bool { return turn[".type"] == "reasoning" })
	}
	if len(got) != len(want) {
		t.Fatalf("got  %v\nwant %v", got, want)
	}
	for i := range got {
		for _, turn := range []map[string]any{got[i], want[i]} {
			maps.DeleteFunc(turn, func(field string, _ any) bool {
				// The recorder rebuilt all but Anthropic's and Gemini's blocks, and made up ids for Gemini's calls.
				rebuilt := strings.HasPrefix(field, ".reasoning_details") && !strings.Contains(theirs, "anthropic-claude") && !strings.Contains(theirs, "google-gemini")
				return rebuilt || field == ".reasoning" || kind == "gemini" && strings.HasSuffix(field, ".id") ||
					strings.HasPrefix(field, ".reasoning") && want[i][field] == nil
			})
		}
		equal(t, got[i], want[i])
	}
}

// turnsOf flattens each turn after the user's first into its leaves.
func turnsOf(t *testing.T, kind, body string) (turns []map[string]any) {
	var request map[string]any
	check(t, json.Unmarshal([]byte(body), &request))
	for _, turn := range request[wires[kind].field].([]any) {
		leaves := map[string]any{}
		flatten(leaves, "", turn)
		turns = append(turns, leaves)
	}
	return turns[slices.IndexFunc(turns, func(turn map[string]any) bool { return turn[".role"] == "user" })+1:]
}

// flatten leaves out what a tool returned, cache marks, and fields that are empty or implied.
func flatten(leaves map[string]any, at string, node any) {
	if strings.HasSuffix(at, ".response") || at == ".output" || strings.Count(at, ".content") == 2 {
		node = "a result"
	}
	switch node := node.(type) {
	case map[string]any:
		if node["role"] == "tool" {
			node["content"] = "a result"
		}
		delete(node, "cache_control")
		for name, value := range node {
			flatten(leaves, at+"."+name, value)
		}
	case []any:
		for i, item := range node {
			flatten(leaves, fmt.Sprint(at, ".", i), item)
		}
	default:
		if node != nil && node != "" && node != "message" {
			leaves[at] = node
		}
	}
}
