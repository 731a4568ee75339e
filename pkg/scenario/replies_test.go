package scenario

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"aide/pkg/harness"
	"aide/pkg/harness/script"
)

// edited is a file, what a model makes of it, and the bytes that must then be on disk. With no want, they stay as they were.
type edited struct {
	name, file, content string
	// keys select a range and reply is its replacement, unless call is a tool's name and its arguments less the path.
	keys, reply string
	call        []any
	want        string
}

func replacing(old, replacement string) []any {
	return []any{"edit_file", "old_string", old, "new_string", replacement}
}

func (c edited) check(t *testing.T) {
	t.Parallel()
	r, file := newRig(t), cmp.Or(c.file, "a.py")
	r.write(file, c.content)
	nvim := r.start(harness.Setup(`{ safety = { edits = "auto", write = "always" } }`))
	nvim.Allow(regexp.MustCompile("nothing was changed"))
	keys := ":edit " + file + "<CR>" + c.keys + ":AIEdit go<CR>"
	if c.call == nil {
		r.Model.Queue(script.Say(c.reply))
		r.Model.Queue(script.Say(c.reply)) // where it is asked once more
	} else {
		named := map[string]any{"path": file}
		for i := 1; i < len(c.call); i += 2 {
			named[c.call[i].(string)] = c.call[i+1]
		}
		data, err := json.Marshal(named)
		r.must(err)
		r.Model.Queue(script.Call("read_file", fmt.Sprintf(`{"path":%q}`, file)))
		r.Model.Queue(script.Call(c.call[0].(string), string(data)))
		r.Model.Queue(script.Say("Done."))
		keys = ":AIChat go<CR>"
	}
	r.must(nvim.Type(keys))
	r.await(nvim, "AideRequestFinished")
	got, err := os.ReadFile(filepath.Join(r.Project, file))
	if want := cmp.Or(c.want, c.content); err != nil || string(got) != want {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
}

func checkAll(t *testing.T, cases []edited) {
	for _, c := range cases {
		t.Run(c.name, c.check)
	}
}

func assignments(from, to int) (lines string) {
	for n := from; n <= to; n++ {
		lines += fmt.Sprintf("v%d = %d\n", n, n)
	}
	return lines
}

func TestAPlaceholderNeverReplacesCode(t *testing.T) {
	whole, start := assignments(1, 40), "v1 = 0\n"+assignments(2, 3)
	cases := []edited{
		{name: "by old_string", content: whole, call: replacing(whole, start+"# ... rest unchanged\n")},
		{name: "by lines", content: whole, call: []any{"edit_file", "start_line", 1, "end_line", 40, "new_string", start + "# ... rest unchanged\n"}},
		{name: "a whole file", content: whole, call: []any{"create_file", "content", "# ... existing code ...\nv40 = 0\n"}},
		{name: "a real comment", content: whole, keys: "ggVG", reply: start + "# The others are computed.", want: start + "# The others are computed.\n"},
	}
	for _, placeholder := range []string{
		"# ... rest unchanged", "# (lines 4-40 unchanged)", "# v4 through v40 remain the same", "# [snip]", "# etc.", "# ... 37 more lines",
		"# Keep the rest as it is", "# The other variables are not modified", "# 其余代码保持不变", "<unchanged>", "[...]",
		`"""... rest of the module ..."""`, "# Rest of your code goes here", "# same as original", "# <existing code>", "# and so on",
	} {
		cases = append(cases, edited{name: placeholder, content: whole, keys: "ggVG", reply: start + placeholder})
	}
	checkAll(t, cases)
}

func TestFencesInAFileStayByteForByte(t *testing.T) {
	blocks := "```sh\nmake\n```\n\n````md\n```\nx\n```\n````\n"
	readme, want := "# Old\n\n"+blocks, "# New\n\n"+blocks
	docstring := "def f():\n    \"\"\"\n```\nf()\n```\n    \"\"\"\n    return 1\n"
	checkAll(t, []edited{
		{name: "bare", file: "a.md", content: readme, keys: "ggVG", reply: want, want: want},
		{name: "in a short wrapper", file: "a.md", content: readme, keys: "ggVG", reply: "```markdown\n" + want + "```", want: want},
		{name: "in a wrapper with no label", file: "a.md", content: readme, keys: "ggVG", reply: "```\n" + want + "```\nDone.", want: want},
		{name: "in tildes", file: "a.md", content: readme, keys: "ggVG", reply: "~~~md\n" + want + "~~~", want: want},
		{name: "only blocks", file: "a.md", content: blocks, keys: "ggVG", reply: "```sh\nmake all" + blocks[10:], want: "```sh\nmake all" + blocks[10:]},
		{name: "a range that ends inside a block", file: "a.md", content: readme, keys: "ggV3j", reply: "# New\n\n```sh\nmake", want: want},
		{name: "a range that starts inside a block", file: "a.md", content: readme, keys: "4GVj", reply: "make all\n```", want: strings.Replace(readme, "make", "make all", 1)},
		{name: "in code", content: docstring, keys: "ggVG", reply: "```python\n" + docstring + "x = 1\n```", want: docstring + "x = 1\n"},
		{name: "by a tool", file: "a.md", content: readme, call: []any{"create_file", "content", want}, want: want},
	})
}

func TestUntouchedBytesStay(t *testing.T) {
	checkAll(t, []edited{
		{name: "CRLF", content: "a\r\nb\r\n", call: replacing("a\nb", "a\nc"), want: "a\r\nc\r\n"},
		{name: "CRLF, written whole", content: "a\r\nb\r\n", call: []any{"create_file", "content", "a\nc\nd\n"}, want: "a\r\nc\r\nd\r\n"},
		{name: "CRLF in the reply", content: "a\r\nb\r\n", keys: "ggVG", reply: "a\r\nc\r\n", want: "a\r\nc\r\n"},
		{name: "CRLF for an LF file", content: "a\nb\n", call: []any{"create_file", "content", "a\r\nc\r\n"}, want: "a\nc\n"},
		{name: "mixed, by characters", content: "x\nab\r\ncd\r\n", keys: "2Glvj0", reply: "1\n2\n3", want: "x\na1\r\n2\r\n3d\r\n"},
		{name: "mixed, to the line's end", content: "x\nab\r\ncd\r\n", keys: "2Glv$", reply: "1", want: "x\na1\r\ncd\r\n"},
		{name: "mixed, a block to the end", content: "x\nab\r\ncd\r\n", keys: "2Gl<C-v>j$", reply: "1\n2", want: "x\na1\r\nc2\r\n"},
		{name: "mixed, lines added", content: "x\na\r\nb\r\n", call: replacing("a\n", "a\nnew\n"), want: "x\na\r\nnew\r\nb\r\n"},
		{name: "a mark, written whole", content: "\ufeffa\nb\n", call: []any{"create_file", "content", "c\nb\n"}, want: "\ufeffc\nb\n"},
		{name: "a mark, the first line", content: "\ufeffa\r\nb", keys: "V", reply: "c", want: "\ufeffc\r\nb"},
		{name: "Latin-1 that is quoted", content: "# \xa9 a\nb\n", call: replacing("© a", "© é"), want: "# \xa9 \xe9\nb\n"},
		{name: "Latin-1 by lines", content: "# \xa9 \x93a\x94\nb\n", call: []any{"edit_file", "start_line", 2, "new_string", "c"}, want: "# \xa9 \x93a\x94\nc\n"},
		{name: "UTF-8 with a stray byte", content: "# é \xff\nb\n", call: replacing("b", "c"), want: "# é \xff\nc\n"},
		{name: "Shift JIS", content: "# \x93\xfa\x96\x7b\nb\n", call: replacing("b", "c"), want: "# \x93\xfa\x96\x7b\nc\n"},
		{name: "big-endian UTF-16", content: "\xfe\xff\x00a\x00\r\x00\n\x00b", call: replacing("b", "é"), want: "\xfe\xff\x00a\x00\r\x00\n\x00\xe9"},
		{name: "an end-of-file mark", content: "a\r\nb\r\n\x1a", call: replacing("b", "c"), want: "a\r\nc\r\n\x1a"},
		{name: "an empty file", content: "", call: []any{"create_file", "content", "a\n"}, want: "a\n"},
	})
}

func TestAReplacementTakesTheFilesIndentation(t *testing.T) {
	tabbed := "func f() {\n\tx()\n}\n"
	nested := "func f() {\n\tif a {\n\t\ty()\n\t}\n}\n"
	checkAll(t, []edited{
		{name: "spaces in both", file: "a.go", content: tabbed, call: replacing("    x()", "    if a {\n        y()\n    }"), want: nested},
		{name: "spaces after an exact match", file: "a.go", content: tabbed, call: replacing("x()", "if a {\n        y()\n    }"), want: nested},
		{name: "spaces under a line with none", file: "a.go", content: tabbed, call: replacing("func f() {", "func f() {\n    w()"), want: "func f() {\n\tw()\n\tx()\n}\n"},
		{name: "spaces by lines", file: "a.go", content: tabbed, call: []any{"edit_file", "start_line", 2, "new_string", "    if a {\n        y()\n    }"}, want: nested},
		{name: "spaces in a range", file: "a.go", content: tabbed, keys: "2GV", reply: "  if a {\n    y()\n  }", want: nested},
		{name: "spaces in a string", file: "a.go", content: tabbed, call: replacing("x()", "x(`\n  a: 1\n`)"), want: "func f() {\n\tx(`\n  a: 1\n`)\n}\n"},
		{name: "spaces as the change", file: "a.go", content: tabbed, call: replacing("\tx()", "    x()"), want: "func f() {\n    x()\n}\n"},
		{name: "a recipe", file: "Makefile", content: "all:\n\tcc a\n", call: replacing("    cc a", "    cc a\n    cc b"), want: "all:\n\tcc a\n\tcc b\n"},
		{
			name: "too shallow", content: "if a:\n    if b:\n        x()\n", call: replacing("    x()", "    if c:\n        y()"),
			want: "if a:\n    if b:\n        if c:\n            y()\n",
		},
	})
}

func TestTextOutsideASelectionStays(t *testing.T) {
	checkAll(t, []edited{
		{name: "backward", content: "aé中😀z\n", keys: "$hvhh", reply: "X", want: "aXz\n"},
		{name: "a whole line", content: "é中😀\nb\n", keys: "lV", reply: "X", want: "X\nb\n"},
		{name: "to the end of the last line", content: "a\né中😀", keys: "Glv$", reply: "X", want: "a\néX"},
		{name: "a combining mark", content: "ae\u0301z\n", keys: "lv", reply: "X", want: "aXz\n"},
		{name: "joined emoji", content: "a👩\u200d💻z\n", keys: "lv", reply: "X", want: "aXz\n"},
		{name: "exclusive", content: "aé中z\n", keys: ":set selection=exclusive<CR>lvll", reply: "X", want: "aXz\n"},
		{name: "past the end", content: "aé\nb\n", keys: ":set virtualedit=all<CR>lv5l", reply: "X", want: "aX\nb\n"},
		{name: "a block over wide characters", content: "中文字\nabcdef\n", keys: "l<C-v>jl", reply: "X\nY", want: "中X字\nabYef\n"},
		{name: "a block after a tab", content: "\tab\n12345678cd\n", keys: ":set ts=8<CR>0fa<C-v>j", reply: "X\nY", want: "\tXb\n12345678Yd\n"},
	})
}

func TestAModelsLineNumbersPlaceNothing(t *testing.T) {
	function, after := "def f():\n"+strings.Repeat("    old()\n", 9), "\n"+assignments(1, 30)
	longer := "def f():\n" + strings.Repeat("    new()\n", 24)
	checkAll(t, []edited{
		{name: "in the label", content: function + after, keys: "V9j", reply: "```python path=a.py start_line=1 end_line=25\n" + longer + "```", want: longer + after},
		{name: "in prose", content: function + after, keys: "V9j", reply: "Replace lines 1-25:\n```\n" + longer + "```", want: longer + after},
		{name: "beside old_string", content: function + after, call: append(replacing(function, longer), "start_line", 1, "end_line", 25), want: longer + after},
		{name: "beside a symbol", content: function + after, call: []any{"edit_file", "symbol", "f", "new_string", longer, "start_line", 1, "end_line", 25}, want: longer + after},
		{name: "past the file's end", content: function, call: []any{"edit_file", "start_line", 1, "end_line", 25, "new_string", longer}},
		{name: "before each line", content: "a\nb\nc\n", call: []any{"edit_file", "start_line", 2, "end_line", 3, "new_string", "2|B\n3|C"}},
	})
}
