package index

import (
	"encoding/binary"
	"hash/fnv"
	"strings"

	"aide/pkg/syntax"
)

// links tie a file to others, by the names that it defines and mentions.
type links struct {
	// defines has a key for each piece, zero where that begins no definition. mentions has no repeats.
	defines, mentions keys
}

// key stands for a name. It is odd for a name of several parts, which is seldom shared by chance.
type key uint32

func keyOf(name string) key {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(name))
	if isCompound(name) {
		return key(hash.Sum32() | 1)
	}
	return key(hash.Sum32() &^ 1)
}

// keys is a list as it is stored.
type keys []byte

func (k keys) with(next key) keys { return binary.LittleEndian.AppendUint32(k, uint32(next)) }

func (k keys) all(yield func(int, key) bool) {
	for i := 0; 4*i+4 <= len(k) && yield(i, key(binary.LittleEndian.Uint32(k[4*i:]))); {
		i++
	}
}

func linksOf(source string, pieces []piece) (l links) {
	for _, p := range pieces {
		var defined key
		if p.signature != "" && p.kind != syntax.Heading {
			defined = keyOf(lastName(p.Symbol))
		}
		l.defines = l.defines.with(defined)
	}
	seen := map[string]bool{}
	for line := range strings.Lines(source) {
		if line = strings.TrimSpace(line); line == "" || strings.IndexByte("/#-*", line[0]) >= 0 {
			continue // a comment, in most languages
		}
		eachWord(line, func(start, end int) {
			// A plain word that is not called is more likely prose or a local variable.
			word := line[start:end]
			if word[0] > '9' && (strings.HasPrefix(line[end:], "(") || !isPlain(word)) && !seen[word] {
				seen[word], l.mentions = true, l.mentions.with(keyOf(word))
			}
		})
	}
	return l
}

func isPlain(word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool { return r == '_' || 'A' <= r && r <= 'Z' })
}
