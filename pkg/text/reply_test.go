package text

import (
	"errors"
	"strings"
	"testing"
)

// In these tables an apostrophe stands for a backtick.
func ticks(text string) string { return strings.ReplaceAll(text, "'", "`") }

var extractCases = []struct {
	name, original, reply, want string
	prose                       bool
	err                         error
}{
	{name: "bare", reply: "  x = 1\n", want: "  x = 1"},
	{name: "fenced", reply: "'''py\nx = 1\n'''\n", want: "x = 1"},
	{name: "prose around", reply: "Sure:\n\n'''py\nx = 1\n'''\nDone.", want: "x = 1"},
	{name: "CRLF and tildes", reply: "~~~\r\nx\r\ny\r\n~~~\r\n", want: "x\ny"},
	{name: "empty", reply: " \n", err: ErrEmpty},
	{name: "empty block", reply: "'''\n'''", err: ErrEmpty},
	{name: "unclosed", reply: "'''py\nx = 1", err: ErrUnclosed},
	{name: "two blocks", reply: "'''py\nx\n'''\nUse:\n'''py\ny\n'''", err: ErrAmbiguous},
	{name: "fence in a docstring", reply: "def f():\n    '''\n    f()\n    '''", want: "def f():\n    '''\n    f()\n    '''"},
	{name: "wrapped docstring", reply: "'''py\ndef f():\n    '''\n    f()\n    '''\n'''", want: "def f():\n    '''\n    f()\n    '''"},
	{
		name: "longer wrapper", prose: true, original: "# T\n'''\na\n'''\n''''\nb\n''''",
		reply: "'''''markdown\n# U\n'''\na\n'''\n''''\nb\n''''\n'''''", want: "# U\n'''\na\n'''\n''''\nb\n''''",
	},
	{
		name: "short wrapper", prose: true, original: "# T\n'''sh\na\n'''",
		reply: "Here:\n'''markdown\n# U\n'''sh\na\n'''\n'''", want: "# U\n'''sh\na\n'''",
	},
	{
		name: "bare Markdown", prose: true, original: "# T\n'''\na\n'''\nend",
		reply: "# U\n'''\na\n'''\nend", want: "# U\n'''\na\n'''\nend",
	},
	{
		name: "bare Markdown, all reworded", prose: true, original: "# T\n'''\na\n'''\nmid\n''''\nb\n''''",
		reply: "# U\n'''\na\n'''\nmiddle\n''''\nb\n''''", want: "# U\n'''\na\n'''\nmiddle\n''''\nb\n''''",
	},
	{name: "block on one line", reply: "'''x = 1'''", want: "x = 1"},
	{name: "the prompt's tags", reply: "<selection>\n'''py\nx\n'''\n</selection>", want: "x"},
	{name: "its own tags", original: "<selection>\n</selection>", reply: "<selection>\nx\n</selection>", want: "<selection>\nx\n</selection>"},
	{name: "reasoning only closed", reply: "Try\n'''\ny\n'''\n</think>\n\nx", want: "x"},
	{name: "closing tag in code", reply: "'''\na\n</think>\nb\n'''", want: "a\n</think>\nb"},
	{name: "both tags in code", reply: "a\n<think>\n</think>\nb", want: "a\n<think>\n</think>\nb"},
	{name: "under a step", reply: "1. Fix it:\n   '''py\n   x\n   '''", want: "   x"},
	{name: "old code quoted after", original: "    y", reply: "'''py\n    x\n'''\nIt was:\n\n    y", want: "    x"},
	{name: "diff", original: "y", reply: "'''diff\n-y\n+x\n'''", err: ErrPatch},
	{name: "edited patch", original: "-y\n+x", reply: "'''diff\n-y\n+z\n'''", want: "-y\n+z"},
	{name: "new example", prose: true, original: "Run it.", reply: "Run:\n'''sh\nmake\n'''", want: "Run:\n'''sh\nmake\n'''"},
	{name: "selected block", prose: true, original: "'''\na\n'''", reply: "'''\nb\n'''", want: "'''\nb\n'''"},
}

func TestExtract(t *testing.T) {
	for _, c := range extractCases {
		got, err := Extract(ticks(c.reply), Lines(ticks(c.original)), c.prose)
		if !errors.Is(err, c.err) || Join(got) != ticks(c.want) {
			t.Errorf("%s: got %q, %v", c.name, got, err)
		}
	}
}

func FuzzExtract(f *testing.F) {
	for _, c := range extractCases {
		f.Add(ticks(c.reply), ticks(c.original), c.prose)
	}
	f.Fuzz(func(t *testing.T, reply, original string, prose bool) {
		lines := Lines(original)
		got, err := Extract(reply, lines, prose)
		if err != nil {
			return
		}
		if !strings.Contains(strings.ReplaceAll(reply, "\r\n", "\n"), Join(got)) {
			t.Errorf("%q is no part of the reply", got)
		}
		whole := Range{End: len(lines)}
		if fitted := Fit(got, lines, whole, whole); len(fitted) != len(got) {
			t.Errorf("fitting %q gave %q", got, fitted)
		}
	})
}

func TestElided(t *testing.T) {
	original := append(numbered(10), "# ... as before")
	for line, want := range map[string]bool{
		"# ... rest unchanged": true, "// ... existing code ...": true, "/* rest of the function */": true, "...": true,
		"-- remaining cases stay the same": true, "<!-- unchanged -->": true, "# (omitted for brevity)": true,
		"pass  # rest of code here": true, "// existing code": true, "# …": true,
		"# ... as before": false, "print(...)": false, `x = "rest of the file"`: false, "# add the rest to the total": false,
		"...rest,": false, "// keeps the order unchanged when equal": false,
	} {
		if got := Elided(original, []string{"line 0", "    " + line}); got != want {
			t.Errorf("%q: got %v", line, got)
		}
	}
	if Elided(original, append([]string{"# the rest of the file is generated"}, original...)) {
		t.Error("a new comment that removes nothing counts as elision")
	}
}

func TestFit(t *testing.T) {
	for _, c := range []struct {
		name, file  string
		r           Range
		reply, want string
	}{
		{"flush left", "if a:\n    b\n    c", Range{Start: 1, End: 3}, "if x:\n    b\nc", "    if x:\n        b\n    c"},
		{"already right", "if a:\n    b\nc", Range{Start: 1, End: 3}, "    x", "    x"},
		{"too deep", "a\nb", Range{End: 1}, "    x", "x"},
		{"first line stripped", "  f {\n    a\n  }", Range{End: 3}, "g {\n    a\n  }", "  g {\n    a\n  }"},
		{"spaces for tabs", "f {\n\ta\n}", Range{Start: 1, End: 2}, "if {\n    a\n}", "\tif {\n\t\ta\n\t}"},
		{"tabs for spaces", "f {\n  a\n}", Range{End: 3}, "f {\n\tb\n}", "f {\n  b\n}"},
		{"indenting is the change", "a\n  b", Range{Start: 1, End: 2}, "    b", "    b"},
		{"mid-line", "  x = old", Range{End: 1, Cols: [][2]int{{6, 9}}}, "{\n  1,\n}", "  x = {\n    1,\n  }"},
		{"after the indent", "    old", Range{End: 1, Cols: [][2]int{{4, 7}}}, "a\nb", "    a\n    b"},
		{"into a body", "def f():\n\n    a", Range{Start: 1, End: 2}, "x", "    x"},
		{"between functions", "def f():\n    a\n\ndef g():", Range{Start: 2, End: 3}, "def h():", "def h():"},
		{"wide characters", "é中😀x", Range{End: 1, Cols: [][2]int{{1, 6}}}, "y", "yx"},
		{"block", "a1b\nc2d", Range{End: 2, Cols: [][2]int{{1, 2}, {1, 2}}, Block: true}, "XX\n", "aXXb\ncd"},
	} {
		lines := Lines(c.file)
		got, err := c.r.Replace(lines, Fit(strings.Split(c.reply, "\n"), lines, c.r, c.r))
		if err != nil || Join(got) != c.want {
			t.Errorf("%s: got %q, %v", c.name, Join(got), err)
		}
	}
}

func TestRepeatedContextIsTrimmed(t *testing.T) {
	lines := Lines("func first() {\n\tcount++\n}\n\nfunc second() {\n\tlog.Print(1)\n\tlog.Print(1)\n}")
	for _, c := range []struct {
		row         int
		reply, want string
	}{
		{1, "func first() {\n\tcount--\n}", "\tcount--"},
		{1, "\tcount--\n}\n\nfunc second() {", "\tcount--"},
		{1, "if ok {\n\tcount--\n}", "if ok {\n\tcount--\n}"},
		{1, "func first() {", "func first() {"},
		{6, "\tlog.Print(1)\n\tmore()", "\tlog.Print(1)\n\tmore()"},
		{5, "\tmore()\n\tlog.Print(1)", "\tmore()\n\tlog.Print(1)"},
	} {
		if got := Join(Range{Start: c.row, End: c.row + 1}.TrimEcho(lines, Lines(c.reply))); got != c.want {
			t.Errorf("%q became %q", c.reply, got)
		}
	}
}
