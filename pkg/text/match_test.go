package text

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSubstitute(t *testing.T) {
	for name, c := range map[string]struct{ file, old, new, want, failure string }{
		"inside a line":         {file: "a = 1", old: "1", new: "2", want: "a = 2"},
		"the last line goes":    {file: "a\nb", old: "b\n", want: "a"},
		"CRLF in the search":    {file: "a\nb", old: "a\r\nb", new: "a\r\nc", want: "a\nc"},
		"trailing space stays":  {file: "a  \nb", old: "a\nb", new: "a\nc", want: "a  \nc"},
		"spaces for tabs":       {file: "f {\n\tx()\n}", old: "    x()", new: "    if a {\n        y()\n    }", want: "f {\n\tif a {\n\t\ty()\n\t}\n}"},
		"two spaces for a tab":  {file: "f {\n\tx {\n\t\ty\n\t}\n}", old: "  x {\n    y", new: "  x {\n    z", want: "f {\n\tx {\n\t\tz\n\t}\n}"},
		"tabs for spaces":       {file: "f:\n  x", old: "\tx", new: "\tif a:\n\t\ty", want: "f:\n  if a:\n    y"},
		"two matches":           {file: "a\nb\na", old: "a", failure: "at lines 1, 3"},
		"matches that overlap":  {file: "a\na\na", old: "a\na", failure: "at lines 1, 2"},
		"two loose matches":     {file: " a\n b\n  a\n  b", old: "a\nb", failure: "at lines 1, 3"},
		"an uneven indentation": {file: "  a\n  b", old: "a\n    b", failure: "not found"},
		"a similar name":        {file: "x\nmax_retries = 3", old: "min_retries = 3", failure: "nearest is at line 2:\nmax_retries = 3"},
		"a line left out":       {file: "one\ntwo\nthree", old: "one\nthree", failure: "not found"},
		"only white space":      {file: "a\n\nb", old: "  ", failure: "not found"},
	} {
		got, err := Substitute(Lines(c.file), c.old, c.new, false)
		if c.failure != "" && !strings.Contains(fmt.Sprint(err), c.failure) || c.failure == "" && (err != nil || Join(got) != c.want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

// A block is found at any uniform indentation and in either style, and only the line that was changed differs.
func TestSubstituteIgnoresTheModelsIndentation(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		units := rapid.SampledFrom([]string{"\t", "    "})
		own, models := units.Draw(t, "own"), units.Draw(t, "model's")
		depths := []int{0, 1}
		for range rapid.IntRange(1, 10).Draw(t, "rows") {
			depths = append(depths, rapid.IntRange(1, depths[len(depths)-1]+1).Draw(t, "depth"))
		}
		start := rapid.IntRange(1, len(depths)-2).Draw(t, "start")
		end := rapid.IntRange(start+2, len(depths)).Draw(t, "end")
		shift, changed := rapid.IntRange(-1, 2).Draw(t, "shift"), rapid.IntRange(start, end-1).Draw(t, "changed")
		spell := func(unit string, shift, from, to, changed int) (lines []string) {
			for row := from; row < to; row++ {
				lines = append(lines, fmt.Sprintf("%sf%d(%t)", strings.Repeat(unit, depths[row]+shift), row, row == changed))
			}
			return lines
		}
		got, err := Substitute(spell(own, 0, 0, len(depths), -1), Join(spell(models, shift, start, end, -1)), Join(spell(models, shift, start, end, changed)), false)
		if want := spell(own, 0, 0, len(depths), changed); err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %q, %v; want %q", got, err, want)
		}
	})
}

func TestSubstituteNeverChoosesBetweenTwoMatches(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(rapid.StringMatching(` {0,2}[ab]{1,2} ?`), 1, 4)
		block := lines.Draw(t, "block")
		if got, err := Substitute(slices.Concat(block, lines.Draw(t, "between"), block), Join(block), "x", false); err == nil {
			t.Fatalf("got %q", got)
		}
	})
}

func TestKeepEndsChangesOnlyTheEditedLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var lines []string
		for row, end := range rapid.SliceOfN(rapid.SampledFrom([]string{"", "\r"}), 1, 8).Draw(t, "ends") {
			lines = append(lines, fmt.Sprint(row, end))
		}
		row, edited, want := rapid.IntRange(0, len(lines)-1).Draw(t, "row"), Bare(lines), slices.Clone(lines)
		edited[row], want[row] = "x"+edited[row], "x"+want[row]
		if got := KeepEnds(lines, edited); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
