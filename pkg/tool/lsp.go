package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"aide/pkg/text"
	"aide/pkg/workspace"
)

type serverArgs struct {
	Kind   string `json:"kind" need:"" enum:"hover definition references symbols workspace_symbols code_actions"`
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Symbol string `json:"symbol"`
}

type serverQuery struct {
	Kind   string `msgpack:"kind"`
	Buf    int    `msgpack:"buf"`
	Row    int    `msgpack:"row"`
	Col    int    `msgpack:"col"`
	Symbol string `msgpack:"symbol"`
}

func askServer(ctx context.Context, env *Env, args serverArgs) (Result, error) {
	query, err := env.locate(ctx, args)
	if err != nil {
		return Result{}, err
	}
	if args.Kind == "hover" {
		// A hover quotes the file that defines the symbol.
		var sources []place
		definition := query
		definition.Kind = "definition"
		_ = env.await(ctx, "lsp.ask", definition, &sources) // a server may know no definitions
		for _, source := range sources {
			if _, err := env.readable(ctx, source.Path); err != nil {
				return Result{}, err
			}
		}
	}
	var found []place
	if err := env.await(ctx, "lsp.ask", query, &found); err != nil {
		return Result{}, err
	}
	answer := env.describe(ctx, found)
	if waiting := env.Changes.Names(); len(waiting) > 0 {
		answer += "[The server does not see your staged edits to " + strings.Join(waiting, ", ") + "]"
	}
	return Result{answer, "LSP " + args.Kind + " " + cmp.Or(args.Symbol, args.Path)}, nil
}

// wordOf matches the last part of a symbol's name as a whole word.
func wordOf(symbol string) *regexp.Regexp {
	name := symbol[strings.LastIndexAny(symbol, ".:")+1:]
	return regexp.MustCompile(`(?:^|[^\pL\pN_])(` + regexp.QuoteMeta(name) + `)(?:$|[^\pL\pN_])`)
}

// locate finds a symbol in its buffer. Models miscount columns, so they give its name.
func (env *Env) locate(ctx context.Context, args serverArgs) (serverQuery, error) {
	query := serverQuery{Kind: args.Kind, Buf: env.Buffer.Buf, Symbol: args.Symbol}
	if args.Kind == "workspace_symbols" && args.Path == "" {
		return query, nil
	}
	file, v, err := env.view(ctx, cmp.Or(args.Path, env.Buffer.Path))
	if err != nil {
		return query, err
	}
	doc, err := env.Files.LoadText(ctx, workspace.Ref{Path: cmp.Or(v.Doc.Path, file.Abs)})
	if query.Buf = doc.Buf; err != nil || strings.HasSuffix(args.Kind, "symbols") {
		return query, err
	}
	switch {
	case doc.Missing:
		return query, errors.New("the server cannot see a file that is only staged")
	case args.Line < 0 || args.Line > len(v.Lines) || args.Line == 0 && args.Symbol == "":
		return query, fmt.Errorf("give a line from 1 to %d, and the symbol on it", len(v.Lines))
	}
	last := len(doc.Lines) - 1
	if args.Line > 0 {
		query.Row = min(text.Follow(args.Line-1, text.Diff(v.Lines, text.Bare(doc.Lines))), last)
		last = query.Row
	}
	if args.Symbol == "" {
		query.Col = len(text.Indent(doc.Lines[query.Row]))
		return query, nil
	}
	word := wordOf(args.Symbol)
	if args.Line == 0 { // its definition, rather than a comment that names it first
		if s, err := definition(env.Parser.Outline(ctx, filetype(file, v), text.Join(doc.Lines)), args.Symbol, -1); err == nil {
			query.Row = s.Start
		} else if args.Kind == "rename" {
			return query, fmt.Errorf("give the line that it is on, since %w", err)
		}
	}
	for ; query.Row <= last; query.Row++ {
		if match := word.FindStringSubmatchIndex(doc.Lines[query.Row]); match != nil {
			query.Col = match[2]
			return query, nil
		}
	}
	return query, fmt.Errorf("%q is not there in %s; grep for its line", args.Symbol, file.Name)
}
