package session

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"sync"
	"testing"

	"aide/pkg/llm"
	"aide/pkg/store"
)

func open(t *testing.T, path string) *store.Store {
	db := store.New(path, func(err error) { t.Error(err) })
	t.Cleanup(db.Close)
	return db
}

func reload(t *testing.T, db *store.Store, root string) *Conversation {
	stored, err := db.Latest(root, "chat")
	if err != nil {
		t.Fatal(err)
	}
	c, err := Load(db, stored)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestHistoryIsWholeAfterACrashDuringTools(t *testing.T) {
	path := filepath.Join(t.TempDir(), "odd ?#% name", "aide.db")
	db := open(t, path)
	first, second := llm.NewCall("a", "grep", "{}"), llm.NewCall("b", "grep", "{}")
	calls := llm.Message{Role: llm.Assistant, Origin: "p/m", Parts: []llm.Part{
		{Kind: llm.CallPart, Call: first, Opaque: json.RawMessage(`{"signature":"S"}`)}, {Kind: llm.CallPart, Call: second},
	}}
	c := New(db, "/p", "chat")
	c.Add(Entry{Message: llm.Say(llm.User, "go")})
	c.Add(Entry{Message: calls})
	c.Add(Entry{Message: llm.Message{Role: llm.ToolRole, Parts: []llm.Part{llm.Result(second, "found", false)}}})
	c.Stream("p/m", "half ")
	c.Stream("p/m", "said")
	db.Flush()

	want := []llm.Message{
		llm.Say(llm.User, "go"), calls,
		{Role: llm.ToolRole, Parts: []llm.Part{llm.Result(first, "cancelled", true), llm.Result(second, "found", false)}},
		llm.Say(llm.Assistant, "half said"),
	}
	if got := reload(t, open(t, path), "/p").History(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestHostsThatStartTogetherLoseNothing(t *testing.T) {
	const hosts, messages = 8, 40
	path := filepath.Join(t.TempDir(), "aide.db")
	var all sync.WaitGroup
	for host := range hosts {
		db := open(t, path)
		all.Go(func() {
			c := New(db, fmt.Sprint(host), "chat")
			for range messages {
				c.Add(Entry{Message: llm.Say(llm.User, "hi")})
			}
			db.Flush()
		})
	}
	all.Wait()
	db := open(t, path)
	for host := range hosts {
		if got := len(reload(t, db, fmt.Sprint(host)).Entries()); got != messages {
			t.Errorf("host %d kept %d messages", host, got)
		}
	}
}
