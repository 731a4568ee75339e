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

func said(c *Conversation) (words string) {
	for _, message := range c.History() {
		words += message.Text() + " "
	}
	return words
}

func TestTwoHostsThatContinueOneChatNeverMixTheirTurnsOrStates(t *testing.T) {
	path := filepath.Join(t.TempDir(), "aide.db")
	first, second := open(t, path), open(t, path)
	left := New(first, "/p", "chat")
	left.Add(Entry{Message: llm.Say(llm.User, "common")})
	first.Flush()
	right := reload(t, second, "/p")
	load := func(id string) *Conversation {
		stored, err := first.Session(id)
		c, loadErr := Load(first, stored)
		if err != nil || loadErr != nil {
			t.Fatal(err, loadErr)
		}
		return c
	}
	for _, role := range []llm.Role{llm.User, llm.Assistant} {
		left.Add(Entry{Message: llm.Say(role, "left")})
		first.Flush()
		right.Update(func(state *State) { state.Resume += "right" })
		right.Add(Entry{Message: llm.Say(role, "right")})
		second.Flush()
		if state := load(left.Session()).State(); state.Resume != "" {
			t.Errorf("the left chat has the state %+v", state)
		}
	}
	if got := said(load(left.Session())) + said(load(right.Session())); got != "common left left common right right " {
		t.Errorf("got %q", got)
	}
}

func TestAChatOpensThoughItsStateIsDamaged(t *testing.T) {
	db := open(t, filepath.Join(t.TempDir(), "aide.db"))
	c := New(db, "/p", "chat")
	c.Add(Entry{Message: llm.Say(llm.User, "kept")})
	loaded, err := Load(db, store.Session{Kind: "chat", Head: c.Head(), State: `{"system":"cut sh`})
	if err != nil || said(loaded) != "kept " {
		t.Errorf("got %v", err)
	}
}
