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
	Accept Keys `json:"accept" help:"accept what is shown"`
	Reject Keys `json:"reject" help:"reject what is shown"`
	Close  Keys `json:"close" help:"close the window"`
}

func defaultReviewKeys() ReviewKeys {
	local := func(key string) Keys { return Keys{"<LocalLeader>" + key} }
	return ReviewKeys{
		Accept: local("a"), Reject: local("r"), Both: local("b"), AcceptAll: local("A"), RejectAll: local("R"),
		Diff: local("d"), Refine: local("f"), Next: Keys{"]c"}, Previous: Keys{"[c"},
	}
}

func defaultPanelKeys() PanelKeys {
	return PanelKeys{Accept: Keys{"a"}, Reject: Keys{"r"}, Close: Keys{"q", "<Esc>"}}
}
