package action

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"aide/pkg/budget"
	"aide/pkg/change"
	"aide/pkg/editor"
	"aide/pkg/llm"
	"aide/pkg/prompt"
	"aide/pkg/session"
	"aide/pkg/text"
	"aide/pkg/turn"
)

// Compact is the request that writes a summary.
var Compact = Action{Name: "Compact", Target: Nothing, Output: Bare}

// toolTokens is the most of one call or result that a summary is made from.
const toolTokens = 600

// Due is the span of a finished turn's chat that should now be summarized, if any.
// Turns go several at a time, since each summary costs a call and the provider's cached prefix.
func (r *Request) Due() (span session.Span, due bool) {
	options := r.Config.Economy
	if r.Output != Chat || !options.Summaries || r.Models.IsProgram(r.model.Provider) { // which compacts by itself
		return span, false
	}
	span = r.Conversation.BeforeTurns(options.KeepTurns)
	return span, span.Turns() >= options.SummarizeTurns && span.Tokens() >= options.SummarizeTokens
}

// Sequel is a request for the work that follows this one, with its model and within its budget.
func (r *Request) Sequel() *Request {
	return &Request{Action: Compact, Conversation: r.Conversation, Reach: r.Reach, purse: r.purse, model: r.model, background: true}
}

// Summarize folds a span of the request's conversation into its summary. Input.Text may say what matters most.
func (p *Pipeline) Summarize(ctx context.Context, r *Request, span session.Span) error {
	if r.Pipeline = p; r.purse == nil {
		r.purse = budget.New(p.Config.Budget, p.Store)
	}
	writer, err := r.summarizer(ctx)
	if err != nil {
		return err
	}
	parts := prompt.Transcript(session.Repair(span.Entries))
	for i, part := range parts {
		if part.Tag != "user" && part.Tag != "assistant" {
			parts[i] = prompt.Fit(parts[i:i+1], toolTokens)[0]
		}
	}
	summary := session.Summary{Text: span.Earlier.Text, Through: span.Entries[len(span.Entries)-1].ID, Guarded: r.Conversation.Guarded()}
	if summary.Text, err = writer.fold(ctx, summary.Text, prompt.Join(parts), prompt.Room(writer.model.Window)/2, true); err != nil {
		return err
	}
	if r.Op() == Compact.Op() {
		r.Conversation.InUse.Lock()
		defer r.Conversation.InUse.Unlock()
	}
	if !r.Conversation.Replace(span.Earlier, summary) {
		return ErrOvertaken
	}
	if r.Memory != nil {
		r.Memory.Fade()
	}
	return nil
}

// ErrOvertaken says that a summary was dropped, as the one that it was made from has been replaced.
var ErrOvertaken = errors.New("the summary has changed meanwhile")

// summarizer is a request on the model that :AICompact names, else that of `op_defaults.compact`.
// Without either, or without consent for it, it is on the chat's own.
func (r *Request) summarizer(ctx context.Context) (writer *Request, err error) {
	choices := []llm.Info{r.model}
	var asked editor.Input
	if r.Op() == Compact.Op() {
		asked = r.Input
	}
	alias, stress := r.Models.SplitAlias(strings.TrimSpace(asked.Text))
	if alias = cmp.Or(alias, asked.Provider, r.Config.OpDefaults[Compact.Op()]); alias != "" || asked.Model != "" {
		choices = slices.Insert(choices, 0, llm.Info{Provider: alias, Model: asked.Model})
	}
	for _, choice := range choices {
		writer = &Request{
			Action: Compact, Pipeline: r.Pipeline, Conversation: r.Conversation, Changes: &change.Set{}, Reach: Reach{Ask: r.Ask},
			Show: r.showUsage, purse: r.purse, background: r.background, text: stress,
		}
		if writer.runner, err = r.Models.Runner(ctx, "chat", choice.Provider, choice.Model); err != nil {
			return nil, err
		}
		writer.model = writer.runner.Info(ctx)
		writer.gate = writer.newGate(newRecorder(writer))
		if err = writer.gate.Resend(ctx, r.Conversation.Guarded()); err == nil || ctx.Err() != nil {
			break
		}
	}
	return writer, err
}

// showUsage shows nothing of a side request's events but what it cost.
func (r *Request) showUsage(events []turn.Event) {
	if events = slices.DeleteFunc(events, func(event turn.Event) bool { _, used := event.(turn.Used); return !used }); len(events) > 0 {
		r.Show(events)
	}
}

// fold merges a transcript into a summary, in pieces of at most that many tokens.
func (r *Request) fold(ctx context.Context, summary, transcript string, most int, mayRetry bool) (string, error) {
	for _, piece := range prompt.Split(transcript, most) {
		r.Conversation = session.Unstored(r.Conversation.Root, string(Bare))
		r.Conversation.Update(func(state *session.State) { state.System = r.promptText("system_summary") })
		r.Conversation.Add(said(prompt.Join(prompt.Fit([]prompt.Part{{Tag: "summary_so_far", Text: summary}}, most), piece, "Write the new summary. "+r.text), ""))
		rec := newRecorder(r)
		err := r.converse(ctx, rec)
		rec.flush()
		if llm.Is(err, llm.TooLong) && mayRetry {
			r.Reply, err = r.fold(ctx, summary, piece, max(llm.Tokens(len(piece))/3, toolTokens), false)
		}
		if err != nil {
			return "", err
		}
		if summary = r.Reply; text.Blank(summary) {
			return "", fmt.Errorf("%s wrote an empty summary", r.model.Origin())
		}
	}
	return summary, nil
}

// compactNow serves as turn.Turn's Compact.
func (r *Request) compactNow(ctx context.Context, rec *recorder, keep int) error {
	span := r.Conversation.BeforeTokens(keep)
	if len(span.Entries) == 0 {
		return nil
	}
	if r.preview != nil {
		return errors.New("sending will first summarize the older messages")
	}
	rec.emit(turn.State("summarizing"))
	defer rec.emit(turn.State(""))
	err := r.Summarize(ctx, r, span)
	if errors.Is(err, ErrOvertaken) {
		return r.compactNow(ctx, rec, keep)
	}
	if err == nil {
		rec.emit(turn.Notice("To fit the window, a summary now stands for the older messages."))
	}
	return err
}

// carryOver starts a chat with the preferences and open tasks of the project's latest summary.
func (r *Request) carryOver(ctx context.Context, rec *recorder) {
	options, c := r.Config.Economy, r.Conversation
	if r.Output != Chat || !options.Summaries || !options.Carry || c.Root == "" || c.Head() != "" || c.State().Summary != nil {
		return
	}
	var state session.State
	stored, err := r.Store.LatestSummarized(c.Root, c.Kind)
	if err != nil || json.Unmarshal([]byte(stored.State), &state) != nil || state.Summary == nil {
		return
	}
	lasting := state.Summary.Lasting()
	if lasting.Text == "" {
		return
	}
	if r.gate.Resend(ctx, lasting.Guarded) != nil {
		rec.emit(turn.Notice("Nothing was carried over from the earlier chat."))
		return
	}
	c.Replace(session.Summary{}, lasting)
	r.notes = append(r.notes, "preferences and open tasks (:AISummary)")
}
