package markdown

import (
	"strings"
	"testing"
)

func TestMarks(t *testing.T) {
	var scanner Scanner
	for _, c := range [][2]string{
		{"## Title", "0:8:Heading 0:3:Hide"},
		{"- a `b` **c**", "0:1:Bullet 4:7:Code 4:5:Hide 6:7:Hide 8:13:Bold 8:10:Hide 11:13:Hide"},
		{"snake_case_name, a*b*c, 2 * 3 * 4 and __init__", ""},
		{"[a](b)", "1:2:Link 3:6:Dim"},
		{"````Python title", "0:16:Fence"},
		{"# **code**", "=python"},
		{"```", "=python"},
		{"````", "0:4:Fence"},
		{"unclosed `tick \\", ""},
	} {
		var marks Marks
		if marks, scanner = scanner.Line(c[0]); strings.TrimSpace(string(marks)) != c[1] {
			t.Errorf("%q: got %q", c[0], marks)
		}
	}
}
