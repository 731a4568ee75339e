package bench

// table has a row for each command, in the groups of the manual, and more rows where another input takes another path.
func table() []group {
	var (
		finished  = event("AideRequestFinished")
		proposed  = steps(event("AideReviewReady"), finished)
		applied   = event("AideApplied")
		selection = steps(source, whole)
		proposal  = steps(selection, rewritten, done("Refactor", "", proposed))
		accepted  = steps(proposal, done("Apply", "", applied))
		message   = steps(changedFiles, say("Return other values"))
		staged    = steps(indexed, editsFiles, done("Implement", "load less", proposed))
		plan      = steps(indexed, planned, done("Agent", "load less", proposed))
		compacted = steps(longTalk, answered, done("Compact", "", finished))
		shown     = steps(source, answered, done("Show", "why?", finished))
		streaming = steps(source, unfinished, done("Chat", "why?", see(lastWords)))
		attached  = steps(project, done("Context", "add src/part0", told("attached")))
	)
	return []group{
		{"Ask", []row{
			{"", "why is it slow?", source, answered, finished},
			{"-tools", "who calls it?", project, steps(readsFiles, answered), finished},
			{"-mention", "what is in @big.py?", source, answered, finished},
			{"-lists", "what of @diagnostics and @quickfix?", lint, answered, finished},
			{"-paragraph", "why?", source, breathless, finished},
			{"Explain", "", selection, answered, finished},
			{"Explain-lua", "", luaSource, answered, finished},
			{"FindBug", "", steps(selection, diagnostics), answered, finished},
			{"Review", "", steps(source, diagnostics), answered, finished},
			{"Test", "", selection, coded, finished},
			{"Buffer", "what is missing?", source, answered, finished},
			{"SummarizeFile", "", source, answered, finished},
			{"SearchProject", "the handler that loads a request", indexed, answered, finished},
			{"SearchProject-first", "the handler that loads a request", project, answered, finished},
			{"Show", "and then?", shown, answered, finished},
			{"ShowToggle", "", steps(shown, done("ShowToggle", "", gone(lastWords))), nothing, see(lastWords)},
			{"ShowReset", "", shown, nothing, gone(lastWords)},
		}},
		{"Edit", []row{
			{"Edit", "return zero", source, oneFunction, proposed},
			{"Edit-lua", "return zero", luaSource, say("function M.handler() return 0 end"), proposed},
			{"Edit-line", "return zero", oneLine, otherLine, proposed},
			{"Edit-data", "switch some", data, otherData, proposed},
			{"Edit!", "add more", selection, coded, proposed},
			{"Insert", "more handlers", source, coded, proposed},
			{"Rewrite", "", steps(prose, whole), reworded, proposed},
			{"Refactor", "", selection, rewritten, proposed},
			{"Refactor-blocks", "", selection, padded, proposed},
			{"Comment", "", selection, commented, proposed},
			{"Document", "", source, oneFunction, proposed},
			{"FixBug", "", steps(source, diagnostics), oneFunction, proposed},
			{"Normal", "drop the rest", source, say("dG"), proposed},
			{"Implement", "load less", indexed, editsFiles, proposed},
			{"EditAll", "return zero", quickfix, eachPlace, proposed},
			{"EditRetry", "", steps(quickfix, failedEdits), eachPlace, proposed},
		}},
		{"Diagnostics", []row{
			{"FixDiagnostic", "", steps(source, diagnostics), oneFunction, proposed},
			{"FixDiagnostic-lint", "", lint, oneFunction, proposed},
			{"FixAllDiagnostics", "", steps(source, diagnostics), eachPlace, proposed},
			{"FixQuickfix", "", quickfix, eachPlace, proposed},
		}},
		{"Review", []row{
			{"Apply", "", proposal, nothing, applied},
			{"Apply!", "", staged, nothing, applied},
			{"Reject", "", proposal, nothing, event("AideRejected")},
			{"Changes", "", proposal, nothing, see("Waiting for you")},
			{"Undo", "", accepted, nothing, applied},
			{"Undo!", "", steps(staged, done("Apply", "", applied)), nothing, event("AideReviewReady")},
			{"Why", "", steps(accepted, laterEdits, keys("3G")), nothing, see("m/m")},
		}},
		{"Git, shell", []row{
			{"ReviewDiff", "", changedFiles, findings, steps(finished, told("location list"))},
			{"Commit!", "", message, nothing, proposed},
			{"Apply-commit", "", steps(message, done("Commit!", "", proposed)), nothing, told("committed")},
			{"Cmd", "count these", selection, say("wc -l big.py"), proposed},
			{"Run", "", steps(source, say("cat big.py"), done("Cmd", "show it", proposed)), nothing, see("exit 0")},
		}},
		{"Agent", []row{
			{"Agent", "load less", indexed, planned, proposed},
			{"Plan", "next", plan, editsFiles, proposed},
			{"Quick", "who calls it?", project, steps(readsFiles, say("Nobody.")), finished},
			{"Tools", "", mcpServer, nothing, see("read_file")},
			{"Tool", `grep {"pattern":"handler_7\\("}`, project, nothing, see("module0.py:")},
			{"Tool-map", `list_files {"map":true}`, indexed, nothing, see("│```")},
			{"Chat-grep", "who loads?", buffers, steps(calls("grep", arguments{"pattern": "unsaved"}), answered), finished},
			{"Chat-editor", "what is open?", buffers, steps(calls("editor", arguments{"kind": "state"}), answered), finished},
			{"Chat-command", "run it", steps(buffers, automatic), steps(calls("run_command", arguments{"command": "ls -R"}), answered), finished},
			{"Chat-mcp", "echo it", mcpServer, steps(callsMCP, answered), finished},
			{"Chat-codex", "go on", cliAgent("codex"), relayed, finished},
			{"Chat-claude", "go on", cliAgent("claude"), relayed, finished},
			{"Chat-pi", "go on", cliAgent("pi"), relayed, finished},
			{"Chat-acp", "go on", cliAgent("acp"), relayed, finished},
			{"Chat-cli_command", "go on", steps(buffers, cliAgent("claude"), automatic), steps(calls("run", arguments{"command": "ls -R"}), relayed), finished},
			{"Chat-cli_edit", "go on", steps(project, cliAgent("claude"), automatic), writesFile, finished},
		}},
		{"Chat", []row{
			{"Chat", "and then?", longTalk, steps(answered, summaries), finished},
			{"Chat-rounds", "look around", project, steps(rounds, answered), finished},
			{"PopChat", "why?", selection, answered, finished},
			{"ChatToggle", "", steps(longTalk, done("ChatToggle", "", gone(lastWords))), nothing, see(lastWords)},
			{"PopChatToggle", "", steps(longTalk, done("ChatToggle", "", gone(lastWords))), nothing, see(lastWords)},
			{"Chat-paragraph", "why?", source, breathless, finished},
			{"ChatStop", "", streaming, nothing, cancelled},
			{"ChatReset", "", longTalk, nothing, gone(lastWords)},
			{"ChatResume", "", storedTalk, nothing, see(lastWords)},
			{"ChatSessions", "long", storedTalk, nothing, see("And what does")},
			{"ChatExport", "chat.md", longTalk, nothing, told("wrote")},
			{"ChatExport-json", "chat.json", longTalk, nothing, told("wrote")},
			{"ChatFork", "", steps(longTalk, keys("50%")), nothing, see("Forked")},
			{"ChatRetry", "", longTalk, steps(answered, summaries), finished},
			{"ChatRewind", "", editedInChat, nothing, event("AideReviewReady")},
		}},
		{"Memory", []row{
			{"Context", "add src/part0", project, nothing, told("attached")},
			{"Context-list", "list", attached, nothing, see("module1.py")},
			{"Chat-attached", "which loads most?", attached, answered, finished},
			{"Chat-notes", "how is the cache kept?", steps(notes, rules), answered, finished},
			{"Compact", "", longTalk, answered, finished},
			{"Summary", "", compacted, nothing, see("Sent in place")},
			{"Orient", "", project, say("# Overview\nHandlers.\n# Structure\n- `src`: all of them"), proposed},
			{"Decision", "Postgres replaces MySQL", notes, nothing, applied},
			{"Remember", "deploy: Only on Fridays", notes, nothing, applied},
			{"Rules", "", rules, nothing, see("AGENTS.md")},
			{"Inspect", "", longTalk, nothing, see("Next in the chat")},
		}},
		{"Language", []row{
			{"Translate", "", steps(prose, whole), reworded, finished},
			{"Gloss", "", prose, answered, finished},
			{"Word", "", steps(prose, dictionary), nothing, see("a sense")},
			{"Language", "de:en", source, nothing, told("language:")},
		}},
		{"Control", []row{
			{"Model", "", models, nothing, told("model-1")},
			{"Persona", "terse", longTalk, nothing, told("persona:")},
			{"System", "Be brief.", longTalk, nothing, told("system prompt is set")},
			{"Mode", "off", source, nothing, told("mode off")},
			{"Usage", "all", ledger, nothing, see("Caching served")},
			{"Ping", "", source, say("pong"), told("answered in")},
			{"Config", "", models, nothing, see("Configuration")},
			{"Menu", "", steps(source, diagnostics), nothing, told("AIExplain")},
			{"Cancel", "", streaming, nothing, cancelled},
			{"Log", "", logged, nothing, see("msg=command")},
			{"Restart", "", proposal, nothing, told("still waits")},
		}},
	}
}
