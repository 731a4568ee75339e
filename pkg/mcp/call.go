package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"aide/pkg/llm"
	"aide/pkg/permit"
	"aide/pkg/tool"
)

// separator stands between a server's name and its tool's.
const separator = "__"

func (s *server) offered() (tools []tool.Tool) {
	for _, own := range s.tools() {
		tools = append(tools, tool.Tool{
			Tool:   llm.Tool{Name: s.name + separator + own.Name, Description: own.Description, Parameters: own.InputSchema},
			Effect: permit.Run,
			Run: func(ctx context.Context, env *tool.Env, arguments json.RawMessage) (tool.Result, error) {
				return s.call(ctx, env.Gate, own.Name, arguments)
			},
		})
	}
	return tools
}

func (s *server) call(ctx context.Context, gate *permit.Gate, name string, given json.RawMessage) (tool.Result, error) {
	// The arguments are written anew, so that what is shown is what is sent, even with a key given twice.
	arguments := map[string]json.RawMessage{}
	if !slices.Contains([]string{"", "null", "[]"}, strings.TrimSpace(string(given))) {
		if err := json.Unmarshal(given, &arguments); err != nil {
			return tool.Result{}, fmt.Errorf("the arguments are not a JSON object: %w", err)
		}
	}
	var shown strings.Builder
	encoder := json.NewEncoder(&shown)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(arguments) // it was read from JSON
	if !slices.Contains(s.Allow, name) || gate.Safety.Commands == "off" {
		if err := gate.Call(ctx, s.name+separator+name, strings.TrimSpace(shown.String())); err != nil {
			return tool.Result{}, err
		}
	}
	s.client.calling.RLock()
	defer s.client.calling.RUnlock()
	if s.client.life.Err() != nil {
		return tool.Result{}, errors.New("the configuration has changed, and this server has ended; tell the user to ask again")
	}
	l, err := s.await(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, s.timeout())
	defer cancel()
	result, err := l.session.CallTool(ctx, &sdk.CallToolParams{Name: name, Arguments: arguments})
	if err != nil {
		return tool.Result{}, s.explain(ctx, l, err)
	}
	if result.IsError {
		return tool.Result{}, errors.New(render(result))
	}
	return tool.Result{Text: render(result), Summary: "Called " + s.name + separator + name}, nil
}

func render(result *sdk.CallToolResult) string {
	var texts []string
	for _, content := range result.Content {
		switch content := content.(type) {
		case *sdk.TextContent:
			texts = append(texts, content.Text)
		case *sdk.ResourceLink:
			texts = append(texts, content.URI)
		case *sdk.EmbeddedResource:
			if content.Resource != nil {
				texts = append(texts, cmp.Or(content.Resource.Text, content.Resource.URI))
			}
		default:
			texts = append(texts, "[an image or a sound is left out]")
		}
	}
	if len(texts) == 0 && result.StructuredContent != nil {
		data, _ := json.Marshal(result.StructuredContent) // it was read from JSON
		return string(data)
	}
	return cmp.Or(strings.Join(texts, "\n"), "(no output)")
}
