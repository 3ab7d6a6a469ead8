// Package spelling finds the word that a mistyped one was meant to be.
package spelling

import (
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"nexus/internal/text/note"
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
