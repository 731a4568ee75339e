package config

// Recall holds the options of what outlasts one message.
type Recall struct {
	Sessions      Sessions      `json:"sessions" help:"stored conversations"`
	Attachments   Attachments   `json:"attachments" lenient:"" help:"files that are attached or mentioned"`
	ProjectMemory ProjectMemory `json:"project_memory" help:"the Markdown files in .ai/"`
}

// Sessions says how conversations are stored.
type Sessions struct {
	Save   bool   `json:"save" help:"store conversations"`
	Folder string `json:"folder" help:"where the database lies in place of aide's data folder; read when the host starts"`
	Resume bool   `json:"resume" help:"the chat opens on the project's latest one"`
	Keep   int    `json:"keep" help:"how many of a project's newest chats are kept; 0 keeps all"`
}

// Attachments bounds what a file costs.
type Attachments struct {
	Large  int `json:"large" min:"100" help:"the tokens from which a file goes as an outline and excerpts, unless it is pinned"`
	Chunks int `json:"chunks" min:"1" help:"how many excerpts of a large file go with a question"`
}

// ProjectMemory holds the settings of the files in .ai/.
type ProjectMemory struct {
	Enabled       bool `json:"enabled" help:"send them, and let the model add to them"`
	AutoOrient    bool `json:"auto_orient" help:"run :AIOrient after the first chat reply in a project with no overview"`
	Entries       int  `json:"entries" help:"the most decisions and pieces of knowledge that go with one message"`
	Budget        int  `json:"budget" help:"the most tokens of the overview and structure, and again of the entries"`
	CondenseAfter int  `json:"condense_after" help:"the entries in a category past which :AIRemember proposes a shorter list; 0 for never"`
}

func defaultRecall() Recall {
	return Recall{
		Sessions:      Sessions{Save: true},
		Attachments:   Attachments{Large: 4000, Chunks: 4},
		ProjectMemory: ProjectMemory{Enabled: true, Entries: 4, Budget: 2000, CondenseAfter: 12},
	}
}
