package bench

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"aide/pkg/harness"
	"aide/pkg/harness/script"
)

// lastWords end a stored chat and a long answer.
const lastWords = "The last word."

// byLine streams a text as fast as it is read.
func byLine(text string) (deltas []script.Step) {
	for line := range strings.Lines(text) {
		deltas = append(deltas, script.Say(line))
	}
	return deltas
}

func say(text string) step { return func(t *trial) { t.Model.Queue(byLine(text)...) } }

// markdown is usually 4 KB.
func markdown(t *trial) string { return strings.Repeat(reply+"\n\n", 5*t.scale) + lastWords }

func answered(t *trial) { say(markdown(t))(t) }

// relayed is for the scripted CLI agent, which takes its model's reply in one piece.
func relayed(t *trial) { t.Model.Queue(script.Say(markdown(t))) }

func unfinished(t *trial) { t.Model.Queue(append(byLine(markdown(t)+"\n"), script.Hold(""))...) }

// summaries answers the request that may follow a turn of a long chat.
func summaries(t *trial) { say(summary)(t) }

func coded(t *trial) {
	say("```python\n" + strings.ReplaceAll(program(usualLines*t.scale, 0), "handler", "other") + "```")(t)
}

func rewritten(t *trial) { say(program(usualLines*t.scale, 1_000_000))(t) }

func commented(t *trial) {
	say(strings.ReplaceAll(program(usualLines*t.scale, 0), "    value", "    # It may fail.\n    value"))(t)
}

// padded adds long hunks.
func padded(t *trial) {
	lines := strings.SplitAfter(program(usualLines*t.scale, 0), "\n")
	for row := 0; row < len(lines)-1; row += 40 {
		lines[row] = numbered(40, "# A note, part %d.\n") + lines[row]
	}
	say(strings.Join(lines, ""))(t)
}

func reworded(t *trial) { say(paragraphs(t, "Kater"))(t) }

func otherData(t *trial) { say(records(t, 5))(t) }

// breathless is one paragraph with no line break.
func breathless(t *trial) {
	t.Model.Queue(slices.Repeat([]script.Step{script.Say("The `handler` reads **state** first. ")}, 110*t.scale)...)
}

func calls(name string, given arguments) step {
	return func(t *trial) { t.Model.Queue(tool(name, given)) }
}

func otherLine(t *trial) { say(list(t, 1))(t) }

func oneFunction(t *trial) { say("def handler(request):\n    return 0")(t) }

func eachPlace(t *trial) {
	for range usualPlaces * t.scale {
		oneFunction(t)
	}
}

func findings(t *trial) {
	for range 8 { // the most parts that a diff goes in
		say(numbered(usualPlaces*t.scale, "- src/part0/module%d.py:3: the value has changed\n"))(t)
	}
}

func planned(t *trial) {
	say(numbered(usualPlaces*t.scale, "1%[1]d. Change the load in module%[1]d.py\n"))(t)
}

func tool(name string, given arguments) script.Step {
	encoded, _ := json.Marshal(given) // plain data always encodes
	return script.Call(name, string(encoded))
}

// onFiles calls a tool on each file of the project's first folder.
func onFiles(t *trial, name string, given arguments) (all []script.Step) {
	for n := range usualPlaces * t.scale {
		given["path"] = module(t, n)
		all = append(all, tool(name, given))
	}
	return all
}

func readsFiles(t *trial) { t.Model.Queue(onFiles(t, "read_file", arguments{})...) }

func editsFiles(t *trial) {
	t.Model.Queue(onFiles(t, "edit_file", arguments{"old_string": "load(49)", "new_string": "load(0)"})...)
	say("Done.")(t)
}

func rounds(t *trial) {
	t.configure("{ tools = { max_rounds = ... } }", usualPlaces*t.scale+1)
	for _, call := range onFiles(t, "read_file", arguments{}) {
		t.Model.Queue(call)
	}
}

func callsMCP(t *trial) { t.Model.Queue(tool("s__echo", arguments{"words": markdown(t)})) }

// writesFile is in the terms of the scripted CLI agent.
func writesFile(t *trial) {
	t.Model.Queue(tool("write", arguments{"path": module(t, 0), "content": program(usualLines*t.scale, 1_000_000)}))
	say("Done.")(t)
}

func event(name string) step {
	return func(t *trial) {
		if data := t.await(name).Data; data["status"] != nil && data["status"] != "done" {
			t.Fatalf("%s: %v", name, data)
		}
	}
}

func cancelled(t *trial) {
	if data := t.await("AideRequestFinished").Data; data["status"] != "cancelled" {
		t.Fatal("it was not cancelled:", data)
	}
}

func see(text string) step { return screen(text, true) }

func gone(text string) step { return screen(text, false) }

func screen(text string, shown bool) step {
	return func(t *trial) {
		if strings.Contains(t.before, text) == shown {
			t.Fatalf("the wait for %q was over before the command:\n%s", text, t.before)
		}
		t.until("change to "+strconv.Quote(text), func() bool { return strings.Contains(t.nvim.Screen().String(), text) == shown })
	}
}

// told waits for a notification or a question.
func told(text string) step {
	return func(t *trial) {
		t.until(strconv.Quote(text), func() bool {
			return slices.ContainsFunc(t.nvim.Records()[t.heard:], func(r harness.Record) bool { return strings.Contains(r.Text, text) })
		})
	}
}
