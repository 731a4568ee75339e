package action

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"aide/pkg/index"
	"aide/pkg/llm"
	"aide/pkg/prompt"
	"aide/pkg/syntax"
	"aide/pkg/workspace"
)

// luggage is what goes along with a message: mentions, attachments and project memory.
type luggage struct {
	texts, notes []string
	words        []string // the mentions that brought something
	excerpts     []prompt.Part
	images       []llm.Part
	// heard gives the user's messages that the model still has.
	heard func() []string
	// standing is what the model must have for the whole turn, whichever message brought it.
	standing []standing
}

// standing is a text, and the mark by which it is found in a message.
type standing struct{ mark, text string }

// restore serves as turn.Turn's Restore.
func (r *Request) restore(history []llm.Message) []llm.Message {
	if len(r.standing) == 0 {
		return history
	}
	var lost []string
	heard := usersTexts(history)
	for _, s := range r.standing {
		if !anyContains(heard, s.mark) {
			lost = append(lost, s.text)
		}
	}
	for i, message := range slices.Backward(history) {
		if lost != nil && message.Role == llm.User {
			message.Parts = slices.Clone(message.Parts)
			message.Parts[0].Text = prompt.Join(nil, append(lost, message.Parts[0].Text)...)
			return slices.Replace(slices.Clone(history), i, i+1, message)
		}
	}
	return history
}

func usersTexts(history []llm.Message) (texts []string) {
	for _, message := range history {
		if message.Role == llm.User {
			texts = append(texts, message.Text())
		}
	}
	return texts
}

func anyContains(texts []string, mark string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, mark) })
}

func (l *luggage) add(content, note string) {
	l.texts, l.notes = append(l.texts, content), append(l.notes, note)
}

// informed reports whether the request gets attachments and project memory.
func (r *Request) informed() bool {
	return slices.Contains([]Output{Chat, Answer, Show, Edit}, r.Output)
}

func (r *Request) newLuggage() *luggage {
	return &luggage{heard: sync.OnceValue(func() []string { return usersTexts(r.Conversation.History()) })}
}

// repack finds what must stand behind a message that is sent again. Any version of a file will do for it.
func (r *Request) repack(ctx context.Context) error {
	along := r.newLuggage()
	r.recall(ctx, along)
	err := r.attached(ctx, along)
	for _, s := range along.standing {
		r.standing = append(r.standing, standing{firstLine(s.mark), s.text})
	}
	return err
}

func firstLine(lines string) string { return lines[:strings.IndexByte(lines, '\n')+1] }

func (r *Request) pack(ctx context.Context) (*luggage, error) {
	along := r.newLuggage()
	defer func() { r.standing = along.standing }()
	if err := r.mentioned(ctx, along); err != nil || !r.informed() {
		return along, err
	}
	r.recall(ctx, along)
	if r.Many() { // each of its requests would pay for them
		return along, nil
	}
	return along, r.attached(ctx, along)
}

func filePart(name string, doc workspace.Doc) prompt.Part {
	return prompt.Part{Tag: "file", Label: name, Text: doc.Text, Language: cmp.Or(syntax.Filetype(name), doc.Filetype), Keep: prompt.Whole}
}

// abridge returns a small file as it is. Of a large one it returns the outline, and adds the excerpts that bear on the question.
func (r *Request) abridge(ctx context.Context, file prompt.Part, along *luggage) prompt.Part {
	options := r.Config.Attachments
	if llm.Tokens(len(file.Text)) <= options.Large {
		return file
	}
	best := index.Best(ctx, r.Parser(), file.Language, file.Text, mentionPattern().ReplaceAllString(r.text, " "), options.Chunks)
	slices.SortFunc(best, func(a, b index.Chunk) int { return a.Start - b.Start })
	for _, chunk := range best {
		excerpt := prompt.Part{Tag: "excerpt", Label: fmt.Sprintf("%s:%d-%d", file.Label, chunk.Start+1, chunk.End), Text: chunk.Text, Language: file.Language}
		if !slices.Contains(along.excerpts, excerpt) {
			along.excerpts = append(along.excerpts, excerpt)
		}
	}
	if note := file.Label + " is large, so only parts of it go; :AIContext pin sends it whole"; !slices.Contains(along.notes, note) {
		along.notes = append(along.notes, note)
	}
	brief := prompt.Part{Tag: "outline", Label: file.Label, Text: index.Outline(ctx, r.Parser(), file.Language, file.Text)}
	if brief.Text == "" {
		brief.Tag, brief.Text, options.Large = "start_of", file.Text, options.Large/4
	}
	return append(prompt.Fit([]prompt.Part{brief}, options.Large), file)[0] // Fit drops a blank text
}
