package engine

// economyCommands are the commands that show or cut what requests cost.
func economyCommands() []command {
	return []command{
		{Spec: spec{Name: "Usage", Help: "show tokens and cost", Args: "[YYYY-MM|YYYY|all]"}, run: (*Engine).showUsage},
	}
}
