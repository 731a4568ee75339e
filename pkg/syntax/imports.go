package syntax

import (
	"regexp"
	"strings"
	"sync"
)

const (
	// importRows is how far into a file imports are looked for.
	importRows = 2000
	// maxImport is the most lines in one import, in case its bracket never closes.
	maxImport = 200
)

var importLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:` + strings.Join([]string{
		`@?import[ ("'{]`,
		`package [\w.:]+;?\s*(?:$|//)`,
		`from [\w.]+ import\b`,
		`export (?:type )?(?:\*|\{.*\}).* from `,
		`#\s*(?:include|import)\b`,
		`(?:pub(?:\(\w+\))? )?(?:use|mod|extern crate|(?:global )?using|namespace) [^(]*(?:;|::\{.*|,)\s*(?:$|//)`,
		`(?:use|alias|require|open) [A-Z][\w.]*(?:$|,|\{)`,
		`(?:require|require_relative|require_once|include_once) ?\(?['"][^'"]*['"]\)?;?$`,
		`(?:local|const|let|var) [^=(]+= *(?:require|@import) ?[('"]`,
		`(?:source|\.) \S*[/.]\S+$`,
		`library\(`,
	}, "|") + `)`)
})

// Imports gives a file's package line and imports, in any usual language, with no parse.
func Imports(lines []string) []string {
	lines = lines[:min(len(lines), importRows)]
	classes := languageOf("").layout(lines).classes
	var imports []string
	defined := false // after the first definition, an indented import is local to something
	for row := 0; row < len(lines); row++ {
		indent := indentOf(lines[row])
		line := lines[row][indent:]
		// A # line is a comment only in some languages.
		if classes[row] != codeLine && (classes[row] != commentLine || !strings.HasPrefix(line, "#") || !strings.ContainsAny(line, `<"`)) ||
			indent > 0 && defined {
			continue
		}
		if !importLine().MatchString(line) {
			defined = defined || definitionLine().MatchString(line) && !strings.Contains(line, "module ") && !strings.HasPrefix(line, "namespace ")
			continue
		}
		end := row + importLength(lines[row:min(len(lines), row+maxImport)])
		imports = append(imports, lines[row:end]...)
		row = end - 1
	}
	return imports
}

func importLength(lines []string) int {
	open := 0
	for i, line := range lines {
		line, _, _ = strings.Cut(line, " //")
		line, _, _ = strings.Cut(line, " #")
		open += strings.Count(line, "(") + strings.Count(line, "{") - strings.Count(line, ")") - strings.Count(line, "}")
		if open <= 0 && !strings.HasSuffix(line, `\`) {
			return i + 1
		}
	}
	return 1
}
