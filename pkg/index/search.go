package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"aide/pkg/project"
)

const (
	defaultHits = 8
	maxHits     = 200
	maxQuery    = 64 << 10
)

// ErrNoWords is the error for a query with nothing to look for.
var ErrNoWords = errors.New("the query has no words; use grep for punctuation and long numbers")

// Query is a search by words and identifiers.
type Query struct {
	// Text is plain: nothing in it is an operator.
	Text string
	// Max bounds the hits. Zero means 8, and the most is 200.
	Max int
	// These mean what they do in project.Query.
	Under, Glob string
	Overlay     map[string]string
	Gone        map[string]bool
}

// Hit is a chunk of the file called Name, as it is now.
type Hit struct {
	Name string
	Chunk
}

// Results hold the hits, best first.
type Results struct {
	Hits []Hit
	// Partial is empty, or says in a sentence why some files were not searched.
	Partial string
}

// Search never waits for the build. It reads what the index lacks directly, as much as can be done at once.
func (x *Index) Search(ctx context.Context, q Query) (results Results, err error) {
	if len(q.Text) > maxQuery {
		return Results{}, fmt.Errorf("the query is over the limit of %d KB", maxQuery>>10)
	}
	if len(Terms(q.Text)) == 0 {
		return Results{}, ErrNoWords
	}
	scope := project.Query{Under: q.Under, Glob: q.Glob, Overlay: q.Overlay, Gone: q.Gone}
	err = x.use(ctx, scope, func(s *snapshot) (err error) {
		results, err = x.search(ctx, s, q)
		return err
	})
	return results, err
}

func (x *Index) search(ctx context.Context, s *snapshot, q Query) (results Results, err error) {
	documents, complete := x.skim(ctx, s.pending, q)
	if !complete {
		results.Partial = x.whyPartial(s)
	}
	probes := probesFor(q.Text)
	if s.tx != nil {
		if err := lookUp(s.tx, probes); err != nil {
			return Results{}, err
		}
	}
	chunks := s.chunks + findIn(documents, probes)
	top := min(cmp.Or(max(q.Max, 0), defaultHits), maxHits)
	sources := map[string]string{}
	for _, id := range rank(probes, chunks, top, func(file int64) bool { return file < 0 || s.current[file].name != "" }) {
		f, p, err := s.piece(documents, id)
		if err != nil {
			return Results{}, err
		}
		if id.file() >= 0 {
			if _, read := sources[f.name]; !read {
				sources[f.name] = x.read(f)
			}
			if now, _ := x.stat(f.name); now != f || p.to > len(sources[f.name]) {
				continue // it changed this instant
			}
			p.Text = sources[f.name][p.from:p.to]
		}
		p.Text = strings.Clone(p.Text) // or it would keep the whole file in memory
		results.Hits = append(results.Hits, Hit{f.name, p.Chunk})
	}
	return results, nil
}

// piece finds a chunk in the index, or in the documents if its file's number is negative.
func (s *snapshot) piece(documents []*document, id chunkID) (file, piece, error) {
	if id.file() < 0 {
		d := documents[-1-id.file()]
		return d.file, d.pieces[id.place()], nil
	}
	p, err := readPiece(s.tx, id)
	return s.current[id.file()], p, err
}

func (x *Index) whyPartial(s *snapshot) string {
	x.mu.Lock()
	defer x.mu.Unlock()
	switch {
	case x.failure != nil:
		return fmt.Sprintf("Only the likeliest files were searched, since the index cannot be built: %v.", x.failure)
	case !s.behind:
		return "Only the likeliest of the unsaved files were searched."
	}
	return fmt.Sprintf("The index is still being built (%d of %d files); of the rest, only the likeliest were searched.",
		len(s.current), len(s.current)+len(s.pending))
}
