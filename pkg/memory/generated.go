package memory

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
	"sync"

	"aide/pkg/text"
)

// signature is the comment that lists a fingerprint of each line that a model wrote.
var signature = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^<!-- aide wrote:([0-9a-f\s]*)-->[ \t]*$`) })

func fingerprint(line string) string {
	sum := sha256.Sum256([]byte(strings.TrimSpace(line)))
	return hex.EncodeToString(sum[:3])
}

// Regenerate returns a file's lines with a model's new text in place of its old one.
// Every line that the user wrote or changed stays, after the new text.
func Regenerate(lines []string, generated string) []string {
	var written, own []string
	content := text.Join(lines)
	if found := signature().FindStringSubmatch(content); found != nil {
		written = strings.Fields(found[1])
	}
	for _, line := range text.Lines(signature().ReplaceAllString(content, "")) {
		if i := slices.Index(written, fingerprint(line)); i >= 0 {
			written = slices.Delete(written, i, i+1)
		} else if !text.Blank(line) || len(own) > 0 && !text.Blank(own[len(own)-1]) {
			own = append(own, line)
		}
	}
	fresh, signed := text.Lines(strings.TrimSpace(signature().ReplaceAllString(generated, ""))), "<!-- aide wrote:"
	for _, line := range fresh {
		if !text.Blank(line) {
			signed += " " + fingerprint(line)
		}
	}
	if len(own) > 0 && !text.Blank(own[len(own)-1]) {
		own = append(own, "")
	}
	return slices.Concat(fresh, []string{""}, own, []string{signed + " -->"})
}
