package replica

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"nexus/internal/fixture/expect"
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
		t.Run(c.name, func(t *testing.T) {
			got := mergeLines(spelled(c.base), spelled(c.ours), spelled(c.theirs))
			expect.Equal(t, "text", string(got.text), string(spelled(c.want)))
			expect.Equal(t, "clashed", got.clashed, c.clashed)
		})
	}
}

func TestMergeKeepsOurLineEndings(t *testing.T) {
	for ours, want := range map[string]string{
		"\uFEFFA\r\nb\r\nc\r\n": "\uFEFFA\r\nb\r\nC\r\n",
		"A\nb\r\nc\n":           "A\nb\r\nC\n",
		"a\nb\nc\nd":            "a\nb\nC\nd",
	} {
		got := mergeLines([]byte("a\nb\nc"), []byte(ours), []byte("a\r\nb\r\nC\r\n"))
		expect.Equal(t, fmt.Sprintf("merged into %q", ours), string(got.text), want)
		expect.Equal(t, fmt.Sprintf("clashed with %q", ours), got.clashed, false)
	}
}

// disjointChanges makes a text and two versions of it. Each side adds lines anywhere,
// and changes or removes only lines of its own. wanted holds the lines of their merge.
func disjointChanges(random *rand.Rand) (base []string, sides [2][]string, wanted []string) {
	for i := range random.IntN(8) + 1 {
		line := fmt.Sprint("line ", i)
		base = append(base, line)
		changer := random.IntN(4) // which is no side half of the time
		replacement := []string{line}
		if changer < len(sides) {
			changedOrRemoved := [][]string{{line + " changed"}, nil}
			replacement = changedOrRemoved[random.IntN(2)]
		}
		wanted = append(wanted, replacement...)
		for side := range sides {
			if side == changer {
				sides[side] = append(sides[side], replacement...)
			} else {
				sides[side] = append(sides[side], line)
			}
			if random.IntN(4) == 0 {
				added := fmt.Sprint("added ", side, i)
				sides[side] = append(sides[side], added)
				wanted = append(wanted, added)
			}
		}
	}
	return base, sides, wanted
}

func TestDisjointChangesNeverClash(t *testing.T) {
	for seed := range uint64(2000) {
		base, sides, wanted := disjointChanges(rand.New(rand.NewPCG(seed, 0)))
		merged := mergeLines(joinLines(base, nil), joinLines(sides[0], nil), joinLines(sides[1], nil))
		got := splitLines(merged.text)
		slices.Sort(got)
		slices.Sort(wanted)
		if merged.clashed || !slices.Equal(got, wanted) {
			t.Fatalf("seed %d: %q and %q from %q gave %q, clashed %v; want the lines %q and no clash",
				seed, sides[0], sides[1], base, merged.text, merged.clashed, wanted)
		}
	}
}
