package memory

import (
	"fmt"
	"slices"
	"testing"

	"aide/pkg/text"
)

func TestEntriesOfHandWrittenMarkdown(t *testing.T) {
	var got []string
	for _, entry := range Entries(text.Lines("Loose\nwords.\n\n## Build ##\n1. Run:\n\n```sh\n# not a heading\n\n- nor an item\n```\n* Next\n  - nested\n\nProse.")) {
		got = append(got, entry.Category+"|"+entry.Text)
	}
	want := []string{"|Loose\nwords.", "Build|Run:\n\n```sh\n# not a heading\n\n- nor an item\n```", "Build|Next\n  - nested", "Build|Prose."}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestPreferencesStandUnderAnyFormOfHeading(t *testing.T) {
	var got []string
	file := "Knowledge\n=====\n- a\n\nPreferences\n---\n- b\n\n###\u00a0Style\n-\u00a0c\n\n---\n\n## Build\n- d\n---\n## My **preferences**\ne"
	for _, entry := range Entries(text.Lines(file)) {
		got = append(got, fmt.Sprint(entry.Category, "|", entry.Text, "|", entry.Standing))
	}
	want := []string{"Knowledge|a|false", "Preferences|b|true", "Style|c|true", "Build|d|false", "My **preferences**|e|true"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestRegeneratingKeepsTheUsersLinesAndSettles(t *testing.T) {
	once := Regenerate(text.Lines("Mine.\n\nShared."), "# Title\n\nShared.\nOld.")
	twice := Regenerate(once, "# Title\n\nNew.")
	if want := []string{"# Title", "", "New.", "", "Mine.", "", "Shared.", ""}; !slices.Equal(twice[:len(twice)-1], want) {
		t.Errorf("got %q", twice)
	}
	if again := Regenerate(twice, "# Title\n\nNew."); !slices.Equal(again, twice) {
		t.Errorf("the same text changed the file to %q", again)
	}
}

func TestCondensingRefusesEditedEntriesAndLongerLists(t *testing.T) {
	lines := text.Lines("## a\n- one\n- two")
	for _, c := range [][2]string{{"## a\n- one\n- two, edited", "- both"}, {text.Join(lines), "- 1\n- 2"}, {text.Join(lines), "I cannot."}} {
		if got, err := Condense(text.Lines(c[0]), In(lines, "a"), c[1]); err == nil {
			t.Errorf("%q became %q", c, got)
		}
	}
}
