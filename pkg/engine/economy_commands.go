package engine

// economyCommands are the commands that show or cut what requests cost.
func economyCommands() []command {
	return []command{
		{Spec: spec{Name: "Usage", Help: "show tokens and cost", Args: "[YYYY-MM|YYYY|all]"}, run: (*Engine).showUsage},
		{Spec: spec{Name: "Compact", Help: "replace the chat so far by a summary, which may stress what you name", Args: "[text]"}, asks: true, run: (*Engine).compact},
		{Spec: spec{Name: "Summary", Help: "edit the chat's summary"}, run: (*Engine).editSummary},
		{Spec: spec{Name: "Inspect", Help: "show the chat's next request and the last one sent, part by part", Args: "[text]"}, run: (*Engine).inspect},
	}
}
