// Package spelling finds the word that a mistyped one was meant to be.
package spelling

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"nexus/internal/text/note"
	"nexus/internal/text/words"
)

// Nearest returns the known word that is most like word, and whether it is
// close enough to pass for a slip of the hand.
func Nearest(word string, known []string) (nearest string, slip bool) {
	word = strings.ToLower(note.Clip(word, 100))
	best := -1
	for _, k := range known {
		if d := levenshtein.ComputeDistance(word, strings.ToLower(k)); best < 0 || d < best {
			nearest, best = k, d
		}
	}
	tolerated := min(2, (utf8.RuneCountInString(word)+1)/3) // a short word is soon another word
	return nearest, best >= 0 && best <= tolerated
}

// IsSlip judges two names that are spelled nearly alike, by their folded words. A real word is meant as it stands,
// unless it is another form of the same. One wrong letter is a slip, and two are that only in a long word.
func IsSlip(typed, meant []string) bool {
	const longWord = 9
	if len(typed) != len(meant) { // a space has gone astray
		return true
	}
	for i, word := range typed {
		letters, others := []rune(word), []rune(meant[i])
		slices.Sort(letters)
		slices.Sort(others)
		isSwap := slices.Equal(letters, others)
		switch {
		case words.Stem(word) == words.Stem(meant[i]):
		case IsWord(word) && !isSwap, len(letters) < 3:
			return false
		case !isSwap && len(letters) < longWord && levenshtein.ComputeDistance(word, meant[i]) > 1:
			return false
		}
	}
	return true
}
