package action

import (
	"strings"
	"testing"

	"aide/pkg/config"
	"aide/pkg/provider"
)

func FuzzKeysHoldNoWayOutOfEditing(f *testing.F) {
	for _, seed := range []string{"A;<Esc>", "f:r!", "/a:b<CR>d2w", "<C-v>2jI# <Esc>", "i<C-r>=1<CR>", "ix<Esc>:q<CR>", "dd\np", "i<lt>C-o>"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, notation string) {
		keys, err := parseKeys(notation)
		if err != nil {
			return
		}
		// Ctrl-O, Ctrl-R, Ctrl-\, Ctrl-W and Ctrl-Z lead to a command, an expression or the shell from any mode.
		if strings.ContainsAny(keys, "\x0f\x12\x1c\x17\x1a") || strings.IndexAny(keys, `:!@"qQZK&`) == 0 {
			t.Errorf("%q passed as %q", notation, keys)
		}
	})
}

func FuzzAPromptKeepsItsText(f *testing.F) {
	for _, seed := range []string{"$box hi", "$nobody hi", "$box", "see @a.py:1-2, #skill", `(@a\ b)`, "a@b.c", "$box\n@\xff"} {
		f.Add(seed)
	}
	models := &Models{Registry: provider.New(map[string]config.Provider{"box": {}}, func(string) string { return "" }, nil)}
	f.Fuzz(func(t *testing.T, typed string) {
		alias, rest := models.splitAlias(typed)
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
