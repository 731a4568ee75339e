package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"aide/pkg/llm"
	"aide/pkg/project"
	"aide/pkg/prompt"
	"aide/pkg/session"
	"aide/pkg/text"
)

// mostBatches bounds the requests that one diff is split into.
const mostBatches = 8

// largeBudget is how many tokens a diff or the like may take of one request.
func (r *Request) largeBudget() int {
	return min(r.Config.Context.DiffBudget, prompt.Room(r.model.Window)/2)
}

// patches gives a part for each file whose patch may be sent, and notes the others.
func (r *Request) patches(files []project.FileDiff) (parts []prompt.Part) {
	for _, file := range files {
		if file.Skipped != "" {
			r.omitted.add(file.Name, file.Skipped)
		} else {
			parts = append(parts, prompt.Part{Tag: "diff", Label: file.Name, Text: strings.TrimSuffix(file.Patch, "\n"), Language: "diff"})
		}
	}
	return parts
}

// sample keeps as many patches as can each show something within the budget.
func (r *Request) sample(parts []prompt.Part) []prompt.Part {
	const leastTokens = 120
	if most := max(r.largeBudget()/leastTokens, 1); len(parts) > most {
		r.omitted.add(text.Count(len(parts)-most, "more file"), project.SkippedTooLarge)
		parts = parts[:most]
	}
	fitted := prompt.Fit(parts, r.largeBudget())
	for _, part := range parts {
		if !slices.Contains(fitted, part) {
			r.omitted.add(part.Label, "in part")
		}
	}
	return fitted
}

// UnsavedNames lists the project's buffers that hold changes which git cannot see.
func (p *Pipeline) UnsavedNames(ctx context.Context, in *project.Project) (names []string) {
	buffers, _ := p.files().UnlikeDisk(ctx, in) // it fails only as Neovim ends
	for file, buffer := range buffers {
		if buffer.Modified {
			names = append(names, text.Visible(file.Name))
		}
	}
	slices.Sort(names)
	return names
}

// blameUnsaved adds the likely cause to the error for an empty diff, since an accepted range edit is not saved.
func (r *Request) blameUnsaved(ctx context.Context, empty error) error {
	if names := r.UnsavedNames(ctx, r.gate.Project); names != nil {
		return fmt.Errorf("%w; first save %s", empty, strings.Join(names, ", "))
	}
	return empty
}

// diff reads a diff, and notes the unsaved buffers that one of the work tree misses.
func (r *Request) diff(ctx context.Context, revision string) (project.Diff, error) {
	diff, err := r.gate.Project.Diff(ctx, project.DiffSpec{Revision: revision})
	if err == nil && !strings.Contains(revision, "..") {
		for _, name := range r.UnsavedNames(ctx, r.gate.Project) {
			r.omitted.add(name, "its unsaved changes")
		}
	}
	return diff, err
}

func uncommitted(ctx context.Context, r *Request) ([]prompt.Part, error) {
	diff, err := r.diff(ctx, "")
	return r.sample(r.patches(diff.Files)), err
}

// changes reads the diff that the text's first word names. A sentence that begins with no revision is an instruction.
func (r *Request) changes(ctx context.Context) (project.Diff, error) {
	revision, rest, _ := strings.Cut(r.text, " ")
	diff, err := r.diff(ctx, revision)
	if err != nil && (rest != "" && !strings.Contains(revision, "..") || strings.IndexAny(revision, "#@") == 0) {
		revision, rest = "", r.text
		diff, err = r.diff(ctx, "")
	}
	r.text, r.notes = rest, []string{cmp.Or(revision, "uncommitted changes") + ", " + text.Count(len(diff.Files), "file")}
	return diff, err
}

// eachBatch sends a diff in as many requests as it needs. Each stands alone, and the conversation keeps their replies.
func eachBatch(ctx context.Context, r *Request) error {
	diff, err := r.changes(ctx)
	if err != nil {
		return err
	}
	batches := r.batch(r.patches(diff.Files))
	switch len(batches) {
	case 0:
		return r.blameUnsaved(ctx, errors.New("there are no changes to review"))
	case 1:
		r.given = batches[0]
		return r.exchange(ctx, newRecorder(r), false)
	}
	r.settleSystem(ctx)
	for i, batch := range batches {
		part, label := r.part(), fmt.Sprintf("part %d of %d", i+1, len(batches))
		part.given, part.notes = batch, []string{r.notes[0] + ", " + label}
		if err := part.exchange(ctx, newRecorder(part), false); err != nil {
			return err
		}
		asked := said(prompt.Join(nil, r.task(), r.text, "(The diff's "+label+" stood here.)"), r.typed())
		asked.Guarded = part.Conversation.Guarded()
		r.Conversation.Add(asked)
		reply := session.Entry{Message: llm.Say(llm.Assistant, part.Reply)}
		reply.Origin = r.model.Origin()
		r.Conversation.Add(reply)
		r.Reply += part.Reply + "\n"
	}
	return nil
}

// batch packs patches into requests, and cuts a large one between lines.
func (r *Request) batch(patches []prompt.Part) (batches [][]prompt.Part) {
	budget, used := r.largeBudget(), 0
	for _, patch := range patches {
		for _, piece := range prompt.Split(numbered(patch.Text), budget) {
			patch.Text, patch.Keep = piece, prompt.Whole
			size := llm.Tokens(len(patch.String()))
			if len(batches) == 0 || used+size > budget {
				if len(batches) == mostBatches {
					r.omitted.add(patch.Label, "over the limit of "+text.Count(mostBatches, "request"))
					break
				}
				batches, used = append(batches, nil), 0
			}
			batches[len(batches)-1], used = append(batches[len(batches)-1], patch), used+size
		}
	}
	return batches
}

// numbered puts each line's number in the new file before it, since models miscount from a hunk's header.
func numbered(patch string) string {
	lines, next := strings.Split(patch, "\n"), -1
	for i, line := range lines {
		switch {
		case strings.HasPrefix(line, "@@"):
			_, added, _ := strings.Cut(line, " +")
			_, _ = fmt.Sscanf(added, "%d", &next) // git wrote it
		case next < 0:
		case strings.IndexAny(line, `-\`) == 0:
			lines[i] = "\t" + line
		default:
			lines[i] = fmt.Sprintf("%d\t%s", next, line)
			next++
		}
	}
	return text.Join(lines)
}
