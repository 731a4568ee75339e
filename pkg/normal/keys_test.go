package normal

import (
	"strings"
	"testing"
)

func TestEditingKeysPass(t *testing.T) {
	for notation, want := range map[string]string{
		"A;<Esc>":              "A;\x1b",
		"f:r!":                 "f:r!",
		`ci"<div>:q!<esc>`:     "ci\"<div>:q!\x1b",
		"/a:b<CR>d2w":          "/a:b\rd2w",
		"<C-v>2jI# <Esc>":      "\x162jI# \x1b",
		"viwU3<C-a>":           "viwU3\x01",
		"dd\np":                "ddp",
		"oone\ntwo <lt>Esc> é": "oone\ntwo <Esc> é",
	} {
		if got, err := Parse(notation); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", notation, got, err, want)
		}
	}
}

func TestKeysThatDoMoreThanEditAreRefused(t *testing.T) {
	for _, notation := range []string{
		":w<CR>", "ix<Esc>:q<CR>", "!!date<CR>", "Vj!sort<CR>", "V:d<CR>", `"=1<CR>p`, `"+p`, "i<C-r>=1<CR>", "i<C-o>:q<CR>", "i\x12=1",
		"/<C-r>=1<CR>", "@a", "qaq", "q:", "Q", "gQ", "ZZ", "K", "gf", "gx", "g@l", "&", "<C-w>n", "<C-z>", "<Cmd>q<CR>", "i<C-x>s", "d:q<CR>",
	} {
		if keys, err := Parse(notation); err == nil {
			t.Errorf("%q passed as %q", notation, keys)
		}
	}
}

func FuzzKeysHoldNoWayOutOfEditing(f *testing.F) {
	for _, seed := range []string{"A;<Esc>", "f:r!", "/a:b<CR>d2w", "<C-v>2jI# <Esc>", "i<C-r>=1<CR>", "ix<Esc>:q<CR>", "dd\np", "i<lt>C-o>"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, notation string) {
		keys, err := Parse(notation)
		if err != nil {
			return
		}
		// Ctrl-O, Ctrl-R, Ctrl-\, Ctrl-W and Ctrl-Z lead to a command, an expression or the shell from any mode.
		if strings.ContainsAny(keys, "\x0f\x12\x1c\x17\x1a") || strings.IndexAny(keys, `:!@"qQZK&`) == 0 {
			t.Errorf("%q passed as %q", notation, keys)
		}
	})
}
