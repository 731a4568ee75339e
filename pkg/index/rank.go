package index

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxTerms bounds the work for a long question.
const maxTerms = 40

// What a match is worth, beside one in a chunk's body. These were tuned on questions that BenchmarkRecall does not ask.
const (
	nameWeight  = 1.0
	exactWeight = 1.5 // an identifier of several parts is the whole name
	soleWeight  = 8.0 // the whole question is the name
	shortWeight = 0.8 // the name has a word's first letters
	pairWeight  = 0.5 // two words in a row make an identifier
	ownerWeight = 0.25
	pathWeight  = 0.4
	fileWeight  = 0.3 // anywhere in the same file
)

// How far a long body or name thins out a match, and how much less some chunks are wanted.
const (
	lengthEffect = 0.28
	usualLength  = 30 // in distinct terms
	partsEffect  = 0.35

	asideFactor = 0.7 // tests
	plainFactor = 0.8 // no definition begins in it
	otherFactor = 0.9 // not a function
)

// probe is a token to look up, and what it is worth beside its rarity.
type probe struct {
	token  string
	weight float64
	found  []chunkID
}

// probesFor looks for each term in each field, and in names also for its abbreviations and for neighbours joined.
func probesFor(question string) []probe {
	var probes []probe
	add := func(token string, weight float64) {
		if at := slices.IndexFunc(probes, func(p probe) bool { return p.token == token }); at >= 0 {
			probes[at].weight = max(probes[at].weight, weight)
		} else {
			probes = append(probes, probe{token: token, weight: weight})
		}
	}
	terms := distinctTerms(question)
	for _, term := range terms {
		add(term, 1)
		add(inName+term, nameWeight)
		add(inOwner+term, ownerWeight)
		add(inPath+term, pathWeight)
		for n := 3; n < min(len(term), 6) && term[n-1] < utf8.RuneSelf; n++ {
			add(inName+term[:n], shortWeight)
		}
	}
	previous, count := "", 0
	eachWord(question, func(start, end int) {
		word := question[start:end]
		if count++; count > maxTerms || len(word) > maxWord {
			return
		}
		if word == strings.TrimSpace(question) {
			add(asName+folded(word), soleWeight)
		} else if isCompound(word) {
			add(asName+folded(word), exactWeight)
		}
		if previous != "" {
			add(whole(previous+word), pairWeight)
			add(inName+whole(previous+word), pairWeight)
		}
		previous = word
	})
	return slices.DeleteFunc(probes, func(p probe) bool { return strings.Trim(p.token, inName+asName) == "" })
}

func distinctTerms(question string) []string {
	var terms []string
	for _, term := range Terms(question) {
		if len(terms) < maxTerms && !slices.Contains(terms, term) {
			terms = append(terms, term)
		}
	}
	return terms
}

// findIn adds what the probes find in documents that are not in the index. Their numbers run down from -1.
func findIn(documents []*document, probes []probe) (chunks int) {
	wanted := map[string]*probe{}
	for i := range probes {
		wanted[probes[i].token] = &probes[i]
	}
	for i, d := range documents {
		chunks += len(d.pieces)
		for place, tokens := range d.tokens {
			for _, token := range tokens {
				if p := wanted[token]; p != nil {
					p.found = append(p.found, d.id(int64(-1-i), place))
				}
			}
		}
	}
	return chunks
}

func rarity(holders, all int) float64 {
	return math.Log(1 + (float64(max(all-holders, 0))+0.5)/(float64(holders)+0.5))
}

// rank gives the best of the chunks that the probes found, out of so many in all.
// It is BM25 with no term counts: a name's match weighs more, and so do matches elsewhere in the file and in its path.
func rank(probes []probe, chunks, top int, eligible func(file int64) bool) []chunkID {
	var byLength [lengthMask + 1]float64
	for length := range byLength {
		byLength[length] = 1 / (1 - lengthEffect + lengthEffect*math.Sqrt(math.Exp2(float64(length)/4)/usualLength))
	}
	var byParts [8]float64
	for parts := range byParts {
		byParts[parts] = math.Pow(float64(cmp.Or(parts, 3)), -partsEffect)
	}
	most := 0
	for _, p := range probes {
		most = max(most, len(p.found))
	}
	scores, files := make(map[chunkID]float64, 2*most), map[int64]float64{}
	for _, p := range probes {
		worth := p.weight * rarity(len(p.found), chunks)
		mark, last := p.token[:1], int64(math.MinInt64)
		for _, id := range p.found {
			switch mark {
			case inName:
				scores[id] += worth * byParts[id.nameParts()]
			case inOwner, asName:
				scores[id] += worth
			case inPath:
				scores[id] += worth / 100
				files[id.file()] += worth
			default:
				scores[id] += worth * byLength[id.length()]
				if id.file() != last {
					last = id.file()
					files[last] += worth * fileWeight
				}
			}
		}
	}
	type scored struct {
		id    chunkID
		score float64
	}
	var best []scored
	for id, score := range scores {
		s := scored{id, (score + files[id.file()]) * id.prior()}
		if len(best) == top && s.score < best[top-1].score || !eligible(id.file()) {
			continue
		}
		at, _ := slices.BinarySearchFunc(best, s, func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.id, b.id)) })
		best = slices.Insert(best, at, s)
		best = best[:min(len(best), top)]
	}
	ids := make([]chunkID, len(best))
	for i, s := range best {
		ids[i] = s.id
	}
	return ids
}

// prior is how likely a chunk is to be wanted, whatever the question.
func (id chunkID) prior() float64 {
	prior := 1.0
	if id&isAside != 0 {
		prior *= asideFactor
	}
	if id&isOpening == 0 {
		prior *= plainFactor
	}
	if id&isRoutine == 0 {
		prior *= otherFactor
	}
	return prior
}

// termsIn tells which terms a text holds as substrings, which is far quicker than cutting it up.
func termsIn(text string, terms []string) (held []int) {
	text = strings.ToLower(text)
	for i, term := range terms {
		if strings.Contains(text, term) {
			held = append(held, i)
		}
	}
	return held
}
