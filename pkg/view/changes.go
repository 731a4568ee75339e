package view

import (
	"fmt"

	"aide/pkg/change"
	"aide/pkg/editor"
	"aide/pkg/markdown"
	"aide/pkg/text"
	"aide/pkg/workspace"
)

// File draws a waiting item's hunks in one file as a unified diff. Unread says why the file's text is only assumed.
func (p *Panel) File(item int, doc workspace.Doc, all []change.Placed, unread error) {
	if len(all) == 0 {
		return
	}
	added, removed := 0, 0
	for _, placed := range all {
		added, removed = added+len(placed.Lines), removed+placed.End-placed.Start
	}
	name := text.Visible(all[0].Name)
	line := fmt.Sprintf("%s  +%d -%d  %s", name, added, removed, text.Count(len(all), "hunk"))
	p.About(editor.Spot{Item: item, File: all[0].File})
	p.Marked(line, markdown.Whole(name, "File").With(len(name), len(line), "Dim"))
	if unread != nil {
		p.Line(unread.Error(), "Warn")
	}
	if doc.Missing && all[0].Op == change.Create {
		doc.Lines = nil
	}
	shift := 0
	for _, placed := range all {
		p.About(editor.Spot{Item: item, File: placed.File, Hunk: placed.Hunk, Conflict: placed.Fingerprint})
		if operation := Operation(placed); operation != "" {
			p.Line(text.Visible(operation), "Warn")
		}
		if placed.Conflict {
			p.Line("conflict: accepting this replaces what you changed", "Conflict")
		}
		if placed.Op != change.Move && !doc.Binary {
			p.Diff(text.UnifiedFrom(doc.Lines, []text.Edit{placed.Edit}, 3, shift))
		}
		shift += placed.Growth()
	}
}

// Describe draws what a question asks about.
func (p *Page) Describe(question editor.Question) {
	if question.Diff {
		p.Diff(text.Lines(question.Body))
	} else {
		p.Line(text.Visible(question.Body), "")
	}
	if question.Detail != "" {
		p.Line(text.Visible(question.Detail), "Dim")
	}
}
