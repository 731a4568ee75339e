package permit

import (
	"context"
	"testing"

	"aide/pkg/config"
	"aide/pkg/editor"
	"aide/pkg/project"
)

// waits reports whether a command is put to the user.
func waits(t *testing.T, root string, safety config.Safety, command string) (asked bool) {
	t.Helper()
	gate := Gate{Project: project.New(root, project.Options{}), Effects: All, Safety: safety}
	gate.Ask = func(_ context.Context, question editor.Question) (editor.Answer, error) {
		asked = true
		return editor.Answer{Yes: true, Text: question.Body}, nil
	}
	if approved, err := gate.Command(t.Context(), command, root); err != nil || approved != command {
		t.Errorf("%q gave %q, %v", command, approved, err)
	}
	return asked
}

func expectWaits(t *testing.T, safety config.Safety, want bool, commands ...string) {
	t.Helper()
	for _, command := range commands {
		if waits(t, "/project", safety, command) != want {
			t.Errorf("%q: waits should be %t", command, want)
		}
	}
}

func TestARuleAllowsOnePlainCommand(t *testing.T) {
	safety := config.Default().Safety
	expectWaits(t, safety, true, "ls")
	safety.AllowCommands = config.AllowList{"": {"ls", "echo", ""}, "/project/": {"go test"}, "/other": {"make"}}
	expectWaits(t, safety, false, "ls", "ls -l 'a b' \"c\"", "go  test ./...", "ls *.go # all")
	expectWaits(t, safety, true, "ls && touch m", "ls; touch m", "echo x > m", "echo a\ntouch m", "ls | tee m", "echo $(touch m)",
		"echo \"`touch m`\"", "ls <(touch m)", "ls &", "PATH=. ls", "lsof", "./ls", "go testx", "go", "make", "(ls)", "echo $HOME", "ls '", "echo <<x\nx")
}

func TestDestructiveCommandsWaitUnderAuto(t *testing.T) {
	safety := config.Default().Safety
	safety.Commands = "auto"
	harmful := []string{
		"rm -rf a", "true && /bin/rm a -fr", `\rm -r a`, "sudo ls", "git reset --hard", "git -C a clean -fd", "git push --force", "git checkout -- .",
		"cat a | sh", "bash -c 'rm -rf a'", "ls | xargs rm -f", "echo $(rm -r a)", "dd if=a of=b", "find . -delete", "chmod -R 777 a", "f(){ f|f& };f",
	}
	expectWaits(t, safety, true, harmful...)
	expectWaits(t, safety, false, "go test ./... 2>/dev/null | tail", "echo 'rm -rf a'", "git checkout main", "git push", "sh test.sh", "rm a", "grep -r sudo .")
	safety.Blocklist = false
	expectWaits(t, safety, false, harmful...)
}

func TestWhatTheShellReadsAnotherWayIsNeverPlain(t *testing.T) {
	safety := config.Default().Safety
	safety.AllowCommands = config.AllowList{"": {"echo", "printf", "test"}}
	expectWaits(t, safety, false, "echo a \\\n b", "echo\t'a\nb'", "echo 'a[1]' '$(x)'")
	expectWaits(t, safety, true, "echo a\r#; touch m", "echo a\\\r\ntouch m", "echo a # b\\\ntouch m", "echo a\x00", "echo a &> m", "echo a >| m", "echo a || touch m",
		"echo {fd}>m", "echo ${x:=1}", "echo $((1))", "echo $[1]", "echo $'a'", "echo @(a|$(touch m))", "time echo", "coproc echo", "echo() { touch m; }",
		"printf -v 'a[$(touch m)]' x", "test -v 'a[`touch m`]'", `test -v a\[\$\(touch\ m\)\]`)
	safety.Commands = "auto"
	expectWaits(t, safety, true, "echo a\r#; rm -rf a", "echo a\\\r\nrm -rf a", "echo a # b\\\nrm -rf a")
}
