package action

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"aide/pkg/prompt"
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

// parseKeys turns Vim's key notation into keys, unless any of them does more than move or edit.
func parseKeys(notation string) (keys string, err error) {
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

// start is where the keys begin: at the selection's start, else at the cursor.
func (r *Request) start() text.Pos {
	switch given := r.Input.Range; {
	case given == nil:
		return r.Input.Cursor
	case given.Linewise():
		return text.Pos{Row: given.Start}
	default:
		return text.Pos{Row: given.Start, Col: min(given.Cols[0][0], len(r.Subject.Lines[given.Start]))}
	}
}

func prepareKeys(_ context.Context, r *Request) error {
	at := r.start()
	line := r.Subject.Lines[at.Row]
	r.Subject.cursor = at
	r.given = []prompt.Part{{Tag: "cursor", Label: fmt.Sprintf("line %d, on the character after ‸", at.Row+1), Text: line[:at.Col] + "‸" + line[at.Col:], Keep: prompt.Whole}}
	return nil
}

// checkKeys plays the reply on a copy of the buffer, in a Neovim of its own.
func checkKeys(ctx context.Context, r *Request) error {
	lines, err := text.Extract(r.Reply, nil, false)
	if err != nil {
		return err
	}
	keys, err := parseKeys(text.Join(lines))
	if err != nil {
		return mendable{err}
	}
	s := r.Subject
	var after []string
	if err := r.Lua.Stream(ctx, "normal.play", map[string]any{"buf": s.Buf, "lines": s.Lines, "cursor": s.cursor, "keys": keys}, nil, &after); err != nil {
		return err
	}
	r.edits = text.Diff(s.Lines, after)
	return nil
}
