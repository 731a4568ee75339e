package text

import "strings"

// BareCommand takes off the backticks of inline code, and a shell's prompt.
func BareCommand(command string) string {
	command = strings.TrimSpace(command)
	if inner := strings.Trim(command, "`"); len(command) == len(inner)+2 && command[0] == '`' && !strings.Contains(inner, "`") {
		command = inner
	}
	return strings.TrimPrefix(command, "$ ")
}
