package action

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"aide/pkg/editor"
	"aide/pkg/index"
	"aide/pkg/permit"
	"aide/pkg/project"
	"aide/pkg/prompt"
	"aide/pkg/syntax"
	"aide/pkg/text"
)

// mostNames bounds what a language server is asked about one range.
const mostNames = 6

var namePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL_][\pL\pN_]*\(?`) })

// notable finds the name under the cursor, and the first of those that the range calls.
func (r *Request) notable() (spots []text.Pos) {
	s, seen := r.Subject, map[string]bool{}
	for row := s.Range.Start; row < s.Range.End && (len(spots) < mostNames || row <= r.Input.Cursor.Row); row++ {
		for _, at := range namePattern().FindAllStringIndex(s.Lines[row], -1) {
			name, cursor := s.Lines[row][at[0]:at[1]], r.Input.Cursor
			if cursor.Row == row && at[0] <= cursor.Col && cursor.Col < at[1] || strings.HasSuffix(name, "(") && !seen[name] && len(spots) < mostNames {
				spots, seen[name] = append(spots, text.Pos{Row: row, Col: at[0]}), true
			}
		}
	}
	return spots
}

// symbols gives what a language server says of the range's names, as far as it answers in time.
func symbols(ctx context.Context, r *Request) (parts []prompt.Part, _ error) {
	if !r.Input.Served || !r.Config.Context.LSP {
		return nil, nil
	}
	var known []editor.Problem // each a hover text, and the place of its definition
	asked := map[string]any{"buf": r.Subject.Buf, "tick": r.Subject.Tick, "spots": r.notable(), "ms": lspPatience.Milliseconds()}
	if err := r.Lua.Stream(ctx, "scope.describe", asked, nil, &known); err != nil {
		return nil, ctx.Err()
	}
	for _, symbol := range known {
		part := prompt.Part{Tag: "symbol", Text: symbol.Text}
		if file, err := r.gate.Project.Resolve(symbol.Path); symbol.Path != "" && file.Abs != r.Subject.File.Abs {
			if err != nil || r.gate.Send(ctx, file, permit.Automatic) != nil {
				// Most are a library's, so a note is enough.
				r.notes = append(r.notes, "left out: a definition in "+file.Name)
				continue
			}
			part.Label = fmt.Sprintf("%s:%d", file.Name, symbol.Row+1)
		}
		if !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	return parts, nil
}

func diagnostics(_ context.Context, r *Request) ([]prompt.Part, error) {
	var lines []string
	rows := &r.Subject.Range
	if r.Output == Work || r.Output == Plan { // which reach beyond it
		rows = nil
	}
	for _, p := range within(r.Input.Diagnostics, rows) {
		if r.Target != Diagnostic || r.Input.Range != nil || p.Row == r.Subject.cursor.Row {
			lines = append(lines, fmt.Sprintf("line %d (%s): %s", p.Row+1, text.Clip(strings.TrimSpace(r.Subject.Lines[p.Row]), 80), p.Text))
		}
	}
	part := prompt.Part{Tag: "problems", Text: text.Join(lines)}
	if r.Output == Edit && len(lines) > 0 && len(lines) <= 20 { // they are the task itself
		part.Keep = prompt.Whole
	}
	return []prompt.Part{part}, nil
}

// Unsaved gives the text of each file of a project whose buffer holds unsaved work, by its resolved path.
func (p *Pipeline) Unsaved(ctx context.Context, in *project.Project) (map[string]string, error) {
	var buffers []editor.Buffer
	err := p.Lua.Call(ctx, "buffer.unsaved", nil, &buffers)
	texts := map[string]string{}
	for _, buffer := range buffers {
		if file, err := in.Resolve(buffer.Path); err == nil && file.Inside && !file.Secret {
			texts[file.Abs] = buffer.Text
		}
	}
	return texts, err
}

// search gives the parts of the project that best match the user's text.
func search(ctx context.Context, r *Request) (parts []prompt.Part, err error) {
	unsaved, err := r.Unsaved(ctx, r.gate.Project)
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
			lines := text.Lines(hit.Text)
			for i, line := range lines {
				lines[i] = fmt.Sprintf("%d\t%s", hit.Start+i+1, line)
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
