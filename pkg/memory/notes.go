package memory

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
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

// File reads any file of the project.
func (n Notes) File(name string) File { return read(n.Project, name, n.Allow) }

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
	offered := text.Lines(shorter)
	for _, entry := range Entries(offered) {
		if bullet().MatchString(offered[entry.Start]) {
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
