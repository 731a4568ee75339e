package cliagent

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"
	"mvdan.cc/sh/v3/syntax"
)

// unwrapShell takes the script out of `/bin/bash -lc SCRIPT`, which is what the user and their rules must judge.
func unwrapShell(command string) string {
	if strings.ContainsAny(command, "$\r") { // which Fields would expand, or drop
		return command
	}
	words, err := shell.Fields(command, func(string) string { return "" })
	if err != nil || !wrapsScript(words) {
		return command
	}
	return words[2]
}

func wrapsScript(words []string) bool {
	if len(words) != 3 || words[1] != "-lc" && words[1] != "-c" {
		return false
	}
	folder, name := filepath.Split(words[0])
	return slices.Contains([]string{"/bin/", "/usr/bin/"}, folder) && slices.Contains([]string{"sh", "bash", "zsh"}, name)
}

// commandLine reads a command that is given as text or as a list of words.
func commandLine(given json.RawMessage) string {
	words := decode[[]string](given)
	if wrapsScript(words) {
		return words[2]
	}
	for i, word := range words {
		words[i], _ = syntax.Quote(word, syntax.LangBash) // only a NUL fails, which no argument can hold
	}
	return cmp.Or(strings.Join(words, " "), decode[string](given))
}
