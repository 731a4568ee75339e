package config

import "encoding/json"

// Agent holds the options that bound what a model does.
type Agent struct {
	Safety  Safety  `json:"safety" help:"what a model may do, and what it may see"`
	Tools   Tools   `json:"tools" help:"the tools that a model can call"`
	Economy Economy `json:"economy" help:"how requests are kept small"`
	Budget  Budget  `json:"budget" help:"limits on spending, checked before each call"`
}

// Economy holds the settings that save tokens.
type Economy struct {
	Summaries       bool `json:"summaries" help:"a summary replaces a chat's old turns; false turns this memory off"`
	Carry           bool `json:"carry" help:"a new chat starts with the preferences and open tasks of the project's latest summary"`
	KeepTurns       int  `json:"keep_turns" min:"1" help:"the latest turns, which are left out of a summary"`
	SummarizeTurns  int  `json:"summarize_turns" min:"1" help:"the fewest older turns that are worth a summary"`
	SummarizeTokens int  `json:"summarize_tokens" help:"the fewest tokens in those turns that are worth a summary"`
	CollapseAfter   int  `json:"collapse_after" help:"tokens of tool results at which the older half shrinks to a line each; 0 waits for a full window"`
	Rereads         bool `json:"rereads" help:"a file that is read again is sent as what changed"`
	ChunkSize       int  `json:"chunk_size" min:"200" help:"the most bytes in a chunk of the code index"`
	MapTokens       int  `json:"map_tokens" min:"50" help:"the most tokens of the repo map"`
}

// Budget holds the limits on spending. A nil limit is none.
type Budget struct {
	DailyUSD    *float64 `json:"daily_usd" help:"the most for one day, across every Neovim"`
	TurnUSD     *float64 `json:"turn_usd" help:"the most for one request, with all its rounds or places"`
	ReplyTokens int      `json:"reply_tokens" help:"the length of reply for which a call reserves money"`
}

// Safety holds the settings behind the promises.
type Safety struct {
	Edits         string    `json:"edits" enum:"off|review|auto" help:"whether edits are refused, reviewed, or applied at once"`
	Write         string    `json:"write" enum:"never|auto|always" help:"when accepted edits are saved; auto saves an agent's and bulk ones"`
	Commands      string    `json:"commands" enum:"off|ask|auto" help:"whether commands are refused, wait for you, or run at once"`
	AllowCommands AllowList `json:"allow_commands" help:"commands that run unasked, such as \"go test\"; or such lists by project root"`
	Blocklist     bool      `json:"blocklist" help:"a destructive command waits for you even where commands run at once"`
	PlanApproval  bool      `json:"plan_approval" help:"chat needs an approved plan before it edits or runs"`
	Secrets       []string  `json:"secrets" help:"more glob patterns of secret files"`
}

// AllowList holds the starts of allowed commands by project root. The empty root stands for every project.
type AllowList map[string][]string

func (AllowList) schema() *Schema {
	list := &Schema{Kind: "list", Item: &Schema{Kind: "string"}}
	return union(list, &Schema{Kind: "map", Item: list})
}

// UnmarshalJSON reads either form.
func (a *AllowList) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		data = []byte(`{"":` + string(data) + "}")
	}
	return json.Unmarshal(data, (*map[string][]string)(a))
}

// Tools holds the settings of the tool loop.
type Tools struct {
	Calls          string              `json:"calls" enum:"native|text|off" help:"whether tools go by the provider's API, as JSON in the text, or not at all"`
	Disable        []string            `json:"disable" help:"the names of tools that no model is given"`
	MaxRounds      int                 `json:"max_rounds" min:"1" help:"rounds of calls in a turn, before the model must answer"`
	MaxResult      int                 `json:"max_result" min:"500" help:"the most bytes of one result"`
	CommandTimeout int                 `json:"command_timeout" min:"1" help:"seconds after which a command is ended"`
	Custom         map[string]UserTool `json:"custom" help:"your own tools by name"`
}

// UserTool is a tool written in Lua.
type UserTool struct {
	Description string `json:"description" help:"what the model is told of it"`
	Parameters  any    `json:"parameters" help:"the JSON schema of its arguments"`
	ReadOnly    bool   `json:"read_only" help:"it changes nothing, so it runs unasked"`
	Run         Func   `json:"run" help:"function(args, done): returns the result, or later calls done(err, result)"`
}

func defaultAgent() Agent {
	return Agent{
		Safety: Safety{Edits: "review", Write: "auto", Commands: "ask", Blocklist: true},
		Tools:  Tools{Calls: "native", MaxRounds: 40, MaxResult: 24_000, CommandTimeout: 120},
		Economy: Economy{
			Summaries: true, Carry: true, KeepTurns: 2, SummarizeTurns: 3, SummarizeTokens: 4000,
			CollapseAfter: 40_000, Rereads: true, ChunkSize: 2000, MapTokens: 1500,
		},
		Budget: Budget{ReplyTokens: 1000},
	}
}
