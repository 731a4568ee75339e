package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"aide/pkg/action"
	"aide/pkg/editor"
	"aide/pkg/llm"
	"aide/pkg/session"
	"aide/pkg/text"
	"aide/pkg/turn"
	"aide/pkg/view"
)

// summaries is what the engine keeps about summaries.
type summaries struct {
	// writing has the conversations for which one is made in the background.
	writing map[*session.Conversation]bool
	// edited and through say what the text in the window of :AISummary stands for.
	edited  *session.Conversation
	through string
}

// summarize folds a span into its conversation's summary. It runs off the loop.
func (e *Engine) summarize(ctx context.Context, r *action.Request, span session.Span) error {
	r.Ask = e.asker(nil)
	r.Show = func(events []turn.Event) { e.post(func() { e.count(events) }) }
	return e.pipeline.Load().Summarize(ctx, r, span)
}

// summarizeLater follows a turn. Nothing waits for it, so it fires no events, but :AICancel ends it.
func (e *Engine) summarizeLater(finished *action.Request) {
	span, due := finished.Due()
	conversation := finished.Conversation
	if !due || e.summaries.writing[conversation] {
		return
	}
	if e.summaries.writing == nil {
		e.summaries.writing = map[*session.Conversation]bool{}
	}
	r := finished.Sequel()
	e.summaries.writing[conversation] = true
	e.occupy(func(ctx context.Context) error { return e.summarize(ctx, r, span) }, func(err error) {
		delete(e.summaries.writing, conversation)
		if t := e.threads[chatPane]; err == nil && t != nil && t.conversation == conversation && t.job == nil {
			t.transcript.Note("Older turns now go as a summary (:AISummary).", "Dim")
			e.paint(t)
		}
		if action.Status(err) == "error" && !errors.Is(err, action.ErrOvertaken) {
			e.warn("the chat was not summarized: " + err.Error())
		}
	})
}

func (e *Engine) begunChat() (*thread, error) {
	t := e.threads[chatPane]
	if t == nil || !t.begun() {
		return nil, errors.New("the chat has no messages yet")
	}
	return t, nil
}

// compact summarizes the whole chat now.
func (e *Engine) compact(in editor.Input) error {
	t, err := e.begunChat()
	if err != nil {
		return err
	}
	if t.job != nil {
		return errUnderWay
	}
	span := t.conversation.BeforeTurns(0)
	if len(span.Entries) == 0 {
		e.inform("the summary is up to date; :AISummary shows it")
		return nil
	}
	r := &action.Request{Action: action.Compact, Input: in, Conversation: t.conversation, Reach: action.Reach{Memory: &t.memory}}
	e.launch(r.Op(), func(ctx context.Context) error { return e.summarize(ctx, r, span) }, func(err error) error {
		if summary, _ := r.Conversation.Summarized(); err == nil {
			e.inform(fmt.Sprintf("summarized %s, from %s to %s tokens (:AISummary)", text.Count(span.Turns(), "turn"),
				view.Tokens(span.Tokens()+llm.Tokens(len(span.Earlier.Text))), view.Tokens(llm.Tokens(len(summary.Text)))))
		}
		return err
	})
	return nil
}

func (e *Engine) editSummary(editor.Input) error {
	t, err := e.begunChat()
	if err != nil {
		return err
	}
	summary, _ := t.conversation.Summarized()
	if summary.Text == "" && summary.Through == "" {
		e.inform("this chat has no summary; :AICompact writes one")
		return nil
	}
	var filled bool
	err = e.lua.Call(e.ctx, "draft.edit", map[string]string{
		"name": "summary", "title": "Sent in place of the chat's older turns; :w keeps your edits", "text": summary.Text,
	}, &filled)
	if filled {
		e.summaries.edited, e.summaries.through = t.conversation, summary.Through
	}
	return err
}

// setSummary takes the user's text for the turns that it was written for, even if a newer summary has come meanwhile.
func (e *Engine) setSummary(in editor.Input) error {
	conversation := e.summaries.edited
	if conversation == nil {
		return errors.New("the host has restarted, so this summary was not kept; copy it, close its window and run :AISummary")
	}
	summary := &session.Summary{Text: strings.TrimSpace(in.Text), Through: e.summaries.through, Guarded: conversation.Guarded()}
	conversation.Update(func(state *session.State) { state.Summary, state.Resume = summary, "" })
	e.store.Flush()
	e.inform("the summary is saved")
	return nil
}
