package index

import (
	"context"
	"math"
	"path"
	"slices"
	"strings"

	"aide/pkg/project"
	"aide/pkg/syntax"
)

// maxIndexed is the size of the largest file that is indexed. A parse takes fifty times as much memory.
const maxIndexed = 1 << 20

// A token is a term, with a mark before it unless it is from the chunk's body.
const (
	inName  = "@"
	asName  = "=" // the whole name, where it is defined
	inOwner = "#"
	inPath  = "/" // only a file's first chunk has these
)

// chunkID holds all that ranking needs to know of a chunk, so that a search reads nothing but lists of ids.
// From the top: the file's number, the chunk's place in it (16 bits), and its traits (12 bits).
type chunkID int64

const (
	placeShift = 12
	fileShift  = placeShift + 16
	maxPieces  = 1 << (fileShift - placeShift)

	lengthMask = 1<<6 - 1 // four times the binary logarithm of the number of terms
	partsShift = 6        // three bits for the number of parts in the name
	isRoutine  = 1 << 9
	isOpening  = 1 << 10
	isAside    = 1 << 11
)

func idOf(file int64, place int) chunkID { return chunkID(file<<fileShift | int64(place)<<placeShift) }

func (id chunkID) file() int64    { return int64(id >> fileShift) }
func (id chunkID) place() int     { return int(id>>placeShift) & (maxPieces - 1) }
func (id chunkID) length() int    { return int(id & lengthMask) }
func (id chunkID) nameParts() int { return int(id>>partsShift) & 7 }

// document is a file made ready for the index.
type document struct {
	file
	pieces []piece
	// traits and tokens have an item for each piece.
	traits []chunkID
	tokens [][]string
	links
}

func (d *document) id(file int64, place int) chunkID { return idOf(file, place) | d.traits[place] }

// read gives a file's text, or none if it is not to be indexed.
func (x *Index) read(f file) string {
	if f.size > maxIndexed || project.IsLockFile(f.name) || strings.Contains(path.Base(f.name), ".min.") {
		return ""
	}
	if f.unsaved == nil {
		source, _ := project.ReadText(x.project.Root + "/" + f.name)
		return source
	}
	if strings.ContainsRune(*f.unsaved, 0) {
		return ""
	}
	return *f.unsaved
}

// analyse parses a project's file. Only unsaved text, of which there is little, may go to the editor's parser.
func (x *Index) analyse(ctx context.Context, f file, source string) (d *document) {
	// One odd file must not end the host, at this use and at every later one.
	defer func() {
		if recover() != nil {
			d = &document{file: f}
		}
	}()
	var parser syntax.Parser
	if f.unsaved != nil {
		parser = x.parser
	}
	d = describe(f, cut(ctx, parser, syntax.Filetype(f.name), source, x.chunkSize))
	d.links = linksOf(source, d.pieces)
	return d
}

func describe(f file, pieces []piece) *document {
	d := &document{file: f, pieces: pieces[:min(len(pieces), maxPieces)]}
	aside := aside(f.name)
	// These hold the number of the last piece that had a word or token, counting from one.
	words, seen := map[string]int{}, map[string]int{}
	for i, p := range d.pieces {
		var tokens []string
		marked := func(mark string) func(string) {
			return func(term string) {
				if token := mark + term; seen[token] != i+1 {
					seen[token], tokens = i+1, append(tokens, token)
				}
			}
		}
		inBody := marked("")
		eachWord(p.Text, func(start, end int) {
			if word := p.Text[start:end]; words[word] != i+1 {
				words[word] = i + 1
				wordTerms(word, inBody)
			}
		})
		name := lastName(p.Symbol)
		if p.kind == syntax.Heading {
			name = p.Symbol
		}
		traits := chunkID(min(4*math.Log2(float64(len(tokens)+1)), lengthMask))
		if name != "" {
			traits |= chunkID(min(len(appendParts(nil, name))+strings.Count(name, " "), 7)) << partsShift
		}
		eachTerm(name, marked(inName))
		eachTerm(strings.TrimSuffix(p.Symbol, name), marked(inOwner))
		define := func(name string) {
			eachWord(name, func(start, end int) {
				if end-start == len(name) {
					marked(asName)(folded(name))
				}
			})
		}
		if p.signature != "" {
			define(name)
		}
		for _, member := range p.members {
			define(lastName(member))
		}
		if i == 0 {
			eachTerm(f.name, marked(inPath))
		}
		if p.kind == syntax.Function || p.kind == syntax.Method {
			traits |= isRoutine
		}
		if p.signature != "" {
			traits |= isOpening
		}
		if aside {
			traits |= isAside
		}
		d.traits, d.tokens = append(d.traits, traits), append(d.tokens, tokens)
	}
	return d
}

// aside tells tests and their data from the code that most searches are for.
func aside(name string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("/_.-", r) }), func(word string) bool {
		return slices.Contains([]string{"test", "tests", "spec", "testdata", "fixtures"}, word)
	})
}
