package change

import (
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"slices"

	"aide/pkg/text"
	"aide/pkg/workspace"
)

// Placed is where pending hunks fall in a file as it is now.
type Placed struct {
	text.Region
	File, Hunk int // ids; the hunk is the region's first pending one
	Op         Op
	Name, To   string
	// Fingerprint stands for the user's lines in a conflict, so that an answer covers only what was shown.
	Fingerprint string
}

// Place locates the pending hunks of one file.
func (s *Set) Place(ref workspace.Ref, doc workspace.Doc) []Placed {
	s.mu.Lock()
	defer s.mu.Unlock()
	var all []Placed
	for _, file := range s.Files {
		if file.Ref == ref {
			all = append(all, s.place(file, doc)...)
		}
	}
	return all
}

// Assumed is a file as the set expects it, for showing hunks whose file cannot be read.
func (s *Set) Assumed(ref workspace.Ref) (doc workspace.Doc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.Files, func(f *File) bool { return f.Ref == ref }); i >= 0 {
		doc.Lines, _ = s.Files[i].expected()
	}
	return doc
}

func (s *Set) place(f *File, doc workspace.Doc) []Placed {
	if f.count(Pending) == 0 {
		return nil
	}
	var all []Placed
	for _, region := range f.regions(doc) {
		pending := slices.IndexFunc(f.Hunks[region.First:region.Last+1], func(h Hunk) bool { return h.State == Pending })
		if pending < 0 {
			continue
		}
		placed := Placed{Region: region, File: f.ID, Hunk: f.Hunks[region.First+pending].ID, Op: f.Op, Name: f.Name, To: s.nameOf(f.To)}
		if region.Conflict {
			sum := sha256.Sum256([]byte(text.Join(doc.Lines[region.Start:region.End])))
			placed.Fingerprint = hex.EncodeToString(sum[:8])
		}
		all = append(all, placed)
	}
	return all
}

func (f *File) regions(doc workspace.Doc) []text.Region {
	whole := text.Region{Edit: text.Edit{End: len(doc.Lines), Lines: f.Hunks[0].Lines}}
	switch f.Op {
	case Modify:
		expected, edits := f.expected()
		return text.Merge(expected, edits, doc.Lines)
	case Create:
		whole.Conflict = !doc.Missing
	case Delete, Move:
		whole.Conflict = !doc.Missing && (doc.Modified || !slices.Equal(text.Bare(doc.Lines), text.Bare(f.Base)))
	}
	if f.Op == Move || doc.Missing {
		whole.End = 0
	}
	return []text.Region{whole}
}

func (s *Set) nameOf(path string) string {
	if name, err := filepath.Rel(s.Root, path); err == nil && filepath.IsLocal(name) {
		return name
	}
	return path
}

// absorb makes the user's lines in a region part of Base, under one hunk, so that an undo brings them back.
func (f *File) absorb(region text.Region, current []string) {
	_, edits := f.expected()
	start := f.Hunks[region.First].Start - (edits[region.First].Start - region.BaseStart)
	end := f.Hunks[region.Last].End + (region.BaseEnd - edits[region.Last].End)
	theirs := current[region.Start:region.End]
	f.Base = slices.Concat(f.Base[:start], theirs, f.Base[end:])
	for i := region.Last + 1; i < len(f.Hunks); i++ {
		f.Hunks[i].Start += len(theirs) - (end - start)
		f.Hunks[i].End += len(theirs) - (end - start)
	}
	joined := f.Hunks[region.Last]
	for _, hunk := range f.Hunks[region.First:region.Last] {
		joined.Undoes = append(joined.Undoes, hunk.Undoes...)
	}
	joined.Edit, joined.State = text.Edit{Start: start, End: start + len(theirs), Lines: region.Lines}, Accepted
	f.Hunks = slices.Replace(f.Hunks, region.First, region.Last+1, joined)
}

// settle gives a region's pending hunks a state.
func (f *File) settle(region text.Region, state State) {
	for i := region.First; i <= region.Last; i++ {
		if f.Hunks[i].State == Pending {
			f.Hunks[i].State = state
		}
	}
}
