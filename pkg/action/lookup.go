package action

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"aide/pkg/editor"
	"aide/pkg/permit"
	"aide/pkg/prompt"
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
