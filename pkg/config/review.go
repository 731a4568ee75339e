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
	NextStep Keys `json:"next_step" help:"in a plan, take the next step"`
	EditStep Keys `json:"edit_step" help:"in a plan, take the next step that edits"`
	RunStep  Keys `json:"run_step" help:"in a plan, take the next step that runs a command"`
	Done     Keys `json:"done" help:"in a plan, mark the step as done"`
	Skip     Keys `json:"skip" help:"in a plan, skip the step"`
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
		NextStep: Keys{"n"}, EditStep: Keys{"p"}, RunStep: Keys{"t"}, Done: Keys{"d"}, Skip: Keys{"s"},
		Open: Keys{"<CR>"}, Quickfix: Keys{"gq"}, Close: Keys{"q", "<Esc>"},
	}
}

// Quick holds the settings of :AIQuick.
type Quick struct {
	Input string `json:"input" enum:"float|native" help:"asks in a float at the cursor, or through vim.ui.input"`
}
