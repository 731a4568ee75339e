package index

import (
	"flag"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"aide/pkg/syntax"
	"aide/pkg/text"
)

func TestTerms(t *testing.T) {
	for given, want := range map[string]string{
		"parseURL":                  "pars url parseurl",
		"parse_url":                 "pars url parseurl",
		"HTTPServer userIDs":        "http serv httpserv user ids userid",
		"the retries were retrying": "retr retr",
		"stopped stops":             "stop stop",
		"if":                        "if",
		"sha256 404 0xdeadbeef":     "sha256 404",
		"Größe 取消x":                 "größ 取 消 取消 x",
		"__ ++":                     "",
	} {
		if got := strings.Join(Terms(given), " "); got != want {
			t.Errorf("Terms(%q) = %q, want %q", given, got, want)
		}
	}
}

func TestOutline(t *testing.T) {
	source := "A = 1\nB = 2\nC = 3\nD = 4\nE = 5\nF = 6\n\nclass Cart(Base):\n    def add(self,\n            item):\n        pass\nLAST = 1\n"
	want := "1 A, B, C, D and 2 more\n8 class Cart(Base)\n 9 def add(self, item)\n12 LAST\n"
	if got := Outline(t.Context(), syntax.Parser{}, "python", source); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBestKeepsWhatTheQuestionIsAbout(t *testing.T) {
	best := Best(t.Context(), syntax.Parser{}, "go", shop["cart.go"], "how is the discount applied?", 2)
	if len(best) != 2 || best[0].Symbol != "applyDiscount" || !strings.HasPrefix(best[1].Text, "// TotalPrice adds") {
		t.Errorf("got %+v", best)
	}
	filler := strings.Repeat("Nothing much is said here.\n\n", 100)
	best = Best(t.Context(), syntax.Parser{}, "text", filler+"The key is under the mat.\n\n"+filler, "key", 5)
	if len(best) != 1 || !strings.Contains(best[0].Text, "under the mat") || len(best[0].Text) > defaultChunkSize {
		t.Errorf("got %+v", best)
	}
	for _, question := range []string{"zebra", ""} {
		if best := Best(t.Context(), syntax.Parser{}, "go", shop["cart.go"], question, 2); best != nil {
			t.Errorf("%q gave %+v", question, best)
		}
	}
}

func TestChunksHoldAllOfASourceOnTheirRows(t *testing.T) {
	must(t, flag.Set("rapid.seed", "1"))
	bits := []string{"\n", "\n\n", "\r\n", "  ", "# Title\n", "func f() {\n", "}\n", "class A:\n", "  def g():", "x = 1", "\xff", "字", strings.Repeat("é", 70), "// note\n"}
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOfN(rapid.SampledFrom(bits), 0, 80).Draw(t, "bits"), "")
		filetype := rapid.SampledFrom([]string{"go", "python", "markdown", "lua", ""}).Draw(t, "filetype")
		joined := ""
		for _, p := range cut(t.Context(), syntax.Parser{}, filetype, source, 60) {
			if len(strings.TrimSpace(p.Text)) > 60 || !strings.Contains(text.Join(text.Lines(source)[p.Start:p.End]), p.Text) {
				t.Fatalf("bad chunk %+v", p)
			}
			joined += p.Text
		}
		if bare := func(s string) string { return strings.Join(strings.Fields(s), "") }; bare(joined) != bare(source) {
			t.Fatalf("the chunks hold %q", joined)
		}
	})
}
