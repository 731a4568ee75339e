package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"aide/pkg/harness/script"
)

// The usual size of each input, which a trial multiplies by its scale.
const (
	usualLines   = 500 // of a file, a selection, a reply in code and a command's output
	usualFiles   = 100 // of a project, each of moduleLines
	usualPlaces  = 10  // diagnostics, quickfix entries, changed or attached files, steps of a plan, and calls of tools
	usualEntries = 40  // messages of a chat, notes, rules, models, and tools of an MCP server
	usualRecords = 5_000
	moduleLines  = 200
)

// numbered repeats a format, in which %[1]d counts from zero.
func numbered(count int, format string) string {
	var all strings.Builder
	for n := range count {
		fmt.Fprintf(&all, format, n)
	}
	return all.String()
}

func (t *trial) open(name, content string) {
	t.write(name, content)
	t.lua("vim.cmd.edit(...); vim.fn.cursor(math.floor(vim.fn.line('$') / 2) + 1, 1)", name)
}

func source(t *trial) { t.open("big.py", program(usualLines*t.scale, 0)) }

// luaSource is parsed by Neovim, where the host parses Python.
func luaSource(t *trial) {
	t.open("big.lua", numbered(usualLines*t.scale/4, "function M.handler_%[1]d(request)\n  local value = request.load(%[1]d)\n  return value\nend\n"))
}

func list(t *trial, last int) string {
	return "values = [" + numbered(usualLines*t.scale, "%d, ") + fmt.Sprint(last, "]\n")
}

func oneLine(t *trial) { t.open("line.py", list(t, 0)); whole(t) }

func paragraphs(t *trial, animal string) string {
	return numbered(usualLines*t.scale/5, "Am Tag %[1]d läuft der "+animal+" über die Brücke,\nund %[1]d Leute sehen ihm dabei zu.\nEs regnet seit %[1]d Stunden,\naber niemand geht nach Hause.\n\n")
}

func prose(t *trial) { t.open("story.txt", paragraphs(t, "Hund")) }

func whole(t *trial) {
	t.lines = []int{1, 0}
	t.must(t.nvim.Lua("return vim.fn.line('$')", &t.lines[1]))
}

func diagnostics(t *trial) {
	t.configure("{ edit = { confirm_above = 5000 } }")
	t.lua(`vim.diagnostic.set(vim.api.nvim_create_namespace("bench"), 0, vim.tbl_map(function(n)
		return { lnum = n * 48 - 47, col = 4, message = "load may fail" }
	end, vim.fn.range(1, ...)))`, usualPlaces*t.scale)
}

// module names a project's files, of which the first folder has a tenth.
func module(t *trial, n int) string {
	return fmt.Sprintf("src/part%d/module%d.py", n/(usualPlaces*t.scale), n)
}

func modules(t *trial, count, seed int) {
	for n := range count * t.scale {
		t.write(module(t, n), program(moduleLines, n+seed))
	}
}

func project(t *trial) {
	modules(t, usualFiles, 0)
	t.lua("vim.cmd.edit(...)", module(t, 0))
}

// indexed is a project that has been searched before.
func indexed(t *trial) {
	project(t)
	for building := true; building; {
		t.lua(`Found = nil; require("aide").tools().run("search_code", { query = "handler" }, function(err, text) Found = err or text end)`)
		t.must(t.nvim.Expect("Found"))
		t.must(t.nvim.Lua(`return Found:find("still being built") ~= nil`, &building))
	}
	for used := -1.0; used != t.hostCPU(); <-time.After(aftermath) { // a small project is answered before its index is built
		used = t.hostCPU()
	}
}

// buffers loads a fifth of a project, and changes every other buffer.
func buffers(t *trial) {
	project(t)
	t.lua(`for i, name in ipairs(vim.fn.glob("src/part[01]/*.py", true, true)) do
		local buf = vim.fn.bufadd(name)
		vim.fn.bufload(buf)
		vim.bo[buf].buflisted = true
		vim.api.nvim_buf_set_lines(buf, 0, 0, true, { i % 2 == 0 and "# unsaved" or nil })
	end`)
}

// lint has a diagnostic on every line.
func lint(t *trial) {
	source(t)
	t.lua(`vim.diagnostic.set(vim.api.nvim_create_namespace("bench"), 0, vim.tbl_map(function(row)
		return { lnum = row, col = 0, message = "this line lacks a type" }
	end, vim.fn.range(vim.fn.line("$"))))
	vim.diagnostic.setqflist({ open = false })`)
}

// records has lines that repeat, which a diff cannot anchor on.
func records(t *trial, each int) string {
	var all strings.Builder
	for n := range usualLines * t.scale / 4 {
		fmt.Fprintf(&all, "{\n  \"on\": %v,\n  \"size\": %d\n},\n", n%each == 0, n%7)
	}
	return all.String()
}

func data(t *trial) { t.open("data.json", records(t, 3)); whole(t) }

func changedFiles(t *trial) {
	modules(t, usualPlaces, 0)
	t.git("add", ".")
	t.git("commit", "-m", "Add the handlers")
	modules(t, usualPlaces, 1000)
}

func quickfix(t *trial) {
	modules(t, usualPlaces, 0)
	t.configure("{ edit = { confirm_above = 5000 } }")
	t.lua(`vim.fn.setqflist(vim.tbl_map(function(name)
		return { filename = name, lnum = 30, text = "load may fail" }
	end, vim.fn.glob("src/*/*.py", true, true)))`)
}

func failedEdits(t *trial) {
	for range usualPlaces * t.scale {
		t.Model.Queue(script.Say("def cut("), script.Finish("length"))
	}
	t.call("EditAll", "return zero")
	t.await("AideRequestFinished")
}

// laterEdits lengthens the file's journal.
func laterEdits(t *trial) {
	for n := range usualPlaces * t.scale {
		t.Model.Queue(script.Say(fmt.Sprintf("    value = request.take(%d)", n)))
		t.call("Edit", "take it", 4*n+6, 4*n+6)
		t.await("AideReviewReady")
		done("Apply", "", event("AideApplied"))(t)
	}
}

func storedTalk(t *trial) { t.storeChat(usualEntries * t.scale) }

func longTalk(t *trial) { steps(storedTalk, done("ChatResume", "", see(lastWords)))(t) }

func automatic(t *trial) { t.configure(`{ safety = { edits = "auto", commands = "auto" } }`) }

// editedInChat leaves the cursor on a message after which edits were accepted.
func editedInChat(t *trial) {
	steps(project, automatic, editsFiles, done("Chat", "load less", event("AideRequestFinished")))(t)
	t.lua("vim.api.nvim_set_current_win(vim.fn.bufwinid('aide://chat')); vim.cmd.stopinsert(); vim.fn.cursor(1, 1)")
}

func notes(t *trial) {
	entries := numbered(usualEntries*t.scale/4, "## topic %[1]d\n\n"+numbered(4, "- The cache of part %%[1]d keeps %d values.\n")+"\n")
	t.write(".ai/knowledge.md", entries)
	t.write(".ai/decisions.md", entries)
}

func rules(t *trial) {
	t.write("AGENTS.md", numbered(usualEntries*t.scale, "- Rule %d: keep each `handler` short.\n"))
}

func dictionary(t *trial) {
	t.write("senses", numbered(usualEntries*t.scale, "%d. a sense of the word\n"))
	t.configure("{ dictionary = { command = { 'sh', '-c', 'cat $0', ... } } }", filepath.Join(t.Project, "senses"))
}

func models(t *trial) {
	t.configure("{ providers = { m = { models = ... } } }", strings.Fields("m "+numbered(usualEntries*t.scale, "model-%d ")))
}

func ledger(t *trial) { t.storeUsage(usualRecords * t.scale) }

func logged(t *trial) {
	t.lua("vim.fn.writefile(vim.split(..., '\\n'), vim.fn.stdpath('log') .. '/aide.log', 'a')",
		numbered(usualRecords*t.scale, "time=2026-01-01T00:00:00Z level=DEBUG msg=command op=edit id=%d\n"))
}

// scriptedProgram builds a package's tests, whose binary can play the other side of its protocols.
func (t *trial) scriptedProgram(name string) string {
	path := filepath.Join(t.programs, name)
	if _, err := os.Stat(path); err != nil {
		if output, err := exec.Command("go", "test", "-c", "-o", path, "aide/pkg/"+name).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
	return path
}

func mcpServer(t *trial) {
	t.configure(`{ mcp = { s = { command = ..., allow = { "echo" } } } }`, []string{t.scriptedProgram("mcp"), "serve", fmt.Sprint(usualEntries * t.scale)})
}

func cliAgent(protocol string) step {
	return func(t *trial) {
		t.configure(`{ default = "a", providers = { a = ... } }`, arguments{
			"type": protocol, "command": []string{t.scriptedProgram("cliagent")}, "env": arguments{"SCRIPTED_AGENT": protocol}, "trusted": true,
		})
	}
}

func keys(typed string) step { return func(t *trial) { t.must(t.nvim.Type(typed)) } }

// done gives a command as part of a fixture. It uses up the range.
func done(name, text string, until step) step {
	return func(t *trial) {
		t.begin()
		t.call(name, text, t.lines...)
		t.lines = nil
		until(t)
	}
}
