package provider

import (
	"slices"
	"strings"

	"aide/pkg/llm"
	"aide/pkg/provider/wire"
)

// attempt is a request, with the options under which it is sent.
type attempt struct {
	llm.Request
	options *wire.Options
}

// concession gives up something of aide's own that a server has refused. It never drops an option of the user's.
type concession struct {
	// The refusal holds one of each list of words.
	words [][]string
	// grant reports whether there was anything to give up.
	grant func(*attempt) bool
	// passing means that the fault lay in one history, so later requests start without it.
	passing bool
}

// concessions are tried in this order, each at most once in a request.
func concessions() []concession {
	return []concession{
		{words: [][]string{{"stream_options", "include_usage"}}, grant: omit("stream_options")},
		{words: [][]string{{"max_completion_tokens"}, {"unsupported", "not supported", "unrecognized", "not permitted", "unknown"}}, grant: renameLimit},
		{words: [][]string{{"reasoning_content"}, {"missing", "passed back", "required"}}, grant: func(a *attempt) bool {
			needed := a.options.NeedsReasoning
			a.options.NeedsReasoning = true
			return !needed
		}},
		{words: [][]string{{"signature", "thinking", "encrypted", "reasoning"}}, grant: dropReasoning, passing: true},
		{words: [][]string{{"encrypted"}, {"support"}}, grant: omit("include")},
		// Servers refuse a schema in too many ways to list.
		{grant: func(a *attempt) bool {
			constrained := a.Field != ""
			a.Field = ""
			return constrained
		}},
	}
}

// concede makes the first change that a refusal calls for and that is not yet made, and returns its index, or -1.
func (a *attempt) concede(refusal error, made []int) int {
	told := strings.ToLower(refusal.Error())
	unsaid := func(words []string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(told, word) })
	}
	for i, c := range concessions() {
		if !slices.Contains(made, i) && !slices.ContainsFunc(c.words, unsaid) && c.grant(a) {
			return i
		}
	}
	return -1
}

func omit(field string) func(*attempt) bool {
	return func(a *attempt) bool {
		_, usersOwn := a.options.ExtraBody[field]
		if usersOwn || slices.Contains(a.options.Omit, field) {
			return false
		}
		a.options.Omit = append(slices.Clone(a.options.Omit), field)
		return true
	}
}

func renameLimit(a *attempt) bool {
	a.options.LimitField = map[string]string{"": "max_completion_tokens"}[a.options.LimitField]
	return a.options.MaxTokens != 0
}

// dropReasoning makes every message foreign. A server may refuse its own reasoning once the system prompt has changed.
func dropReasoning(a *attempt) (held bool) {
	a.Messages = slices.Clone(a.Messages)
	for i, message := range a.Messages {
		held = held || slices.ContainsFunc(message.Parts, func(part llm.Part) bool { return part.Opaque != nil })
		a.Messages[i].Origin = ""
	}
	return held
}
