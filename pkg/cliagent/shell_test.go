package cliagent

import "testing"

func TestTheCommandThatIsJudgedIsTheOneThatRuns(t *testing.T) {
	for input, want := range map[string]string{
		`{"command":"ls -l"}`: "ls -l", `{"command":["touch","a b"]}`: "touch 'a b'", `{}`: "ls",
		`{"command":["/bin/sh","-c","ls; touch m"]}`: "ls; touch m", `{"command":["./sh","-c","ls"]}`: "./sh -c ls",
	} {
		if got := (acpCall{title: "ls", kind: "execute", input: []byte(input)}).act().command; got != want {
			t.Errorf("%s is judged as %q", input, got)
		}
	}
	for _, kept := range []string{"/bin/sh -c 'ls\\\r\ntouch m'", `/bin/sh -c "ls $(touch m)"`, "/bin/sh -c ls; touch m"} {
		if got := unwrapShell(kept); got != kept {
			t.Errorf("%q is judged as %q", kept, got)
		}
	}
}
