// Package normal decides which of a model's Normal-mode keys may be played.
package normal

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"aide/pkg/text"
)

// editingKeys matches one whole Normal-mode command that only moves or edits.
var editingKeys = sync.OnceValue(func() *regexp.Regexp {
	const (
		count  = `(?:[1-9][0-9]{0,4})?`
		motion = `[hjklwWbBeE0^$%G{}()+\-_|;,nN*# \r]|g[geE_]|[fFtT][^\x00-\x1f]|[/?][^\x00-\x1f]*\r`
		extent = count + `(?:` + motion + "|[ia][wWsp()bB{}\\[\\]<>t\"'`])"
		typing = `[^\x01\x16\x18\x1b]*(?:\x1b|$)`
		simple = `[xXDJ~pPYu.\x01\x18\x1b]|gJ|r[^\x16]|dd|yy|<<|>>|==|guu|gUU|g~~|gqq|gww`
		visual = `[vV\x16](?:` + extent + `|o)*` + count + `(?:[dxyDJ<>=~uUp\x1b]|g[qJuU~]|g?[\x01\x18]|r[^\x16]|[csCIA]` + typing + `)`
	)
	return regexp.MustCompile(`^` + count + `(?:` + motion + `|` + simple + `|(?:[dy<>=]|g[uU~qw])` + extent +
		`|(?:[iIaAoOsSCR]|cc|c` + extent + `)` + typing + `|` + visual + `)`)
})

var (
	keyName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)<(?:[CMAD]-[^<>]+|esc|cr|enter|bs|tab|space|lt|cmd|plug)>`)
	})
	keyOfName = map[string]string{
		"<esc>": "\x1b", "<cr>": "\r", "<enter>": "\r", "<bs>": "\b", "<tab>": "\t", "<space>": " ", "<lt>": "<",
		"<c-a>": "\x01", "<c-v>": "\x16", "<c-x>": "\x18",
	}
)

// Parse turns Vim's key notation into keys, unless any of them does more than move or edit.
func Parse(notation string) (keys string, err error) {
	if strings.ContainsFunc(notation, func(r rune) bool { return unicode.IsControl(r) && r != '\t' && r != '\n' }) {
		return "", errors.New("the keys hold a control character")
	}
	keys = keyName().ReplaceAllStringFunc(strings.ToValidUTF8(notation, ""), func(name string) string {
		key, allowed := keyOfName[strings.ToLower(name)]
		if !allowed {
			err = fmt.Errorf("%s is not an editing key", name)
		}
		return key
	})
	var checked strings.Builder
	for rest := keys; err == nil && rest != ""; {
		command := editingKeys().FindString(rest)
		if command == "" && rest[0] != '\n' { // a line break between commands means nothing
			err = fmt.Errorf("%q does not begin with an editing key", text.Clip(rest, 30))
		}
		checked.WriteString(command)
		rest = rest[max(len(command), 1):]
	}
	return checked.String(), err
}
