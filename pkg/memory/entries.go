package memory

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"aide/pkg/text"
)

// Entry is a list item or a paragraph, under the heading that is its category.
type Entry struct {
	Category, Text string
	Start, End     int // rows
	// Standing says that it holds for every request, as it lies under a heading of preferences.
	Standing bool
}

var (
	heading = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(#{1,6})[\s\pZ]+(.*?)[\s#]*$`) })
	rule    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^ {0,3}(=+|-{2,})\s*$`) })
	bullet  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[-*+]|\d+[.)])[\s\pZ]+`) })
)

// headingAt gives the level and title of the heading at a row, or 0. One that is underlined must start its paragraph.
func headingAt(lines []string, row int, starts bool) (level int, title string) {
	if found := heading().FindStringSubmatch(lines[row]); found != nil {
		return len(found[1]), found[2]
	}
	if !starts || row+1 == len(lines) || bullet().MatchString(lines[row]) || !rule().MatchString(lines[row+1]) {
		return 0, ""
	}
	if level = 2; strings.Contains(lines[row+1], "=") {
		level = 1
	}
	return level, strings.TrimSpace(lines[row])
}

// Entries splits Markdown into entries. Indented lines and code blocks belong to the one above.
func Entries(lines []string) (entries []Entry) {
	var open text.Fence
	category, ended, parted := "", true, false
	preferences := 0 // the level of their heading, while under it
	for row, line := range lines {
		next, isFence := open.After(line)
		inCode := open.Mark != ""
		open = next
		switch level, title := headingAt(lines, row, (ended || parted) && !isFence); {
		case text.Blank(line):
			parted = true
			continue
		case !inCode && rule().MatchString(line):
			ended = true
			continue
		case !inCode && level > 0:
			if category, ended = title, true; level <= preferences {
				preferences = 0
			}
			if preferences == 0 && strings.Contains(strings.ToLower(title), "preference") {
				preferences = level
			}
			continue
		case ended || !inCode && !isFence && (bullet().MatchString(line) || parted && text.Indent(line) == ""):
			entries = append(entries, Entry{Category: category, Start: row, Standing: preferences > 0})
		}
		entries[len(entries)-1].End, ended, parted = row+1, false, false
	}
	for i, entry := range entries {
		entries[i].Text = strings.TrimSpace(bullet().ReplaceAllString(text.Join(lines[entry.Start:entry.End]), ""))
	}
	return entries
}

// In returns the entries of a category.
func In(lines []string, category string) []Entry {
	return slices.DeleteFunc(Entries(lines), func(entry Entry) bool { return !strings.EqualFold(entry.Category, category) })
}
