package config

// Agent holds the options that bound what a model does.
type Agent struct {
	Safety Safety `json:"safety" help:"what a model may do, and what it may see"`
}

// Safety holds the settings behind the promises.
type Safety struct {
	Edits   string   `json:"edits" enum:"off|review|auto" help:"whether edits are refused, reviewed, or applied at once"`
	Write   string   `json:"write" enum:"never|auto|always" help:"when accepted edits are saved; auto saves an agent's and bulk ones"`
	Secrets []string `json:"secrets" help:"more glob patterns of secret files"`
}

func defaultAgent() Agent {
	return Agent{Safety: Safety{Edits: "review", Write: "auto"}}
}
