package index

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"aide/pkg/project"
)

// Of the files that the index lacks, one use greps for so long, looks through so many bytes, and parses so many.
const (
	grepBudget  = 300 * time.Millisecond
	skimBudget  = 16 << 20
	parseBudget = 400 << 10
	// openCost is how many bytes could be looked through in the time that opening a file takes.
	openCost = 4096
)

// candidate is a file that the index lacks, with how much it promises.
type candidate struct {
	file
	source string
	held   []int
	worth  float64
}

func sortCandidates(candidates []candidate) {
	unsaved := func(c candidate) float64 {
		if c.unsaved != nil && c.worth > 0 {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(unsaved(b), unsaved(a)), cmp.Compare(b.worth, a.worth))
	})
}

// skim parses those of the files that hold the rarest terms, and tells whether it left out none that hold any.
func (x *Index) skim(ctx context.Context, files []file, q Query) (documents []*document, complete bool) {
	terms, mentioning := distinctTerms(q.Text), x.mentioning(ctx, files, q)
	all := make([]candidate, len(files))
	for i, f := range files {
		if all[i] = (candidate{file: f, worth: float64(len(termsIn(f.name, terms)))}); f.unsaved != nil {
			all[i].worth++
		} else if aside(f.name) {
			all[i].worth -= 0.5
		}
		if mentioning[f.name] {
			all[i].worth += maxTerms
		}
	}
	sortCandidates(all)
	var matching []candidate
	holders, room, complete := make([]int, len(terms)), skimBudget, true
	for _, c := range all {
		if complete = room > 0 && ctx.Err() == nil; !complete {
			break
		}
		c.source = x.read(c.file)
		room -= len(c.source) + openCost
		if c.held = termsIn(c.name+"\n"+c.source, terms); len(c.held) > 0 {
			matching = append(matching, c)
		}
		for _, term := range c.held {
			holders[term]++
		}
	}
	for i, c := range matching {
		for _, term := range c.held {
			matching[i].worth += rarity(holders[term], len(matching)) / (1 + float64(c.size)/parseBudget)
		}
	}
	sortCandidates(matching)
	room = parseBudget
	for _, c := range matching {
		if room <= 0 {
			return documents, false
		}
		documents, room = append(documents, x.analyse(ctx, c.file, c.source)), room-len(c.source)
	}
	return documents, complete
}

// mentioning greps for the query's identifiers, if there are more files than skimming would reach.
func (x *Index) mentioning(ctx context.Context, files []file, q Query) map[string]bool {
	var size int64
	for _, f := range files {
		size += f.size + openCost
	}
	var identifiers []string
	eachWord(q.Text, func(start, end int) {
		if word := q.Text[start:end]; len(identifiers) < maxTerms && (isCompound(word) || word == q.Text) {
			identifiers = append(identifiers, regexp.QuoteMeta(word))
		}
	})
	if size < skimBudget || len(identifiers) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, grepBudget)
	defer cancel()
	matches, _, _ := x.project.Grep(ctx, project.Query{Pattern: strings.Join(identifiers, "|"), Under: q.Under, Glob: q.Glob, Max: 2000})
	names := map[string]bool{}
	for _, match := range matches {
		names[match.Name] = true
	}
	return names
}
