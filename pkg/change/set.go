// Package change holds change sets: what a model proposes, and what the user made of it.
package change

import (
	"slices"
	"sync"
	"time"

	"aide/pkg/store"
	"aide/pkg/text"
	"aide/pkg/workspace"
)

// State is what became of a hunk.
type State int

// The states of a hunk.
const (
	Pending State = iota
	Accepted
	Rejected
	Undone
)

// Op is what happens to a file.
type Op int

// The operations on a file. All but Modify have exactly one hunk.
const (
	Modify Op = iota
	Create
	Delete
	Move
)

// Source is the request that wrote a hunk.
type Source struct {
	Instruction, Model string
	Message            string // the id of a message in its conversation
	Time               time.Time
}

// Hunk is an edit in the rows of its file's Base.
type Hunk struct {
	text.Edit
	ID     int // unique in the set, and never reused
	State  State
	Source int // an index into Sources
	// Undoes are the ids of the hunks that this one takes back.
	Undoes []int
}

// File is one step of a set. Base with the accepted hunks is what the user should have, but for their own typing.
// A path can have several steps, each made on top of those before.
type File struct {
	workspace.Ref
	ID    int
	Name  string
	Op    Op
	To    string // where a Move leads
	Base  []string
	Hunks []Hunk
	// Content is the exact file that a Create writes, or that a Delete removed.
	Content workspace.Content
}

// Data is the stored part of a set. Its field names are part of the database format.
type Data struct {
	ID, Root, Title string
	// Op is the operation that made it.
	Op string
	// Editor names the Neovim in which its buffer numbers hold.
	Editor string
	// Bulk marks an agent's or a bulk set, which `write = "auto"` saves.
	Bulk bool
	// Reverts marks the undoing of another set, which cannot itself be undone.
	Reverts bool
	// Undoes is the id of the set whose hunks count as undone as these are accepted.
	Undoes  string
	Files   []*File
	Sources []Source
	Applied time.Time
	LastID  int
}

// Set is a change to any number of files. A staged set has pending hunks; one that is
// already on disk has accepted ones, and is reviewed through its Inverse.
// Its methods are safe for concurrent use, and Files, Sources and Applied belong to them.
type Set struct {
	mu sync.Mutex
	Data
}

// New returns an empty set.
func New(root, op, title string) *Set {
	return &Set{Data: Data{ID: store.NewID(), Root: root, Op: op, Title: title}}
}

// Attribute makes a request the source of the hunks staged from now on.
func (s *Set) Attribute(source Source) {
	s.mu.Lock()
	defer s.mu.Unlock()
	source.Time = time.Now()
	s.Sources = append(s.Sources, source)
}

// Propose adds a step that edits base, the text that the model saw.
func (s *Set) Propose(ref workspace.Ref, name string, base []string, edits []text.Edit) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.add(&File{Ref: ref, Name: name, Base: base}, edits)
}

// Share is one request's edits of a file.
type Share struct {
	Source
	Edits []text.Edit
}

// ProposeShares adds one step with the edits of several requests, which are in order. Edits that touch are joined.
func (s *Set) ProposeShares(ref workspace.Ref, name string, base []string, shares []Share) {
	s.mu.Lock()
	defer s.mu.Unlock()
	file := &File{Ref: ref, Name: name, Base: base}
	for _, share := range shares {
		share.Time = time.Now()
		s.Sources = append(s.Sources, share.Source)
		for _, edit := range share.Edits {
			if last := len(file.Hunks) - 1; last >= 0 && file.Hunks[last].End >= edit.Start {
				file.Hunks[last].End, file.Hunks[last].Lines = edit.End, slices.Concat(file.Hunks[last].Lines, edit.Lines)
			} else {
				file.Hunks = append(file.Hunks, Hunk{Edit: edit, Source: len(s.Sources) - 1})
			}
		}
	}
	s.push(file)
}

func (s *Set) add(file *File, edits []text.Edit) {
	for _, edit := range edits {
		file.Hunks = append(file.Hunks, Hunk{Edit: edit, Source: len(s.Sources) - 1})
	}
	s.push(file)
}

// push numbers a step and its hunks, and adds it unless it has none.
func (s *Set) push(file *File) {
	if len(file.Hunks) == 0 {
		return
	}
	s.LastID++
	file.ID = s.LastID
	for i := range file.Hunks {
		s.LastID++
		file.Hunks[i].ID = s.LastID
	}
	s.Files = append(s.Files, file)
}

// Count returns how many hunks are in a state.
func (s *Set) Count(state State) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.count(state)
}

func (s *Set) count(state State) (hunks int) {
	for _, file := range s.Files {
		hunks += file.count(state)
	}
	return hunks
}

func (f *File) count(state State) (hunks int) {
	for _, hunk := range f.Hunks {
		if hunk.State == state {
			hunks++
		}
	}
	return hunks
}

// Waiting lists the files that have pending hunks.
func (s *Set) Waiting() []workspace.Ref {
	s.mu.Lock()
	defer s.mu.Unlock()
	var refs []workspace.Ref
	for _, file := range s.Files {
		if file.count(Pending) > 0 && !slices.Contains(refs, file.Ref) {
			refs = append(refs, file.Ref)
		}
	}
	return refs
}

// Names lists the names of the files that have pending hunks.
func (s *Set) Names() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var names []string
	for _, file := range s.files(Choice{}) {
		if !slices.Contains(names, file.Name) {
			names = append(names, file.Name)
		}
	}
	return names
}

// expected returns Base with the accepted hunks, and every hunk as an edit of that; a settled one changes nothing.
func (f *File) expected() (lines []string, edits []text.Edit) {
	var accepted []text.Edit
	shift := 0
	for _, hunk := range f.Hunks {
		edit := text.Edit{Start: hunk.Start + shift, End: hunk.End + shift, Lines: hunk.Lines}
		switch hunk.State {
		case Pending:
		case Accepted:
			accepted, shift = append(accepted, hunk.Edit), shift+hunk.Growth()
			edit.End = edit.Start + len(hunk.Lines)
		default:
			edit.Lines = f.Base[hunk.Start:hunk.End]
		}
		edits = append(edits, edit)
	}
	if len(accepted) == 0 {
		return f.Base, edits
	}
	return text.Apply(f.Base, accepted), edits
}
