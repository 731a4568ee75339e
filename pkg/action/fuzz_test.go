package action

import (
	"strings"
	"testing"

	"aide/pkg/config"
	"aide/pkg/provider"
	"aide/pkg/roster"
)

func FuzzAPromptKeepsItsText(f *testing.F) {
	for _, seed := range []string{"$box hi", "$nobody hi", "$box", "see @a.py:1-2, #skill", `(@a\ b)`, "a@b.c", "$box\n@\xff"} {
		f.Add(seed)
	}
	models := &roster.Models{Registry: provider.New(map[string]config.Provider{"box": {}}, func(string) string { return "" }, nil)}
	f.Fuzz(func(t *testing.T, typed string) {
		alias, rest := models.SplitAlias(typed)
		if alias == "" && rest != typed || alias != "" && strings.TrimSpace(strings.TrimPrefix(typed, "$"+alias)) != rest {
			t.Errorf("%q became %q and %q", typed, alias, rest)
		}
		for _, match := range mentionPattern().FindAllStringSubmatch(rest, -1) {
			if word := match[1]; len(word) < 2 || !strings.ContainsAny(word[:1], "@#") || strings.Contains(word, "\n") {
				t.Errorf("%q mentions %q", typed, word)
			}
		}
	})
}
