package action

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"aide/pkg/config"
	"aide/pkg/permit"
)

func TestEveryActionHasSomethingToAsk(t *testing.T) {
	p := New(Setting{Config: config.Default()})
	for _, a := range Table {
		if a.Needs == "" && a.Output != Chat && p.promptText(a.Op()) == "" {
			t.Errorf(":AI%s needs no text, and has no prompt", a.Name)
		}
		if p.promptText(outputs()[a.Output].system) == "" {
			t.Errorf(":AI%s has no system prompt", a.Name)
		}
	}
}

func TestAUsersRowHasNoMoreToolsThanItsOutputAllows(t *testing.T) {
	for output, want := range map[string]permit.Effect{"answer": permit.ReadOnly, "edit": 0, "language": 0, "chat": permit.All} {
		if got := custom("Mine", config.Command{Output: output, Tools: "all"}).Tools; got != want {
			t.Errorf("%s: got %b, want %b", output, got, want)
		}
	}
}

func TestPatchLinesGetTheirNewNumbers(t *testing.T) {
	got := numbered("+++ b/a\n@@ -7,2 +9,2 @@ f(a +1)\n same\n-old\n+new\n\\ No newline")
	if want := "+++ b/a\n@@ -7,2 +9,2 @@ f(a +1)\n9\t same\n\t-old\n10\t+new\n\t\\ No newline"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func listing(names []string) *Pipeline {
	p := New(Setting{Config: config.Default()})
	p.projects.lists = map[string]*fileList{"": {names: names, read: time.Now().Add(time.Hour)}}
	return p
}

func TestFilesThatBeginWithTheLeadComeFirst(t *testing.T) {
	got := listing([]string{"a/my main.go", "main.go", "other.go"}).Complete(t.Context(), Action{}, "", "@main")
	if want := []string{"@main.go", `@a/my\ main.go`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func BenchmarkCompleteAmong100000Files(b *testing.B) {
	var names []string
	for i := range 100_000 {
		names = append(names, fmt.Sprintf("services/part%03d/internal/handler%d.go", i%500, i))
	}
	p := listing(names)
	for b.Loop() {
		p.Complete(b.Context(), Action{}, "", "@handler99")
	}
}

func TestAnotherModeSharesWhatThePipelineKeeps(t *testing.T) {
	before := New(Setting{Config: config.Default()})
	after := before.WithEdits("auto")
	before.SetVoice(Voice{Persona: "terse"})
	if after.Voice().Persona != "terse" || after.Config.Safety.Edits != "auto" || before.Config.Safety.Edits != "review" {
		t.Errorf("the persona is %q, and the modes are %q and %q", after.Voice().Persona, before.Config.Safety.Edits, after.Config.Safety.Edits)
	}
}
