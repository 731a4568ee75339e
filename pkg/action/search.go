package action

import (
	"context"
	"errors"
	"fmt"

	"aide/pkg/index"
	"aide/pkg/prompt"
	"aide/pkg/syntax"
	"aide/pkg/text"
)

// search gives the parts of the project that best match the user's text.
func search(ctx context.Context, r *Request) (parts []prompt.Part, err error) {
	unsaved, err := r.files().Overlay(ctx, r.gate.Project)
	if err != nil {
		return nil, err
	}
	found, err := r.Index(r.Conversation.Root).Search(ctx, index.Query{Text: r.text, Max: 12, Overlay: unsaved})
	if errors.Is(err, index.ErrNoWords) {
		if r.Output == Work || r.Output == Plan { // to which the search is only a help
			return nil, nil
		}
		err = errors.New("there is no word to search for")
	}
	if found.Partial != "" {
		r.omitted.add("some files", found.Partial)
	}
	for _, hit := range found.Hits {
		if _, allowed := r.automatic(ctx, hit.Name); allowed {
			source := text.Lines(hit.Text)
			lines := make([]string, len(source))
			for i := range source {
				lines[i] = prompt.Numbered(source, hit.Start+1, i)
			}
			label := fmt.Sprintf("%s:%d-%d", hit.Name, hit.Start+1, hit.End)
			parts = append(parts, prompt.Part{Tag: "source", Label: label, Text: text.Join(lines), Language: syntax.Filetype(hit.Name)})
			r.notes = append(r.notes, label)
		}
	}
	if len(parts) == 0 {
		parts = []prompt.Part{{Tag: "source", Text: "(the search found nothing)"}}
	}
	return parts, err
}
