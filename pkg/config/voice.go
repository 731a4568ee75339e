package config

// Voice holds the options that say what a model is told.
type Voice struct {
	SystemPrompt  string             `json:"system_prompt" help:"added to the built-in system prompts; :AISystem edits it for this session"`
	PromptSuffix  string             `json:"prompt_suffix" help:"added to the end of each message"`
	ReplyLanguage string             `json:"reply_language" help:"the language of answers, such as \"Spanish\""`
	Persona       string             `json:"persona" names:"persona" lenient:"" help:"the persona to start with"`
	Personas      map[string]string  `json:"personas" lenient:"" help:"your own personas, each a name and its prompt"`
	Prompts       map[string]string  `json:"prompts" keys:"prompt" lenient:"" help:"replaces built-in prompts, by name"`
	Skills        []string           `json:"skills" lenient:"" help:"folders that hold NAME/SKILL.md; a relative one is in the project"`
	Commands      map[string]Command `json:"commands" help:"your own commands; Debug defines :AIDebug"`
}

// Command is a user's row of the table of model commands.
type Command struct {
	Prompt    string   `json:"prompt" help:"what the model is asked to do"`
	Help      string   `json:"help" help:"one line for :AIMenu"`
	Ask       string   `json:"ask" help:"makes text required, and labels the prompt for it"`
	Target    string   `json:"target" names:"target" help:"what it works on with no range; \"scope\" by default"`
	Context   []string `json:"context" names:"source" help:"what goes along; by default, what goes with :AIExplain"`
	Tools     string   `json:"tools" enum:"none|read|all" help:"what the model may do; by default it reads for an answer, and has all in the chat"`
	Output    string   `json:"output" names:"output" help:"what becomes of the reply; \"answer\" by default"`
	Bang      bool     `json:"bang" help:"lets ! insert an edit beside the range"`
	Locations bool     `json:"locations" help:"puts the answer's path:line references in the location list"`
}

func defaultVoice() Voice {
	return Voice{Persona: "default", Skills: []string{"~/.config/nvim/skills", ".ai/skills"}}
}
