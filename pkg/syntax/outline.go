package syntax

import (
	"context"
	"regexp"
	"strings"
	"sync"

	"aide/pkg/text"
)

// Outline lists a source's definitions outside functions, or its Markdown headings, in order.
// With no parser it goes by keywords and indentation.
func (p Parser) Outline(ctx context.Context, filetype, source string) []Symbol {
	lines := text.Lines(source)
	if filetype == "markdown" {
		return headings(lines)
	}
	l := languageOf(filetype).layout(lines)
	chunks := []int{0, len(lines)}
	if l.grammar == nil {
		chunks = l.chunks() // the editor runs between them
	}
	closed := strings.Fields(l.nodes[Function] + " " + l.nodes[Method] + " " + l.nodes[lambda])
	var symbols []Symbol
	for i, start := range chunks[:len(chunks)-1] {
		if ctx.Err() != nil {
			return nil
		}
		end := chunks[i+1]
		found, _ := p.find(ctx, l.language, request{
			Filetype: filetype, Source: text.Join(lines[start:end]), Focus: "blocks", Row: everyRow, Reach: 3, Closed: closed,
		})
		if found == nil && !listed("text rst help", filetype) {
			found = guessSymbols(lines[start:end], l.classes[start:end])
		}
		for _, symbol := range found {
			symbol.Start, symbol.End = symbol.Start+start, min(symbol.End+start, end)
			for symbol.DocStart = symbol.Start; symbol.DocStart > 0 && l.classes[symbol.DocStart-1] == commentLine; {
				symbol.DocStart--
			}
			symbols = append(symbols, symbol)
		}
	}
	return symbols
}

var definitionLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:export|default|pub|public|private|protected|internal|static|final|abstract|sealed|partial|open|override|async|suspend|inline|local|data|case) )*` +
		`(?:(function!?|func|fun|fn|defp?|defmacro|sub|proc|rpc)|(class|object|record|message|service)|(struct)|(interface|trait|protocol)|(enum)|(module|defmodule|namespace)) +(?:self\.)?([A-Za-z_][\w.:#?!]*)`)
})

// guessSymbols finds definitions by their keywords, and their ends by indentation.
func guessSymbols(lines []string, classes []lineClass) []Symbol {
	kinds := []string{Function, Class, Struct, Interface, Enum, Module}
	var symbols []Symbol
	var open []int
	for row, line := range lines {
		if classes[row] != codeLine {
			continue
		}
		indent := indentOf(line)
		for len(open) > 0 {
			outer := indentOf(lines[symbols[open[len(open)-1]].Start])
			if indent > outer || indent == outer && continues(line[indent:]) {
				break
			}
			open = open[:len(open)-1]
		}
		if match := definitionLine().FindStringSubmatch(keywordFirst(line[indent:])); match != nil {
			symbol := Symbol{Name: dotted(strings.TrimRight(match[len(kinds)+1], ":")), Signature: oneLine(line, maxSignature), Start: row, Depth: len(open)}
			for i, kind := range kinds {
				if match[i+1] != "" {
					symbol.Kind = kind
				}
			}
			if len(open) > 0 {
				symbol.Name = symbols[open[len(open)-1]].Name + "." + symbol.Name
			}
			open, symbols = append(open, len(symbols)), append(symbols, symbol)
		}
		for _, i := range open {
			symbols[i].End = row + 1
		}
	}
	return symbols
}

// keywordFirst turns `name = function(` into `function name`.
func keywordFirst(line string) string {
	if name, _, found := strings.Cut(strings.TrimPrefix(line, "local "), " = function("); found && !strings.ContainsAny(name, " ([") {
		return "function " + name
	}
	return line
}
