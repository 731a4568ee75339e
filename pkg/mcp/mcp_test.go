package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"aide/pkg/scenario"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain makes this binary a server on stdio, when a scenario starts it as `$SERVER serve FILLERS`.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "serve" {
		fillers, _ := strconv.Atoi(os.Args[2])
		_ = os.WriteFile("server.pid", fmt.Append(nil, os.Getpid()), 0o600)
		_ = newServer(fillers).Run(context.Background(), &sdk.StdioTransport{})
		return
	}
	os.Exit(m.Run())
}

func newServer(fillers int) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "scripted"}, nil)
	add := func(name, description, schema string, answer func(context.Context, string) string) {
		server.AddTool(&sdk.Tool{Name: name, Description: description, InputSchema: json.RawMessage(schema)},
			func(ctx context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
				return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: answer(ctx, string(call.Params.Arguments))}}}, nil
			})
	}
	const plain = `{"type":"object"}`
	echo := func(_ context.Context, arguments string) string {
		return "echoed " + arguments + os.Getenv("OPENAI_API_KEY")
	}
	add("echo", "Repeats words.", `{"type":"object","properties":{"words":{"type":"string"}}}`, echo)
	add("1x.y", "Has an awkward schema.", `{"$schema":"https://json-schema.org/draft/2020-12/schema","type":"object","additionalProperties":false,"properties":{"k":{"const":"v"}}}`, echo)
	add("hang", "Never answers.", plain, func(ctx context.Context, _ string) string { <-ctx.Done(); return "" })
	add("die", "Crashes.", plain, func(context.Context, string) string { os.Exit(3); return "" })
	if fillers > 0 {
		add("flood", "Says too much.", plain, func(context.Context, string) string { return strings.Repeat("x", 2_000_000) })
	}
	for i := range fillers {
		add(fmt.Sprint("filler_", i), "Stands for one of the many tools of a large server, each with a description of its own.", plain, echo)
	}
	return server
}

func TestScenarios(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return newServer(0) }, nil)
	remote := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer right-token" {
			http.Error(w, "no entry", http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(func() { _ = remote.Config.Close() })
	files, _ := filepath.Glob("../../testdata/mcp/*.txtar")
	params := scenario.Params(files...)
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("SERVER", self)
		env.Setenv("REMOTE", remote.URL)
		return setup(env)
	}
	testscript.Run(t, params)
}
