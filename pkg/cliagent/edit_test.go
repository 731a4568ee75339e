package cliagent

import (
	"flag"
	"testing"

	"aide/pkg/text"

	"pgregory.net/rapid"
)

func TestADiffCanBePlayedBothWays(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	file := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "", "-c", "@@ +1"}), 1, 40)
	rapid.Check(t, func(t *rapid.T) {
		before, after := text.Join(file.Draw(t, "before"))+"\n", text.Join(file.Draw(t, "after"))+"\n"
		edit := fileEdit{swaps: swapsOfDiff(text.Join(hunks(before, after)) + "\n")}
		if got, matched := applySwaps(before, edit.swaps); !matched || got != after {
			t.Fatalf("forwards: got %q, want %q", got, after)
		}
		if got, known := edit.formerly(contentOf(after)); before != after && (!known || textOf(got) != before) {
			t.Fatalf("backwards: got %q, want %q", textOf(got), before)
		}
	})
}

func TestADiffKeepsAMissingFinalNewline(t *testing.T) {
	got, matched := applySwaps("a\nb", swapsOfDiff("@@ -1,2 +1,2 @@\n a\n-b\n\\ No newline at end of file\n+c\n"))
	if !matched || got != "a\nc\n" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyAPlainShellWrapperIsHidden(t *testing.T) {
	for command, want := range map[string]string{
		`/bin/bash -lc 'go test ./...'`:  `go test ./...`,
		`/bin/zsh -c "echo 'a b' > ~/x"`: `echo 'a b' > ~/x`,
		`./bash -lc 'go test'`:           "",
		`/bin/bash -lc 'go test'; rm x`:  "",
		`/bin/bash -lc "go test $X"`:     "",
		"/bin/bash -lc \"go test `x`\"":  "",
	} {
		if want == "" {
			want = command
		}
		if got := unwrapShell(command); got != want {
			t.Errorf("%s: got %s, want %s", command, got, want)
		}
	}
}
