package action

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"aide/pkg/editor"
	"aide/pkg/permit"
	"aide/pkg/project"
	"aide/pkg/syntax"
	"aide/pkg/text"
	"aide/pkg/workspace"
)

// mostEntries bounds the list that is widened into places.
const mostEntries = 4 * mostPlaces

// problem is an entry of a list whose file has passed the gate.
type problem struct {
	editor.Problem
	file project.Path
}

func (p problem) String() string {
	if p.Buf == 0 {
		return p.Text
	}
	return fmt.Sprintf("%s:%d: %s", cmp.Or(p.file.Name, "[No Name]"), p.Row+1, p.Text)
}

// problems reads "quickfix", "locations" or "diagnostics", less the entries of files that may not be sent.
func (r *Request) problems(ctx context.Context, list string) ([]problem, error) {
	var all []editor.Problem
	if err := r.Lua.Call(ctx, "gather."+list, workspace.Ref{Buf: r.Input.Buffer.Buf}, &all); err != nil {
		return nil, err
	}
	return r.admitted(ctx, all), nil
}

func (r *Request) admitted(ctx context.Context, all []editor.Problem) (kept []problem) {
	files, allowed := map[string]project.Path{}, map[string]bool{"": true}
	for _, entry := range all {
		if _, asked := allowed[entry.Path]; !asked {
			files[entry.Path], allowed[entry.Path] = r.automatic(ctx, entry.Path)
		}
		if allowed[entry.Path] {
			kept = append(kept, problem{entry, files[entry.Path]})
		}
	}
	return kept
}

// automatic passes a file that aide adds by itself through the gate, and notes one that stays behind.
func (r *Request) automatic(ctx context.Context, name string) (project.Path, bool) {
	file, err := r.gate.Project.Resolve(name)
	if err == nil {
		err = r.gate.Send(ctx, file, permit.Automatic)
	}
	if err != nil {
		why := "outside the project"
		if file.Secret {
			why = project.SkippedSecret
		}
		r.omitted.add(cmp.Or(file.Name, name), why)
	}
	return file, err == nil
}

func within(problems []editor.Problem, rows *text.Range) []editor.Problem {
	return slices.DeleteFunc(slices.Clone(problems), func(p editor.Problem) bool { return rows != nil && (p.Row < rows.Start || p.Row >= rows.End) })
}

// Site is one place of a bulk edit. Those of a file share its lines, so that the work is not places times lines.
type Site struct {
	editor.Input
	lines  []string
	scopes []syntax.Scope
}

// widen makes each problem of a buffer the function around it, and joins those that overlap.
func (r *Request) widen(ctx context.Context, buffer editor.Buffer, problems []editor.Problem) (places []Site) {
	lines := buffer.Lines()
	scoper := r.Parser().Scoper(buffer.Filetype, lines)
	for _, p := range problems {
		p.Row = min(max(p.Row, 0), len(lines)-1)
		var rows text.Range
		scopes := append([]syntax.Scope{}, scoper.At(ctx, p.Row)...) // never nil, which would mean not looked for
		switch {
		case p.End > p.Row:
			rows = text.Range{Start: p.Row, End: min(p.End, len(lines))}
		case len(scopes) > 0:
			rows = text.Range{Start: scopes[len(scopes)-1].Start, End: scopes[len(scopes)-1].End}
		default:
			rows = text.Paragraph(lines, p.Row)
		}
		places = append(places, Site{lines: lines, scopes: scopes, Input: editor.Input{
			Buffer: buffer, Range: &rows, Cursor: text.Pos{Row: p.Row}, Diagnostics: []editor.Problem{p},
			Bang: r.Input.Bang && len(r.Input.Places) > 0,
		}})
	}
	slices.SortStableFunc(places, func(a, b Site) int { return a.Range.Start - b.Range.Start })
	var joined []Site
	for _, place := range places {
		if last := len(joined) - 1; last >= 0 && place.Range.Start < joined[last].Range.End {
			joined[last].Range.End = max(joined[last].Range.End, place.Range.End)
			joined[last].Diagnostics = append(joined[last].Diagnostics, place.Diagnostics...)
		} else {
			joined = append(joined, place)
		}
	}
	return joined
}

func eachDiagnostic(ctx context.Context, r *Request) error {
	if err := r.admit(ctx, r.Subject); err != nil {
		return err
	}
	return r.editPlaces(ctx, r.widen(ctx, r.Input.Buffer, within(r.Input.Diagnostics, r.Input.Range)))
}

// listed gives the entries that a request works on: those that came with it, else a list of the editor's.
func (r *Request) listed(ctx context.Context) (name string, problems []problem, err error) {
	switch {
	case len(r.Input.Places) > 0:
		return "command", r.admitted(ctx, r.Input.Places), nil
	case r.Input.Bang:
		problems, err = r.problems(ctx, "locations")
		return "location list", problems, err
	}
	problems, err = r.problems(ctx, "quickfix")
	return "quickfix list", problems, err
}

func eachQuickfix(ctx context.Context, r *Request) error {
	if len(r.Left) > 0 {
		return r.editPlaces(ctx, r.Left)
	}
	list, problems, err := r.listed(ctx)
	if err != nil {
		return err
	}
	if len(problems) > mostEntries {
		return fmt.Errorf("the %s has over %d entries; shorten it", list, mostEntries)
	}
	var files []workspace.Ref
	byFile := map[workspace.Ref][]editor.Problem{}
	for _, p := range problems {
		if ref := (&Subject{Buffer: editor.Buffer{Buf: p.Buf}, File: p.file}).Ref(); p.Buf != 0 {
			if byFile[ref] == nil {
				files = append(files, ref)
			}
			byFile[ref] = append(byFile[ref], p.Problem)
		}
	}
	var places []Site
	for _, ref := range files {
		doc, err := r.files().Read(ctx, ref)
		if err != nil || doc.Missing {
			r.omitted.add(cmp.Or(ref.Path, "[No Name]"), project.SkippedNoText)
			continue
		}
		if doc.Buf == 0 {
			doc.Editable, doc.Filetype = true, syntax.Filetype(doc.Path)
		}
		if places = append(places, r.widen(ctx, doc.Buffer, byFile[ref])...); len(places) > mostPlaces {
			break
		}
	}
	if len(places) == 0 {
		return fmt.Errorf("the %s has no entry in a file of this project", list)
	}
	r.Changes.Bulk = len(r.Input.Places) == 0 || len(files) > 1 // :global in one buffer is a range edit
	return r.editPlaces(ctx, places)
}
