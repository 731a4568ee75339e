package config

// ReviewKeys answer a proposal where it stands.
type ReviewKeys struct {
	Accept    Keys `json:"accept" help:"accept the hunk; in a conflict, take the proposal"`
	Reject    Keys `json:"reject" help:"reject the hunk; in a conflict, keep your text"`
	Both      Keys `json:"both" help:"in a conflict, keep your text and add the proposal"`
	AcceptAll Keys `json:"accept_all" help:"accept the change's hunks in this file"`
	RejectAll Keys `json:"reject_all" help:"reject the change's hunks in this file"`
	Diff      Keys `json:"diff" help:"show a unified diff"`
	Refine    Keys `json:"refine" help:"ask for another version"`
	Next      Keys `json:"next" help:"go to the next hunk"`
	Previous  Keys `json:"previous" help:"go to the previous hunk"`
}

// PanelKeys act in aide's own windows.
type PanelKeys struct {
	Accept   Keys `json:"accept" help:"accept what is shown"`
	Reject   Keys `json:"reject" help:"reject what is shown"`
	Always   Keys `json:"always" help:"approve, and allow the same for the rest of the chat"`
	Save     Keys `json:"save" help:"accept and save the chat's edits, then run; or save the buffers that are named"`
	Open     Keys `json:"open" help:"go to the file or hunk"`
	Quickfix Keys `json:"quickfix" help:"put the hunks in the quickfix list"`
	Close    Keys `json:"close" help:"close the window"`
}

func defaultReviewKeys() ReviewKeys {
	local := func(key string) Keys { return Keys{"<LocalLeader>" + key} }
	return ReviewKeys{
		Accept: local("a"), Reject: local("r"), Both: local("b"), AcceptAll: local("A"), RejectAll: local("R"),
		Diff: local("d"), Refine: local("f"), Next: Keys{"]c"}, Previous: Keys{"[c"},
	}
}

func defaultPanelKeys() PanelKeys {
	return PanelKeys{
		Accept: Keys{"a"}, Reject: Keys{"r"}, Always: Keys{"ga"}, Save: Keys{"gs"},
		Open: Keys{"<CR>"}, Quickfix: Keys{"gq"}, Close: Keys{"q", "<Esc>"},
	}
}
