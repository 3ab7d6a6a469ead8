package replica

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// spelled makes a text with a line for each letter.
func spelled(letters string) []byte {
	var text []byte
	for _, letter := range letters {
		text = append(text, byte(letter), '\n')
	}
	return text
}

func TestMergeLines(t *testing.T) {
	for _, c := range []struct {
		name, base, ours, theirs, want string
		clashed                        bool
	}{
		{"far apart", "abcde", "Abcde", "abcdE", "AbcdE", false},
		{"neighbours", "abc", "Abc", "aBc", "ABc", false},
		{"the same change", "abc", "aBc", "aBc", "aBc", false},
		{"both append", "a", "ax", "ay", "axy", false},
		{"one appended more", "a", "axy", "ax", "axy", false},
		{"the second round of appends", "ap", "apq", "axpy", "axpqy", false},
		{"an append after a changed line", "ab", "aB", "abx", "aBx", false},
		{"an insertion before a removed line", "abc", "ac", "axbc", "axc", false},
		{"an insertion among removed lines", "abcd", "ad", "abxcd", "axd", false},
		{"the same change, and one adds", "ab", "aBx", "aB", "aBx", false},
		{"one shared change among others", "abcd", "ABcd", "aBCd", "ABCd", false},
		{"one line", "abc", "aXc", "aYc", "aXYc", true},
		{"removed and changed", "abc", "ac", "aYc", "aYc", true},
	} {
		got := mergeLines(spelled(c.base), spelled(c.ours), spelled(c.theirs))
		if string(got.text) != string(spelled(c.want)) || got.clashed != c.clashed {
			t.Errorf("%s: got %q, clashed %v; want %q, %v", c.name, got.text, got.clashed, spelled(c.want), c.clashed)
		}
	}
}

func TestMergeKeepsOurLineEndings(t *testing.T) {
	for ours, want := range map[string]string{
		"\uFEFFA\r\nb\r\nc\r\n": "\uFEFFA\r\nb\r\nC\r\n",
		"A\nb\r\nc\n":           "A\nb\r\nC\n",
		"a\nb\nc\nd":            "a\nb\nC\nd",
	} {
		if got := mergeLines([]byte("a\nb\nc"), []byte(ours), []byte("a\r\nb\r\nC\r\n")); string(got.text) != want || got.clashed {
			t.Errorf("into %q: got %q, clashed %v; want %q", ours, got.text, got.clashed, want)
		}
	}
}

// Each side adds lines anywhere, and changes or removes only lines of its own.
func TestDisjointChangesNeverClash(t *testing.T) {
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 0))
		var base, wanted []string
		var sides [2][]string
		for i := range random.IntN(8) + 1 {
			line, changer := fmt.Sprint("line ", i), random.IntN(4)
			base = append(base, line)
			replacement := []string{line}
			if changer < 2 {
				replacement = []string{line + " changed"}[:random.IntN(2)]
			}
			wanted = append(wanted, replacement...)
			for side := range sides {
				if side == changer {
					sides[side] = append(sides[side], replacement...)
				} else {
					sides[side] = append(sides[side], line)
				}
				if added := fmt.Sprint("added ", side, i); random.IntN(4) == 0 {
					sides[side], wanted = append(sides[side], added), append(wanted, added)
				}
			}
		}
		text := func(lines []string) []byte { return joinLines(lines, nil) }
		merged := mergeLines(text(base), text(sides[0]), text(sides[1]))
		got := splitLines(merged.text)
		slices.Sort(got)
		slices.Sort(wanted)
		if merged.clashed || !slices.Equal(got, wanted) {
			t.Fatalf("seed %d: %q and %q from %q gave %q, clashed %v", seed, sides[0], sides[1], base, strings.Split(string(merged.text), "\n"), merged.clashed)
		}
	}
}
