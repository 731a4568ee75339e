package config

import "cmp"

// Pair is two languages, each a code or a name.
type Pair struct {
	Source string `json:"source" msgpack:"source" help:"the language that you read; \"auto\" detects it"`
	Target string `json:"target" msgpack:"target" help:"the language of the answer"`
}

// Or fills what a pair lacks from another.
func (p Pair) Or(other Pair) Pair {
	return Pair{cmp.Or(p.Source, other.Source), cmp.Or(p.Target, other.Target)}
}

func (p Pair) String() string { return p.Source + ":" + p.Target }

// Language holds the settings of :AITranslate and :AIGloss.
type Language struct {
	Pair
	ContextLines int    `json:"context_lines" help:"lines sent on each side, which are not translated"`
	LearnerLevel string `json:"learner_level" help:"the reader for whom :AIGloss writes"`
}

// Dictionary holds the settings of :AIWord.
type Dictionary struct {
	Command []string `json:"command" help:"the program; it is given SOURCE:TARGET and the word"`
	Pair
}
