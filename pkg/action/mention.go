package action

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"aide/pkg/editor"
	"aide/pkg/memory"
	"aide/pkg/permit"
	"aide/pkg/project"
	"aide/pkg/prompt"
	"aide/pkg/text"
	"aide/pkg/workspace"
)

// mention is a word that, after `@`, stands for something other than a file.
type mention struct {
	name   string
	gather func(context.Context, *Request) ([]prompt.Part, error)
}

func mentions() []mention {
	return []mention{
		{"buffer", mentionBuffer},
		{"diagnostics", mentionList("diagnostics")},
		{"diff", uncommitted},
		{"quickfix", mentionList("quickfix")},
		{"terminal", mentionTerminal},
	}
}

var (
	mentionPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|[\s(])([@#](?:\\ |\S)+)`) })
	linesPattern   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.+):(\d{1,9})(?:-(\d{1,9}))?$`) })
)

// mentioned adds what the user's text brings along. The text stays as typed.
func (r *Request) mentioned(ctx context.Context, along *luggage) error {
	if !strings.ContainsAny(r.text, "@#") {
		return nil
	}
	for _, match := range mentionPattern().FindAllStringSubmatch(r.text, -1) {
		// Punctuation after a name may be the sentence's.
		for _, word := range slices.Compact([]string{match[1], strings.TrimRight(match[1], `.,;:!?)'"`)}) {
			if slices.Contains(along.words, word) {
				break
			}
			brought, err := r.bring(ctx, word, along)
			if err != nil {
				return fmt.Errorf("%s: %w", word, err)
			}
			if brought != "" {
				if !slices.Contains(along.texts, brought) { // under another spelling
					along.add(brought, word)
				}
				along.words = append(along.words, word)
				break
			}
		}
	}
	return nil
}

func (r *Request) bring(ctx context.Context, word string, along *luggage) (string, error) {
	name := strings.ReplaceAll(word[1:], `\ `, " ")
	if word[0] == '#' {
		skill, found := r.skills(r.Conversation.Root).Read(name, func(path project.Path) error { return r.gate.Send(ctx, path, permit.Automatic) })
		if !found {
			return "", nil
		}
		return "Follow the skill " + word + ":\n\n" + skill.Text, skill.Skipped
	}
	i := slices.IndexFunc(mentions(), func(m mention) bool { return m.name == name })
	if i < 0 {
		return r.mentionFile(ctx, name, along)
	}
	parts, err := mentions()[i].gather(ctx, r)
	if parts = prompt.Fit(parts, r.largeBudget()); len(parts) == 0 {
		return word + " is empty.", err
	}
	return prompt.Join(parts), err
}

func (p *Pipeline) skills(root string) memory.Skills {
	return memory.Skills{Project: p.Project(root), Folders: p.Config.Skills}
}

// mentionFile takes a path, perhaps with :LINE or :FIRST-LAST. It gives nothing for one that names no file.
func (r *Request) mentionFile(ctx context.Context, name string, along *luggage) (string, error) {
	var lines []string
	path, found := r.gate.Project.Locate(r.Input.Cwd, name)
	if !found {
		if lines = linesPattern().FindStringSubmatch(name); lines != nil {
			path, found = r.gate.Project.Locate(r.Input.Cwd, lines[1])
		}
	}
	if !found {
		return "", nil
	}
	if err := r.gate.Send(ctx, path, permit.Chosen); err != nil {
		return "", err
	}
	if isImage(path.Name) {
		return along.addImage(path)
	}
	doc, err := r.files().Read(ctx, workspace.Ref{Path: path.Abs})
	if err != nil {
		return "", err
	}
	part := filePart(path.Name, doc)
	if lines == nil {
		return r.abridge(ctx, part, along).String(), nil
	}
	first, _ := strconv.Atoi(lines[2])
	last, err := strconv.Atoi(lines[3])
	if err != nil {
		last = first
	}
	if first < 1 || first > last || first > len(doc.Lines) {
		return "", fmt.Errorf("there are no such lines; %s has %s", path.Name, text.Count(len(doc.Lines), "line"))
	}
	last = min(last, len(doc.Lines))
	part.Label, part.Text = fmt.Sprintf("%s:%d-%d", path.Name, first, last), text.Join(doc.Lines[first-1:last])
	return part.String(), nil
}

func mentionBuffer(ctx context.Context, r *Request) ([]prompt.Part, error) {
	doc, err := r.files().Peek(ctx, workspace.Ref{Buf: r.Input.Buffer.Buf})
	if err != nil {
		return nil, err
	}
	s, err := r.Find(ctx, r.Conversation.Root, Buffer, editor.Input{Buffer: doc.Buffer})
	if err != nil {
		return nil, err
	}
	return []prompt.Part{{Tag: "file", Label: s.Title(), Text: s.Text, Language: s.Filetype, Keep: prompt.Whole}}, r.admit(ctx, s)
}

func mentionList(name string) func(context.Context, *Request) ([]prompt.Part, error) {
	return func(ctx context.Context, r *Request) ([]prompt.Part, error) {
		problems, err := r.problems(ctx, name)
		var lines []string
		for _, problem := range problems {
			lines = append(lines, problem.String())
		}
		return []prompt.Part{{Tag: name, Text: text.Join(lines)}}, err
	}
}

func mentionTerminal(ctx context.Context, r *Request) ([]prompt.Part, error) {
	var output *string
	if err := r.Lua.Call(ctx, "gather.terminal", workspace.Ref{Buf: r.Input.Buffer.Buf}, &output); err != nil {
		return nil, err
	}
	if output == nil {
		return nil, errors.New("there is no terminal")
	}
	return []prompt.Part{{Tag: "terminal", Text: r.Models.Redact(*output), Keep: prompt.Tail}}, nil
}
