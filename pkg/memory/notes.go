package memory

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"aide/pkg/project"
	"aide/pkg/text"
)

// The files of a project's memory.
const (
	Overview  = ".ai/overview.md"
	Structure = ".ai/structure.md"
	Decisions = ".ai/decisions.md"
	Knowledge = ".ai/knowledge.md"
)

// Notes is a project's memory. Allow is the filter, since a file can be a link to a key.
type Notes struct {
	Project *project.Project
	Allow   func(project.Path) error
}

// Read returns those of some files that exist.
func (n Notes) Read(names ...string) (files []File) {
	if _, err := os.Lstat(filepath.Join(n.Project.Root, ".ai")); err != nil || n.Project.Root == "" {
		return nil
	}
	for _, name := range names {
		if file := read(n.Project, name, n.Allow); !errors.Is(file.Skipped, fs.ErrNotExist) {
			file.Text = strings.TrimSpace(signature().ReplaceAllString(file.Text, ""))
			files = append(files, file)
		}
	}
	return files
}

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
		fence, isFence := text.ParseFence(line)
		inCode := open.Mark != ""
		if isFence && !inCode {
			open = fence
		} else if isFence && fence.Closes(open) {
			open = text.Fence{}
		}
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

// Note is something to keep: a decision, whose category is its date, or knowledge.
type Note struct{ File, Category, Text string }

// Decision is a note for today's part of the log.
func Decision(content string) Note { return Note{Decisions, time.Now().Format(time.DateOnly), content} }

// Fact is a note of knowledge.
func Fact(category, content string) Note {
	if category = oneLine(category); category == "" {
		category = "general"
	}
	return Note{Knowledge, category, content}
}

// ParseFact reads "category: text", where a category is one word and may be left out.
func ParseFact(typed string) Note {
	category, content, found := strings.Cut(strings.TrimSpace(typed), ": ")
	if !found || len(strings.Fields(category)) != 1 {
		return Fact("", typed)
	}
	return Fact(category, content)
}

func oneLine(content string) string { return strings.Join(strings.Fields(content), " ") }

// Add returns a file's lines with the note at the end of its category, and no other change.
func (n Note) Add(lines []string) ([]string, error) {
	content, present := oneLine(n.Text), In(lines, n.Category)
	switch {
	case content == "":
		return nil, errors.New("the note is empty")
	case slices.ContainsFunc(present, func(entry Entry) bool { return entry.Text == content }):
		return nil, errors.New(n.File + " has this already")
	case len(present) > 0:
		return slices.Insert(slices.Clone(lines), present[len(present)-1].End, "- "+content), nil
	case text.Blank(text.Join(lines)):
		lines = nil
	case !text.Blank(lines[len(lines)-1]):
		lines = append(slices.Clip(lines), "")
	}
	return append(slices.Clip(lines), "## "+n.Category, "", "- "+content), nil
}

// Condense returns a file's lines with some entries replaced by those of a shorter list. Entries added since stay.
func Condense(lines []string, old []Entry, shorter string) ([]string, error) {
	var replacement []string
	for _, entry := range Entries(text.Lines(shorter)) {
		if bullet().MatchString(text.Lines(shorter)[entry.Start]) {
			replacement = append(replacement, "- "+oneLine(entry.Text))
		}
	}
	if len(replacement) == 0 || len(replacement) >= len(old) {
		return nil, errors.New("the model gave no shorter list")
	}
	var edits []text.Edit
	for _, entry := range In(lines, old[0].Category) {
		if slices.ContainsFunc(old, func(other Entry) bool { return other.Text == entry.Text }) {
			edits = append(edits, text.Edit{Start: entry.Start, End: entry.End})
		}
	}
	if len(edits) < len(old) {
		return nil, errors.New("the category was edited meanwhile")
	}
	edits[0].Lines = replacement
	return text.Apply(lines, edits), nil
}

// File reads any file of the project.
func (n Notes) File(name string) File { return read(n.Project, name, n.Allow) }
