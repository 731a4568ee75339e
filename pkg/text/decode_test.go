package text

import (
	"slices"
	"strings"
	"testing"
)

func TestATextReadsTheSameHoweverItWasSaved(t *testing.T) {
	for _, saved := range []string{
		"é\nb\n", "é\r\nb\r\n", "é\rb\r", "\ufeffé\nb\n", "\ufeffé\rb\r", "\xe9\nb\n", "\xe9\rb\r",
		"\xff\xfe\xe9\x00\r\x00\n\x00b\x00\r\x00\n\x00", "\xfe\xff\x00\xe9\x00\r\x00b\x00\r",
	} {
		if got := Decode([]byte(saved)); got != "é\nb\n" {
			t.Errorf("%q became %q", saved, got)
		}
	}
}

func TestTheWholeFileDecidesItsEncoding(t *testing.T) {
	start := strings.Repeat("plain\n", 1000)
	for _, end := range []string{"é", "\xe9"} {
		if got := Decode([]byte(start + end)); got != start+"é" {
			t.Errorf("%q became %q", end, got[len(start):])
		}
	}
}

func TestBufferedKeepsTheCarriageReturnsThatNeovimShows(t *testing.T) {
	for saved, want := range map[string][]string{
		"a\r\nb": {"a", "b"}, "a\r\nb\n": {"a\r", "b"}, "a\rb\nc\n": {"a\rb", "c"}, "a\rb\r": {"a", "b"}, "": {""},
	} {
		if got := Buffered([]byte(saved)); !slices.Equal(got, want) {
			t.Errorf("%q became %q", saved, got)
		}
	}
}
