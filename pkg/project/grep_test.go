package project

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestGrep(t *testing.T) {
	p := sample(t, tree{
		"a.go": "x\nK=1\nk=2", "sub/crlf.txt": "K=3\r\n", "sub/wide.txt": "\xff\xfeK\x00=\x004\x00", "sub/bom.txt": "\ufeffK=5",
		"binary": "K=6\x00", ".gitignore": "gen/", "gen/a": "K=7", "long": strings.Repeat("é", 500) + "needle" + strings.Repeat("é", 500),
	})
	overlay := map[string]string{p.Root + "/a.go": "K=8", p.Root + "/new/b.go": "K=9", p.Root + "/gen/b": "K=0"}
	for _, c := range []struct {
		query Query
		want  string
	}{
		{Query{Pattern: `^K=\d$`}, "[{a.go 2 K=1} {sub/bom.txt 1 K=5} {sub/crlf.txt 1 K=3} {sub/wide.txt 1 K=4}] false <nil>"},
		{Query{Pattern: "(?i)K=", Max: 2}, "[{a.go 2 K=1} {a.go 3 k=2}] true <nil>"},
		{Query{Pattern: "K=", Glob: "!*.txt", Max: 1}, "[{a.go 2 K=1}] false <nil>"},
		{Query{Pattern: "K=", Under: "sub", Glob: "c*"}, "[{sub/crlf.txt 1 K=3}] false <nil>"},
		{Query{Pattern: "K=", Under: "gen/a"}, "[{gen/a 1 K=7}] false <nil>"},
		{Query{Pattern: `K\.`}, "[] false <nil>"},
		{Query{Pattern: "K=[0189]", Overlay: overlay}, "[{a.go 1 K=8} {new/b.go 1 K=9}] false <nil>"},
		{Query{Pattern: "K=", Overlay: overlay, Under: "new"}, "[{new/b.go 1 K=9}] false <nil>"},
		{Query{Pattern: "K=1", Gone: map[string]bool{p.Root + "/a.go": true}}, "[] false <nil>"},
		{Query{Pattern: "needle"}, "[{long 1 …" + strings.Repeat("é", 50) + "needle" + strings.Repeat("é", 97) + "…}] false <nil>"},
		{Query{Pattern: "("}, "not valid RE2"},
		{Query{Pattern: "K", Glob: "["}, "not a valid glob"},
		{Query{Pattern: "K", Under: ".."}, "outside the project"},
		{Query{Pattern: "K", Under: "gen"}, "gen is ignored"},
		{Query{Pattern: "K", Under: "none"}, "none: file does not exist"},
	} {
		if got := fmt.Sprintln(p.Grep(t.Context(), c.query)); !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %s", c.query, got)
		}
	}
}

func TestGrepNeverShowsASecret(t *testing.T) {
	p := sample(t, tree{".env": "K=canary", "link": "-> .env", "../x": "K=canary", "out": "-> ../x", "up": "-> ..", ".git/config": "K=canary"})
	overlay := map[string]string{}
	for _, name := range []string{".env", "link", "out", ".env.new"} {
		overlay[p.Root+"/"+name] = "K=canary"
	}
	for _, under := range []string{"", ".env", "link", "out", "up", ".git", ".git/config"} {
		for _, overlay := range []map[string]string{nil, overlay} {
			if got, _, err := p.Grep(t.Context(), Query{Pattern: "K=", Under: under, Overlay: overlay}); len(got) > 0 || (err == nil) != (under == "") {
				t.Errorf("under %q: got %v, %v", under, got, err)
			}
		}
	}
}

func TestNeedlesLoseNoMatch(t *testing.T) {
	must(t, flag.Set("rapid.seed", "1"))
	must(t, flag.Set("rapid.checks", "5000"))
	pieces := strings.Fields(`a b Z ab é É @ [ab] [Zz] [^a] . | ? * + {0,2} {2} ^ $ \b (a|bZ) (a|) (?i:aZ) (?i)`)
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 5).Draw(t, "pattern"), "")
		compiled, err := compile(source)
		if err != nil {
			return
		}
		data := []byte(rapid.StringOf(rapid.RuneFrom([]rune("abzABZéÉ@` \n"))).Draw(t, "text"))
		fast, plain := searcher{pattern: compiled}, searcher{pattern: &pattern{regexp: compiled.regexp}}
		if got, want := fast.search("", data), plain.search("", data); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
