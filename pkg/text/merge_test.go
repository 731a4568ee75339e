package text

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func someLines(t *rapid.T, label string, most int) []string {
	return rapid.SliceOfN(rapid.SampledFrom([]string{"", "a", "b", "c", "}", "d e"}), 0, most).Draw(t, label)
}

func numbered(count int) []string {
	lines := make([]string, count)
	for i := range lines {
		lines[i] = fmt.Sprint("line ", i)
	}
	return lines
}

func edits(regions []Region) (all []Edit) {
	for _, region := range regions {
		all = append(all, region.Edit)
	}
	return all
}

func TestDiffTurnsOneTextIntoTheOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		filler := numbered(rapid.SampledFrom([]int{0, 300}).Draw(t, "filler"))
		repeats := rapid.SampledFrom([]int{1, 40}).Draw(t, "repeats")
		a := slices.Concat(slices.Repeat(someLines(t, "a", 20), repeats), filler, someLines(t, "a2", 5))
		b := slices.Concat(slices.Repeat(someLines(t, "b", 20), repeats), filler, someLines(t, "b2", 5))
		found := Diff(a, b)
		if got := Apply(a, found); !slices.Equal(got, b) {
			t.Fatalf("got %q", got)
		}
		for i := 1; i < len(found); i++ {
			if found[i].Start <= found[i-1].End {
				t.Fatalf("edits touch: %v", found)
			}
		}
	})
}

func TestMergeKeepsBothSidesOfSeparateChanges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		base := numbered(30)
		var ours, theirs, both []Edit
		for row := rapid.IntRange(0, 3).Draw(t, "first"); row < 27; {
			edit := Edit{row, row + rapid.IntRange(0, 3).Draw(t, "removed"), nil}
			for i := range rapid.IntRange(1, 3).Draw(t, "added") {
				edit.Lines = append(edit.Lines, fmt.Sprint("new ", row, " ", i))
			}
			if both = append(both, edit); rapid.Bool().Draw(t, "ours") {
				ours = append(ours, edit)
			} else {
				theirs = append(theirs, edit)
			}
			row = edit.End + rapid.IntRange(1, 4).Draw(t, "gap")
		}
		current := Apply(base, theirs)
		regions := Merge(base, ours, current)
		if slices.ContainsFunc(regions, func(r Region) bool { return r.Conflict }) {
			t.Fatalf("conflict in %v", regions)
		}
		if got := Apply(current, edits(regions)); !slices.Equal(got, Apply(base, both)) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestMergeNeverDropsTypedLinesWithoutAConflict(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		base, current := someLines(t, "base", 12), someLines(t, "current", 12)
		current = slices.Insert(current, rapid.IntRange(0, len(current)).Draw(t, "at"), "typed")
		proposal := Diff(base, someLines(t, "proposed", 12))
		regions := Merge(base, proposal, current)
		next := 0
		for _, region := range regions {
			if region.First != next {
				t.Fatalf("edit %d is in no region: %v", next, regions)
			}
			next = region.Last + 1
		}
		Apply(current, edits(regions)) // panics where regions overlap
		clean := slices.DeleteFunc(regions, func(r Region) bool { return r.Conflict })
		if got := Apply(current, edits(clean)); next != len(proposal) || !slices.Contains(got, "typed") {
			t.Fatalf("got %q", got)
		}
	})
}

func TestMergeOfTheSameLine(t *testing.T) {
	base, proposal := []string{"a", "b", "c"}, []Edit{{1, 2, []string{"B"}}}
	for current, conflict := range map[string]bool{
		"a\nx\nc": true, "a\nc": true, "": true, "a\nB\nc": false, "x\nb\ny": false, "a\nx\nb\ny\nc": false,
	} {
		if got := Merge(base, proposal, Lines(current))[0].Conflict; got != conflict {
			t.Errorf("%q: conflict = %v", current, got)
		}
	}
}

func TestUnifiedHeadersCountEarlierHunks(t *testing.T) {
	got := Join(Unified(numbered(12), []Edit{{0, 0, []string{"x", "y"}}, {10, 11, nil}}, 1))
	if want := "@@ -1,1 +1,3 @@\n+x\n+y\n line 0\n@@ -10,3 +12,2 @@\n line 9\n-line 10\n line 11"; got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestChangedWords(t *testing.T) {
	removed, added := ChangedWords([]string{"return left - right"}, []string{"return left + other"})
	if want := []Span{{0, 12, 19}}; !slices.Equal(removed, want) || !slices.Equal(added, want) {
		t.Errorf("got %v and %v", removed, added)
	}
}
