package harness

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Kind is the source of a Record.
type Kind string

// The kinds of Record.
const (
	Event        Kind = "event"        // a User Aide* event: its name and data
	Notification Kind = "notification" // a vim.notify call: its message and level
	Question     Kind = "question"     // a vim.ui call: its prompt, then a line for each choice
)

// Record is something that Neovim reported.
type Record struct {
	Kind  Kind
	Text  string
	Data  map[string]any
	Taken bool // by Await
}

func (n *Nvim) onRecord(kind, text, data string) {
	record := Record{Kind: Kind(kind), Text: text}
	decoder := json.NewDecoder(strings.NewReader(data))
	decoder.UseNumber()
	_ = decoder.Decode(&record.Data) // data that is a list has no fields to match
	n.change(func() { n.records = append(n.records, record) })
}

func (n *Nvim) onRedraw(batches ...[]any) {
	n.change(func() {
		for _, batch := range batches {
			event := batch[0].(string)
			for _, args := range batch[1:] {
				n.grid.apply(event, args.([]any))
			}
			if screen := n.grid.flushed; event == "flush" && n.problem == nil && screen.prompting() && !n.allows(screen.String()) {
				n.problem = fmt.Errorf("hit-enter prompt in Neovim:\n%s", screen)
			}
		}
	})
}

// Allow tolerates the error messages that match, and the hit-enter prompts whose screen does.
func (n *Nvim) Allow(pattern *regexp.Regexp) {
	n.change(func() { n.allowed = append(n.allowed, pattern) })
}

func (n *Nvim) allows(text string) bool {
	return slices.ContainsFunc(n.allowed, func(pattern *regexp.Regexp) bool { return pattern.MatchString(text) })
}

func (n *Nvim) fault() error {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.problem
}

// Screen returns the last complete redraw.
func (n *Nvim) Screen() Screen {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.grid.flushed
}

// Records returns all that was reported so far, in order.
func (n *Nvim) Records() []Record {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Clone(n.records)
}

// Await waits for the first event of this name that is not yet taken and
// that match accepts, if match is not nil, and takes it.
func (n *Nvim) Await(name string, match func(Record) bool) (Record, error) {
	var found Record
	err := n.sandbox.Wait(func() error {
		n.mu.Lock()
		defer n.mu.Unlock()
		for i, r := range n.records {
			if r.Kind == Event && r.Text == name && !r.Taken && (match == nil || match(r)) {
				n.records[i].Taken, found = true, r
				return nil
			}
		}
		return Unless(false, "no such %s event", name)
	})
	return found, err
}

// Report describes the screen and the records, for a test that failed.
func (n *Nvim) Report() string {
	var text strings.Builder
	fmt.Fprintf(&text, "--- screen\n%s--- records\n", n.Screen())
	for _, r := range n.Records() {
		fmt.Fprintf(&text, "%s %q %v\n", r.Kind, r.Text, r.Data)
	}
	return text.String()
}
