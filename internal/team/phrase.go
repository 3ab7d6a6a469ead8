package team

import (
	"slices"
	"strings"

	"nexus/internal/words"
)

// Phrase is the stems of some words, which stand for them in any case or inflection.
type Phrase []string

// PhraseOf returns the phrase that a text makes.
func PhraseOf(text string) Phrase {
	var phrase Phrase
	words.Scan(text, func(w words.Word) {
		if !w.Compound {
			phrase = append(phrase, words.Term(text[w.Start:w.End]))
		}
	})
	return phrase
}

// Find returns the offset of each place where a text has the phrase within one sentence.
func (p Phrase) Find(text string) []int {
	if len(p) == 0 {
		return nil
	}
	var found []int
	var window []words.Word
	initial := words.Initial(p[0])
	words.Scan(text, func(w words.Word) {
		if w.Compound {
			return
		}
		if window = append(window, w); len(window) > len(p) {
			window = slices.Delete(window, 0, 1)
		}
		if len(window) < len(p) || words.Initial(text[window[0].Start:window[0].End]) != initial {
			return
		}
		for i, word := range window {
			if words.Term(text[word.Start:word.End]) != p[i] || i > 0 && endsThought(text[window[i-1].End:max(word.Start, window[i-1].End)]) {
				return
			}
		}
		found = append(found, window[0].Start)
	})
	return found
}

func endsThought(gap string) bool {
	return strings.Count(gap, "\n") > 1 || strings.ContainsAny(gap, "!?")
}
