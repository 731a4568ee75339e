package text

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var placeholder = sync.OnceValue(func() *regexp.Regexp {
	const (
		comment = `(^|\s)(#|//|/\*|--|;|%|"|<!--|\(\*|\{/\*|\[|\()`
		dots    = `(\.\.\.|…)`
		thing   = `(code|file|function|method|class|implementation|logic|body|content|lines|import|field|case|test|text|document|section)`
		same    = `(unchanged|(the )?same|omitted|as before|as is|as above|here|not shown|untouched)`
	)
	return regexp.MustCompile(`(?i)^\s*` + dots + `\s*$|^\s*` + dots + `.*\b(rest|existing|remaining|` + same + `)\b|` + comment + `(` +
		`\s*` + dots + `|.*\b(rest|existing|remaining|other|previous|more|` + same + `)\b.*` + dots +
		`|.*\b(rest|remainder) of (the |this |your )?(\w+ )?` + thing +
		`|.*\b(rest|remaining|existing|previous|original|other|everything else)\b.*\b` + same + `\b` +
		`|.*\bfor brevity\b|\W*(unchanged|no changes?|same as (before|above)|(keep )?(existing|remaining) ` + thing + `s?|` +
		thing + `s? (is |are |remains? |stays? )?` + same + `)\W*$)`)
})

// hint is too loose to go by alone. It counts in a comment that ends a cut, with no new code for it to describe.
var hint = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^\s*<(\w+ )?(unchanged|omitted|snip)>\s*$|^\s*(#|//|/\*|--|;|%|<!--|\{/\*|\[|\().*(` +
		`\b(un(changed|modified|touched)|not (changed|modified)|the same|same as( the)? \w+|as (it is|is|before)|omitted|elided|snip(ped)?|truncated|etc|and so on)\W*$|` +
		`不变|不變|省略|其余|変更なし|そのまま|생략|без изменений|unverändert|inchangé|sin cambios|inalterad|invariat)`)
})

// leastCut is how many lines must go for a hint to count.
const leastCut = 4

// Elided reports whether a new line such as "# ... rest unchanged" stands where code was removed.
func Elided(original, replacement []string) bool {
	known := make(map[string]bool, len(original))
	for _, line := range original {
		known[strings.TrimSpace(line)] = true
	}
	edits := Diff(original, replacement)
	shrinks := len(replacement) < len(original)
	for _, edit := range edits {
		if !shrinks && (edit.Growth() > 0 || !slices.ContainsFunc(original[edit.Start:edit.End], filled)) {
			continue
		}
		if added := trimBlank(edit.Lines); len(added) > 0 && edit.Growth() <= -leastCut {
			if last := added[len(added)-1]; !known[strings.TrimSpace(last)] && hint().MatchString(last) {
				return true
			}
		}
		for _, line := range edit.Lines {
			if !known[strings.TrimSpace(line)] && mayElide(line) && placeholder().MatchString(line) {
				return true
			}
		}
	}
	return false
}

// mayElide keeps lines of plain code, such as `f(...)` or `x = "rest of file"`, from the pattern.
func mayElide(line string) bool {
	line = strings.TrimSpace(line)
	return strings.IndexAny(line, `#/-;%"<({[.…`) == 0 && !strings.HasSuffix(line, ",") ||
		strings.Contains(line, " # ") || strings.Contains(line, " // ") || strings.Contains(line, " -- ") || strings.Contains(line, " /* ")
}
