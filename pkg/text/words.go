package text

import (
	"slices"
	"unicode"
)

// Span is some bytes of one row, half-open.
type Span struct{ Row, From, To int }

// ChangedWords finds the words that differ between two versions of some lines.
// Where little is left in common it finds none, since marking everything shows nothing.
func ChangedWords(before, after []string) (removed, added []Span) {
	oldWords, oldSpans := words(before)
	newWords, newSpans := words(after)
	shift, gone := 0, 0
	for _, edit := range Diff(oldWords, newWords) {
		removed = joinSpans(removed, oldSpans[edit.Start:edit.End])
		added = joinSpans(added, newSpans[edit.Start+shift:][:len(edit.Lines)])
		shift, gone = shift+edit.Growth(), gone+edit.End-edit.Start
	}
	if kept := len(oldWords) - gone; kept*4 < min(len(oldWords), len(newWords)) || kept == 0 {
		return nil, nil
	}
	return removed, added
}

// joinSpans appends spans, joining neighbours on a row that only a space parts.
func joinSpans(joined, spans []Span) []Span {
	for _, span := range spans {
		if last := len(joined) - 1; last >= 0 && joined[last].Row == span.Row && span.From-joined[last].To <= 1 {
			joined[last].To = span.To
			continue
		}
		joined = append(joined, span)
	}
	return joined
}

// words cuts lines into identifiers and single other characters, leaving out white space.
func words(lines []string) (found []string, spans []Span) {
	for row, line := range lines {
		from, inWord := -1, false
		for at, r := range line + " " {
			joins := r == '_' || unicode.IsDigit(r) || unicode.IsLetter(r) && !unicode.Is(unicode.Han, r)
			if from >= 0 && (inWord && joins || unicode.IsMark(r)) {
				continue
			}
			if from >= 0 {
				found, spans = append(found, line[from:at]), append(spans, Span{row, from, at})
			}
			from, inWord = at, joins
			if unicode.IsSpace(r) {
				from = -1
			}
		}
	}
	return slices.Clip(found), spans
}
