package index

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"aide/pkg/editor"
	"aide/pkg/llm"
	"aide/pkg/project"
	"aide/pkg/store"
	"aide/pkg/syntax"
)

var shop = tree{
	"cart.go": `package shop

// TotalPrice adds up a cart.
func TotalPrice(c Cart) int { return applyDiscount(c.sum) }

func applyDiscount(sum int) int { return sum - 1 }

func unusedHelper() {}
`,
	"order.go":      "package shop\n\nfunc PlaceOrder(c Cart) { charge(TotalPrice(c)) }\n",
	"quote.go":      "package shop\n\nfunc Quote(c Cart) int { return TotalPrice(c) }\n",
	"net/retry.py":  "class Client:\n    def retry_request(self, io):\n        pass\n",
	"lua/view.lua":  "local M = {}\n\nM.draw_border = function(win)\n  return win\nend\n",
	"doc/manual.md": "# Manual\n\nHello.\n\n## Shipping\n\nParcels leave daily. 用户可以取消订单。\n",
}

func built(t *testing.T, files tree) *Index {
	x := open(t, files)
	must(t, x.update(t.Context(), false))
	return x
}

func indexed(t *testing.T, x *Index) []string {
	t.Helper()
	x.background.Wait()
	must(t, x.failure)
	db, err := x.openDatabase()
	must(t, err)
	defer db.Close()
	names, err := store.Select(db, func(name *string) []any { return []any{name} }, "SELECT name FROM files WHERE chunks > 0 ORDER BY name")
	must(t, err)
	strays, err := store.Select(db, func(n *int) []any { return []any{n} }, "SELECT rowid FROM words EXCEPT SELECT id FROM chunks")
	if must(t, err); len(strays) > 0 {
		t.Errorf("%d rows of words have no chunk", len(strays))
	}
	return names
}

func wantFirst(t *testing.T, x *Index, q Query, want string) {
	t.Helper()
	got := ""
	if hits := search(t, x, q).Hits; len(hits) > 0 {
		got = fmt.Sprintf("%s:%d %s", hits[0].Name, hits[0].Start, hits[0].Symbol)
	}
	if got != want {
		t.Errorf("%q finds %q first, want %q", q.Text, got, want)
	}
}

func TestSearchFindsTheSameBeforeAndAfterTheBuild(t *testing.T) {
	for query, want := range map[string]string{
		"TotalPrice":                       "cart.go:2 TotalPrice",
		"total_price":                      "cart.go:2 TotalPrice",
		"where are discounts applied?":     "cart.go:5 applyDiscount",
		"retrying requests":                "net/retry.py:1 Client.retry_request",
		"io":                               "net/retry.py:1 Client.retry_request",
		"draw border":                      "lua/view.lua:2 M.draw_border",
		"取消":                               "doc/manual.md:4 Shipping",
		"单":                                "doc/manual.md:4 Shipping",
		`"parcels* NEAR( tokens: -^ '; --`: "doc/manual.md:4 Shipping",
		"parcels\x00\xff NOT":              "doc/manual.md:4 Shipping",
		"zebra":                            "",
	} {
		x := open(t, shop)
		wantFirst(t, x, Query{Text: query}, want)
		if got := indexed(t, x); len(got) != len(shop) {
			t.Fatalf("the first search indexed %q", got)
		}
		// Not through Search, which would hide a failing query by reading the files.
		must(t, x.use(t.Context(), project.Query{}, func(s *snapshot) error {
			if len(s.pending) > 0 {
				t.Fatalf("%q: the index was not used", query)
			}
			return lookUp(s.tx, probesFor(query))
		}))
		wantFirst(t, x, Query{Text: query}, want)
	}
}

func TestSearchKeepsToItsScope(t *testing.T) {
	x := built(t, shop)
	wantFirst(t, x, Query{Text: "TotalPrice retry", Under: "net"}, "net/retry.py:1 Client.retry_request")
	wantFirst(t, x, Query{Text: "TotalPrice", Glob: "q*.go"}, "quote.go:2 Quote")
	wantFirst(t, x, Query{Text: "discount", Gone: map[string]bool{x.project.Root + "/cart.go": true}}, "")
	if hits := search(t, x, Query{Text: "cart", Max: 2}).Hits; len(hits) != 2 {
		t.Errorf("got %d hits, want 2", len(hits))
	}
	if got := indexed(t, x); len(got) != len(shop) {
		t.Errorf("a narrow search left %q", got)
	}
}

func TestBadQueriesAreRefused(t *testing.T) {
	x := open(t, shop)
	for want, q := range map[string]Query{
		"no words": {Text: " *() "}, "over the limit": {Text: strings.Repeat("a ", maxQuery)}, "outside": {Text: "a", Under: ".."},
	} {
		if _, err := x.Search(t.Context(), q); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	nowhere := openAt(t, t.TempDir(), project.New("", project.Options{}))
	if _, err := nowhere.Search(t.Context(), Query{Text: "a"}); !errors.Is(err, project.ErrNoProject) {
		t.Errorf("with no project: %v", err)
	}
}

func TestHitsShowThePresentText(t *testing.T) {
	x := built(t, shop)
	path := x.project.Root + "/quote.go"
	before, err := os.Stat(path)
	must(t, err)
	write(t, x.project.Root, "quote.go", strings.Replace(shop["quote.go"], "Quote", "Offer", 1))
	must(t, os.Chtimes(path, before.ModTime(), before.ModTime()))
	for range 2 {
		hits := search(t, x, Query{Text: "offer"}).Hits
		if want := (Hit{"quote.go", Chunk{"Offer", 2, 3, "func Offer(c Cart) int { return TotalPrice(c) }"}}); !slices.Equal(hits, []Hit{want}) {
			t.Errorf("got %+v", hits)
		}
		indexed(t, x)
	}
}

func TestUnsavedTextWinsAndIsNeverStored(t *testing.T) {
	x := built(t, shop)
	root := x.project.Root
	overlay := map[string]string{root + "/cart.go": "package shop\nfunc Refund() {}", root + "/new.py": "def wrap(): pass", root + "/.env": "TOKEN=zebra"}
	for query, want := range map[string]string{"refund": "cart.go:1 Refund", "wrap": "new.py:0 wrap", "discount": "", "zebra": ""} {
		wantFirst(t, x, Query{Text: query, Overlay: overlay}, want)
	}
	indexed(t, x)
	wantFirst(t, x, Query{Text: "refund"}, "")
}

func TestWhatMayNotBeIndexedIsDropped(t *testing.T) {
	files := tree{".env": "zebra", "yarn.lock": "zebra", "huge.txt": strings.Repeat("zebra ", maxIndexed/5)}
	for _, name := range []string{"kept", "deleted", "ignored", "binary", "private", "linked"} {
		files[name] = "zebra"
	}
	old := built(t, files)
	root := old.project.Root
	if got := indexed(t, old); len(got) != 6 {
		t.Fatalf("indexed %q", got)
	}
	write(t, root, ".gitignore", "ignored\n.gitignore")
	write(t, root, "binary", "zebra\x00")
	must(t, errors.Join(os.Remove(root+"/deleted"), os.Remove(root+"/linked"), os.Symlink(".env", root+"/linked")))
	x := openAt(t, filepath.Dir(old.path), project.New(root, project.Options{Secrets: []string{"private"}}))
	if hits := search(t, x, Query{Text: "zebra"}).Hits; len(hits) != 1 || hits[0].Name != "kept" {
		t.Errorf("got %+v", hits)
	}
	if got := indexed(t, x); !slices.Equal(got, []string{"kept"}) {
		t.Errorf("the index holds %q", got)
	}
}

// large is more than one search parses.
func large() tree {
	files := maps.Clone(shop)
	for i := range 12 {
		files[fmt.Sprint("notes", i)] = strings.Repeat("A note about the cart.\n\n", 2000)
	}
	return files
}

func TestSearchDoesNotWaitForAnotherHostsBuild(t *testing.T) {
	x := open(t, large())
	db, err := x.openDatabase()
	must(t, err)
	defer db.Close()
	writing, err := db.Begin()
	must(t, err)
	turn, err := os.Create(x.path + ".build")
	must(t, err)
	must(t, syscall.Flock(int(turn.Fd()), syscall.LOCK_EX))
	q := Query{Text: "cart discount"}
	wantFirst(t, x, q, "cart.go:5 applyDiscount")
	if partial := search(t, x, q).Partial; !strings.Contains(partial, "still being built (0 of 18 files)") {
		t.Errorf("Partial is %q", partial)
	}
	x.background.Wait()
	must(t, errors.Join(writing.Rollback(), turn.Close()))
	search(t, x, q)
	indexed(t, x)
	if partial := search(t, x, q).Partial; partial != "" {
		t.Errorf("after the build, Partial is %q", partial)
	}
}

func TestHostsShareAnIndex(t *testing.T) {
	first := open(t, shop)
	var hosts sync.WaitGroup
	for host := range 4 {
		x := openAt(t, filepath.Dir(first.path), first.project)
		hosts.Go(func() {
			for round := range 5 {
				word, name := fmt.Sprintf("word%dx%d", host, round), fmt.Sprint("host", host)
				write(t, x.project.Root, name, word)
				wantFirst(t, x, Query{Text: word}, name+":0 ")
				if x.background.Wait(); x.failure != nil {
					t.Error(x.failure)
				}
			}
		})
	}
	hosts.Wait()
	search(t, first, Query{Text: "cart"})
	if got := indexed(t, first); len(got) != len(shop)+4 {
		t.Errorf("the index holds %q", got)
	}
}

func TestAnUnreadableIndexIsRebuilt(t *testing.T) {
	for _, damage := range []string{"", "PRAGMA user_version = 99", "DROP TABLE words"} {
		x := built(t, shop)
		if damage == "" {
			must(t, os.WriteFile(x.path, []byte(strings.Repeat("junk", 2000)), 0o600))
		} else {
			db, err := x.openDatabase()
			must(t, err)
			_, err = db.Exec(damage)
			must(t, errors.Join(err, db.Close()))
		}
		wantFirst(t, x, Query{Text: "discount"}, "cart.go:5 applyDiscount")
		if got := indexed(t, x); len(got) != len(shop) {
			t.Errorf("after %q the index holds %q", damage, got)
		}
	}
}

func TestSearchWorksWithNoCacheAndSaysWhy(t *testing.T) {
	p := open(t, large()).project
	x := openAt(t, p.Root+"/cart.go/cache", p)
	wantFirst(t, x, Query{Text: "discount"}, "cart.go:5 applyDiscount")
	x.background.Wait()
	if partial := search(t, x, Query{Text: "cart"}).Partial; !strings.Contains(partial, "not a directory") {
		t.Errorf("Partial is %q", partial)
	}
}

func TestTheCacheIsMadeOnFirstUseAndIsPrivate(t *testing.T) {
	x := open(t, shop)
	if _, err := os.Stat(filepath.Dir(x.path)); err == nil {
		t.Error("Open made the cache")
	}
	x.Map(t.Context(), nil, 100)
	indexed(t, x)
	paths, _ := filepath.Glob(x.path + "*")
	for _, path := range append(paths, filepath.Dir(x.path)) {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is not private: %v", path, err)
		}
	}
}

func TestAStoppedBuildIsTakenUpAgain(t *testing.T) {
	x := open(t, large())
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := x.Search(cancelled, Query{Text: "cart"}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled search gave %v", err)
	}
	search(t, x, Query{Text: "cart"})
	x.Close()
	next := openAt(t, filepath.Dir(x.path), x.project)
	search(t, next, Query{Text: "cart"})
	if got := indexed(t, next); len(got) != len(large()) {
		t.Errorf("the index holds %q", got)
	}
	wantFirst(t, next, Query{Text: "discount"}, "cart.go:5 applyDiscount")
}

type countingEditor struct {
	editor.Lua
	calls int
}

func (e *countingEditor) Call(context.Context, string, any, any) error {
	e.calls++
	return errors.New("no parser")
}

func TestOnlyUnsavedTextGoesToTheEditorsParser(t *testing.T) {
	x, counter := open(t, shop), &countingEditor{}
	x.parser = syntax.Parser{Lua: counter}
	search(t, x, Query{Text: "border", Overlay: map[string]string{x.project.Root + "/new.lua": "border = 1"}})
	if indexed(t, x); counter.calls != 1 {
		t.Errorf("the editor was called %d times", counter.calls)
	}
}

func TestMapPutsWhatIsUsedFirstAndKeepsToItsBudget(t *testing.T) {
	for _, x := range []*Index{open(t, shop), built(t, shop)} {
		if got, want := x.Map(t.Context(), nil, 11), "cart.go\n func TotalPrice(c Cart) int\n"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if got := x.Map(t.Context(), []string{x.project.Root + "/net/retry.py"}, 14); !strings.Contains(got, "retry_request") {
			t.Errorf("the focus is missing from %q", got)
		}
		for tokens := 0; tokens < 100; tokens += 7 {
			if got := x.Map(t.Context(), nil, tokens); llm.Tokens(len(got)) > tokens {
				t.Errorf("%q is over %d tokens", got, tokens)
			}
		}
		must(t, os.Remove(x.project.Root+"/quote.go"))
		if got := x.Map(t.Context(), nil, 1000); !strings.Contains(got, "unusedHelper") || !strings.Contains(got, "doc/manual.md\n") || strings.Contains(got, "uote") {
			t.Errorf("with room for all:\n%s", got)
		}
	}
}

func TestANameAloneFindsItsDefinitionBeforeItsUsers(t *testing.T) {
	x := built(t, tree{
		"a.go": "package a\nvar ErrShortRead = errors.New(\"too few bytes came\")\n",
		"b.go": "package a\nfunc toShortReadErr() error { return ErrShortRead }\nfunc MutexAt() Mutex {}\n",
		"c.go": "package a\ntype Mutex struct{ state, waiters int }\n",
	})
	wantFirst(t, x, Query{Text: "ErrShortRead"}, "a.go:0 ")
	wantFirst(t, x, Query{Text: "Mutex"}, "c.go:1 Mutex")
}

func TestABuildRemovesTheIndexesThatNobodyHasUsedForAMonth(t *testing.T) {
	used, unused, next := open(t, tree{"a.txt": "word"}), open(t, tree{"b.txt": "word"}), open(t, tree{"c.txt": "word"})
	cache, long := filepath.Dir(used.path), time.Now().Add(-keptUnused-time.Hour)
	unused, next = openAt(t, cache, unused.project), openAt(t, cache, next.project)
	for _, x := range []*Index{used, unused} {
		search(t, x, Query{Text: "word"})
		x.background.Wait()
	}
	write(t, cache, "other.db", "not an index")
	names, _ := filepath.Glob(cache + "/*")
	for _, name := range names {
		must(t, os.Chtimes(name, long, long))
	}
	search(t, used, Query{Text: "word"})
	search(t, next, Query{Text: "word"})
	next.background.Wait()
	for path, kept := range map[string]bool{used.path: true, next.path: true, cache + "/other.db": true, unused.path + "*": false} {
		if found, _ := filepath.Glob(path); (found != nil) != kept {
			t.Errorf("%s: found %q", path, found)
		}
	}
}
