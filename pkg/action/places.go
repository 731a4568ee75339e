package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"aide/pkg/change"
	"aide/pkg/editor"
	"aide/pkg/permit"
	"aide/pkg/project"
	"aide/pkg/syntax"
	"aide/pkg/text"
	"aide/pkg/turn"
	"aide/pkg/workspace"
)

// mostPlaces bounds what one command can spend.
const mostPlaces = 200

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

// problems reads "quickfix" or "diagnostics", less the entries of files that may not be sent.
func (r *Request) problems(ctx context.Context, list string) (kept []problem, err error) {
	var all []editor.Problem
	if err := r.Lua.Call(ctx, "gather."+list, workspace.Ref{Buf: r.Input.Buffer.Buf}, &all); err != nil {
		return nil, err
	}
	for _, entry := range all {
		file, allowed := project.Path{}, true
		if entry.Path != "" {
			file, allowed = r.automatic(ctx, entry.Path)
		}
		if allowed {
			kept = append(kept, problem{entry, file})
		}
	}
	return kept, nil
}

// automatic passes a file that aide adds by itself through the gate, and notes one that stays behind.
func (r *Request) automatic(ctx context.Context, name string) (project.Path, bool) {
	file, err := r.gate.Project.Resolve(name)
	if err == nil {
		err = r.gate.Send(ctx, file, permit.Automatic)
	}
	if err != nil {
		r.omitted.add(cmp.Or(file.Name, name), map[bool]string{true: project.SkippedSecret, false: "outside the project"}[file.Secret])
	}
	return file, err == nil
}

func within(problems []editor.Problem, rows *text.Range) []editor.Problem {
	return slices.DeleteFunc(slices.Clone(problems), func(p editor.Problem) bool { return rows != nil && (p.Row < rows.Start || p.Row >= rows.End) })
}

// widen makes each problem of a buffer the function around it, and joins those that overlap.
func (r *Request) widen(ctx context.Context, buffer editor.Buffer, problems []editor.Problem) (places []editor.Input) {
	s := &Subject{Buffer: buffer, Lines: buffer.Lines()}
	for _, p := range problems {
		p.Row = min(max(p.Row, 0), len(s.Lines)-1)
		rows := text.Paragraph(s.Lines, p.Row)
		if scopes := r.Parser().Scopes(ctx, s.Filetype, s.Lines, p.Row); len(scopes) > 0 {
			rows = text.Range{Start: scopes[len(scopes)-1].Start, End: scopes[len(scopes)-1].End}
		}
		places = append(places, editor.Input{Buffer: buffer, Range: &rows, Cursor: text.Pos{Row: p.Row}, Diagnostics: []editor.Problem{p}})
	}
	slices.SortStableFunc(places, func(a, b editor.Input) int { return a.Range.Start - b.Range.Start })
	var joined []editor.Input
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

func eachQuickfix(ctx context.Context, r *Request) error {
	problems, err := r.problems(ctx, "quickfix")
	if err != nil {
		return err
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
	var places []editor.Input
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
		return errors.New("the quickfix list has no entry in a file of this project")
	}
	r.Changes.Bulk = true
	return r.editPlaces(ctx, places)
}

// editPlaces applies the request's instruction at each place, a few at a time, into its one change set.
// The places of one file stand together and in order. Those that fail are listed, and the others go on.
func (r *Request) editPlaces(ctx context.Context, places []editor.Input) error {
	if len(places) > mostPlaces {
		return fmt.Errorf("there are over %d places to edit; shorten the list", mostPlaces)
	}
	parts, failures := make([]*Request, len(places)), make([]error, len(places))
	var running sync.WaitGroup
	var finished atomic.Int32
	slots := make(chan struct{}, r.Config.Edit.Parallel)
	for i, place := range places {
		part := r.part()
		place.Cwd = r.Input.Cwd
		parts[i], part.Input, part.Target = part, place, Scope
		part.Show = func(events []turn.Event) {
			r.Show(slices.DeleteFunc(events, func(event turn.Event) bool { _, used := event.(turn.Used); return !used }))
		}
		if slots <- struct{}{}; ctx.Err() != nil {
			break
		}
		running.Go(func() {
			defer func() { <-slots }()
			failures[i] = part.editPlace(ctx)
			r.Show([]turn.Event{turn.State(fmt.Sprintf("%d of %s", finished.Add(1), text.Count(len(places), "place")))})
		})
	}
	if running.Wait(); ctx.Err() != nil {
		return ctx.Err()
	}
	r.proposeAll(parts)
	return r.listFailures(parts, failures)
}

func (r *Request) editPlace(ctx context.Context) (err error) {
	defer func() { // the engine's guard does not reach this goroutine
		if fault := recover(); fault != nil {
			err = fmt.Errorf("aide hit a fault of its own (%v)", fault)
		}
	}()
	if r.Subject, err = r.Find(ctx, r.Conversation.Root, Scope, r.Input); err != nil {
		return err
	}
	if err := canEdit(r); err != nil {
		return err
	}
	return r.exchange(ctx, newRecorder(r), false)
}

// proposeAll stages each file's edits as one step, since they share a base.
func (r *Request) proposeAll(parts []*Request) {
	parts = slices.DeleteFunc(slices.Clone(parts), func(part *Request) bool { return len(part.edits) == 0 })
	var edits []text.Edit
	for i, part := range parts {
		s := part.Subject
		if edits = append(edits, part.edits...); i+1 < len(parts) && parts[i+1].Subject.Ref() == s.Ref() {
			continue
		}
		r.Changes.Attribute(change.Source{Instruction: r.typed(), Model: r.model.Origin(), Message: part.Conversation.Head()})
		r.Changes.Propose(s.Ref(), s.Title(), s.Lines, text.Diff(s.Lines, text.Apply(s.Lines, edits)))
		edits = nil
	}
}

// listFailures is an error only where every place failed.
func (r *Request) listFailures(parts []*Request, failures []error) error {
	var lines []string
	for i, failure := range failures {
		switch {
		case failure == nil:
		case parts[i].Subject == nil:
			lines = append(lines, failure.Error())
		default:
			lines = append(lines, parts[i].Subject.Label()+": "+failure.Error())
		}
	}
	list := fmt.Sprintf("%d of %s failed\n%s", len(lines), text.Count(len(parts), "place"), strings.Join(lines, "\n"))
	if len(lines) == len(parts) {
		return errors.New(list)
	}
	if len(lines) > 0 {
		r.Show([]turn.Event{turn.Notice(list)})
	}
	return nil
}
