package permit

import (
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// parse refuses a carriage return or a NUL. The parser skips them where bash does not, so they could hide a second command.
func parse(command string) (*syntax.File, error) {
	if strings.ContainsAny(command, "\r\x00") {
		return nil, errors.New("the command holds a control character")
	}
	return syntax.NewParser().Parse(strings.NewReader(command), "")
}

// plainWords gives the words of one call that has no operator, redirect, assignment or substitution, else nil.
func plainWords(command string) []string {
	file, err := parse(command)
	if err != nil || len(file.Stmts) != 1 {
		return nil
	}
	statement := file.Stmts[0]
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	if !isCall || len(call.Assigns)+len(statement.Redirs) > 0 || statement.Background || statement.Negated {
		return nil
	}
	words, plain := literals(call)
	if !plain || evaluates(words) {
		return nil
	}
	return words
}

// evaluates reports whether a builtin may take a word as an array's element, whose subscript bash runs even from quotes.
func evaluates(words []string) bool {
	return slices.Contains([]string{"printf", "test", "[", "read", "unset", "wait"}, words[0]) &&
		slices.ContainsFunc(words[1:], func(word string) bool { return strings.Contains(word, "[") && strings.ContainsAny(word, "$`") })
}

// literals gives a call's words without their quotes, and whether that is all there is to them.
func literals(call *syntax.CallExpr) (words []string, plain bool) {
	plain = true
	for _, argument := range call.Args {
		var word strings.Builder
		syntax.Walk(argument, func(node syntax.Node) bool {
			switch node := node.(type) {
			case nil, *syntax.Word, *syntax.DblQuoted:
			case *syntax.Lit:
				word.WriteString(node.Value)
			case *syntax.SglQuoted:
				word.WriteString(node.Value)
				plain = plain && !node.Dollar
			default:
				plain = false
				return false
			}
			return true
		})
		words = append(words, word.String())
	}
	return words, plain
}
