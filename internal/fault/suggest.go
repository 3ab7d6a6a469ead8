package fault

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the known word that is most like word, and whether it is
// close enough to pass for a slip of the hand.
func Nearest(word string, known []string) (nearest string, slip bool) {
	word = strings.ToLower(Clip(word, 100))
	best := -1
	for _, k := range known {
		if d := levenshtein.ComputeDistance(word, strings.ToLower(k)); best < 0 || d < best {
			nearest, best = k, d
		}
	}
	return nearest, best >= 0 && best <= min(2, (utf8.RuneCountInString(word)+1)/3)
}

// Clip shortens text to at most limit characters, and shows that it did.
func Clip(text string, limit int) string {
	if len(text) <= limit || utf8.RuneCountInString(text) <= limit {
		return text
	}
	count := 0
	for i := range text {
		if count++; count >= limit {
			return strings.TrimRight(text[:i], " ") + "…"
		}
	}
	return text
}

// List joins at most limit items with commas and counts the rest.
func List(items []string, limit int) string {
	if len(items) <= limit {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:limit], ", "), len(items)-limit)
}

// Count writes a number with its English noun: "1 page", "2 pages".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "ry"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	default:
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
