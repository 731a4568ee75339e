package permit

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

type danger struct {
	call *regexp.Regexp
	does string
}

// blocklist is matched against each call, as its words with a space after each.
var blocklist = sync.OnceValue(func() (list []danger) {
	for _, row := range [][2]string{
		{`rm (.* )?(-[a-zA-Z]*[rRf]|--recursive|--force)`, "deletes files for good"},
		{`(find .*-(delete|exec rm)|shred) `, "deletes files for good"},
		{`(sudo|doas|su) `, "runs as another user"},
		{`(mkfs\S*|fdisk|parted|wipefs|diskutil|dd (.* )?of=\S*) `, "overwrites a disk or file"},
		{`(shutdown|reboot|halt|poweroff|killall|pkill|kill (.* )?-1) `, "stops other programs"},
		{`(chmod|chown|chgrp) (.* )?(-[a-zA-Z]*R|--recursive)`, "changes the rights to a whole tree"},
		{`git (.* )?(reset (.* )?--hard|clean|restore|checkout (.* )?(--|\.|-f)|stash (drop|clear)|branch (.* )?-D) `, "discards work"},
		{`git (.* )?push (.* )?(-f |--force|--delete|--mirror|[+:])`, "rewrites a remote branch"},
		{`((ba|z|da)?sh (-s .*|- )?$|eval )`, "runs text that is not shown"},
	} {
		list = append(list, danger{regexp.MustCompile("^" + row[0]), row[1]})
	}
	return list
})

// destructive says what harm a command can do, or is empty. It is a floor, and no sandbox.
func destructive(command string) (does string) {
	file, err := parse(command)
	if err != nil {
		return "cannot be parsed"
	}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.CallExpr:
			words, _ := literals(node)
			does = destructiveCall(words)
		case *syntax.Redirect:
			if to := node.Word.Lit(); strings.HasPrefix(to, "/dev/") && to != "/dev/null" && !strings.HasPrefix(to, "/dev/std") {
				does = "writes to a device"
			}
		case *syntax.FuncDecl:
			does = "defines a function, which can hide what runs"
		}
		if does != "" {
			break
		}
	}
	return does
}

func destructiveCall(words []string) string {
	if len(words) == 0 {
		return ""
	}
	program := path.Base(strings.ReplaceAll(words[0], `\`, ""))
	for _, row := range blocklist() {
		if row.call.MatchString(strings.Join(append([]string{program}, words[1:]...), " ") + " ") {
			return row.does
		}
	}
	for i := 1; i < len(words); i++ {
		var does string
		switch program {
		case "env", "xargs", "nohup", "nice", "time", "timeout", "command", "exec":
			does = destructiveCall(words[i:])
		case "sh", "bash", "zsh", "dash":
			does = destructive(words[i])
		}
		if does != "" {
			return does
		}
	}
	return ""
}
