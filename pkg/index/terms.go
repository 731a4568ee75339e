package index

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const (
	// Longer words and numbers are data, which nobody searches for by meaning.
	maxWord   = 80
	maxNumber = 6
)

var stopWords = sync.OnceValue(func() map[string]bool {
	stop := map[string]bool{}
	eachTerm(`a an and any are as at be been but by can do does for from given has have how i if in into is it its me my
		of on or returns should so such than that the their then there these this to us was we were what when where whether
		which who why will with would you`, func(term string) { stop[term] = true })
	return stop
})

// Terms gives the words by which a text is ranked, in order and with repeats: in lower case, less their endings.
// An identifier gives its parts and then itself, so parseURL and parse_url both give pars, url and parseurl.
// Scripts with no spaces give each character and each pair. Words like "the" are left out, unless there is nothing else.
func Terms(text string) []string {
	var all []string
	eachTerm(text, func(term string) { all = append(all, term) })
	if telling := slices.DeleteFunc(slices.Clone(all), func(term string) bool { return stopWords()[term] }); len(telling) > 0 {
		return telling
	}
	return all
}

func eachTerm(text string, use func(term string)) {
	eachWord(text, func(start, end int) { wordTerms(text[start:end], use) })
}

// eachWord finds identifiers, numbers, and the characters and pairs of scripts with no spaces.
func eachWord(text string, use func(start, end int)) {
	start, previous := -1, -1
	for at, r := range text {
		inWord := r == '_' || 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
		alone := r >= utf8.RuneSelf && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
		if inWord || r >= utf8.RuneSelf && !alone && unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) {
			if start < 0 {
				start = at
			}
		} else if start >= 0 {
			use(start, at)
			start = -1
		}
		if !alone {
			previous = -1
			continue
		}
		use(at, at+utf8.RuneLen(r))
		if previous >= 0 {
			use(previous, at+utf8.RuneLen(r))
		}
		previous = at
	}
	if start >= 0 {
		use(start, len(text))
	}
}

func wordTerms(word string, use func(term string)) {
	if len(word) > maxWord || len(word) > maxNumber && word[0] <= '9' {
		return
	}
	var room [8]string
	parts := appendParts(room[:0], word)
	for _, part := range parts {
		use(stem(strings.ToLower(part)))
	}
	if len(parts) > 1 {
		use(whole(word))
	}
}

// whole is the term for an identifier in one piece.
func whole(word string) string { return stem(folded(word)) }

func folded(word string) string { return strings.ToLower(strings.ReplaceAll(word, "_", "")) }

func isCompound(word string) bool {
	var room [8]string
	return len(appendParts(room[:0], word)) > 1
}

// appendParts splits at underscores and changes of case: HTTPServer_v2 is HTTP, Server and v2.
func appendParts(parts []string, word string) []string {
	start, last := 0, '_'
	for at, r := range word {
		splits := r == '_'
		if !splits && unicode.IsUpper(r) {
			rest := word[at+utf8.RuneLen(r):]
			next, _ := utf8.DecodeRuneInString(rest)
			splits = !unicode.IsUpper(last) || unicode.IsLower(next) && rest != "s"
		}
		if splits {
			if at > start {
				parts = append(parts, word[start:at])
			}
			if start = at; r == '_' {
				start++
			}
		}
		last = r
	}
	if start < len(word) {
		parts = append(parts, word[start:])
	}
	return parts
}

// stem only ever cuts a word's end, so a term can also be looked for as a substring.
func stem(word string) string {
	cut := func(least int, endings ...string) bool {
		for _, ending := range endings {
			if len(word)-len(ending) >= least && strings.HasSuffix(word, ending) {
				word = word[:len(word)-len(ending)]
				return true
			}
		}
		return false
	}
	if len(word) <= 3 {
		return word
	}
	if !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us") {
		cut(3, "s")
	}
	if cut(3, "ing", "ed") || cut(4, "ation", "ion", "er") {
		if n := len(word); n > 3 && word[n-1] == word[n-2] && strings.IndexByte("bgmnpt", word[n-1]) >= 0 {
			word = word[:n-1]
		}
	}
	_ = cut(4, "ate", "at") || cut(3, "ie", "e", "y", "i")
	return word
}
