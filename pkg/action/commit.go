package action

import (
	"context"
	"errors"
	"slices"
	"strings"

	"aide/pkg/commit"
	"aide/pkg/project"
	"aide/pkg/prompt"
	"aide/pkg/text"
)

// prepareCommit gives the model the repository's recent messages, the list of files and as much of the diff as fits.
func prepareCommit(ctx context.Context, r *Request) (err error) {
	if r.Offer, err = commit.Survey(ctx, r.gate.Project, r.Input.Bang); errors.Is(err, commit.ErrNothing) {
		return r.blameUnsaved(ctx, err)
	} else if err != nil {
		return err
	}
	recent, err := r.gate.Project.RecentMessages(ctx, 10)
	sendable := slices.DeleteFunc(slices.Clone(r.Offer.Files), func(f project.FileDiff) bool { return f.Skipped != "" })
	r.given = append(prompt.Fit([]prompt.Part{
		{Tag: "recent_messages", Text: strings.Join(recent, "\n---\n")}, {Tag: "files", Text: r.Offer.List()},
	}, r.largeBudget()/4), r.sample(r.patches(sendable))...)
	return err
}

func checkCommit(_ context.Context, r *Request) error {
	lines := text.Lines(strings.TrimSpace(r.Reply))
	var err error
	if _, fenced := text.ParseFence(text.Join(lines[:min(len(lines), 1)])); fenced {
		lines, err = text.Extract(r.Reply, nil, false)
	}
	if r.Reply = strings.TrimSpace(text.Join(lines)); err == nil && r.Reply == "" {
		return text.ErrEmpty
	}
	return err
}
