package search

import (
	"slices"

	"nexus/internal/text/spelling"
	"nexus/internal/text/words"
)

// typoWeight keeps a guess from outweighing the words that were typed right.
const typoWeight = 0.5

// correct is for a word that is in neither the vault nor the dictionary. It tries every word that is one slip away,
// and takes the commonest. It works on the word, since a typo in an ending changes the stem beyond recognition.
func (ix *Index) correct(t *term) (tried bool, err error) {
	alphabet := alphabetOf(t.word)
	letters := []rune(t.word)
	isInOtherScript := len(t.variants) > 1 && t.variants[1].isLiteral
	if alphabet == "" || len(letters) < 4 || len(letters) > 24 || isInOtherScript || spelling.IsWord(t.word) {
		return false, nil
	}
	if notes, err := ix.postings.Count(textField, words.Stem(t.word)); err != nil || notes > 0 {
		return false, err
	}
	best, err := ix.commonest(slices.DeleteFunc(slips(letters, alphabet), words.IsStop))
	if stem := words.Stem(best); best != "" && t.own()[stem] == 0 {
		t.typo = t.word
		t.typed, t.word = best, best
		t.own()[stem] = 1
		t.weight *= typoWeight
	}
	return true, err
}

// alphabetOf returns the letters of a word's language, or "" if that is neither Russian nor English.
func alphabetOf(word string) string {
	switch {
	case words.Russian(word):
		return "абвгдежзийклмнопрстуфхцчшщъыьэюя"
	case words.English(word):
		return "abcdefghijklmnopqrstuvwxyz"
	}
	return ""
}

// commonest returns the word that most notes have, or "" if no note has any.
func (ix *Index) commonest(guesses []string) (best string, err error) {
	stems := make([]string, len(guesses))
	for i, word := range guesses {
		stems[i] = words.Stem(word)
	}
	isKnown, err := ix.postings.Known(textField, stems)
	most := 0
	for i, stem := range stems {
		if !isKnown[stem] {
			continue
		}
		notes, err := ix.postings.Count(textField, stem)
		if err != nil {
			return "", err
		}
		if notes > most {
			best = guesses[i]
			most = notes
		}
	}
	return best, err
}

// maxCorrections bounds the work on a query of nonsense.
const maxCorrections = 12

// slips returns what a word may have been before two letters were swapped, or
// one was added, dropped or mistyped. In a short word the first letter is trusted.
func slips(letters []rune, alphabet string) []string {
	var all []string
	for i := range len(letters) + 1 {
		if i == 0 && len(letters) < 6 {
			continue
		}
		head, tail := string(letters[:i]), letters[i:]
		if len(tail) > 1 {
			all = append(all, head+string(tail[1])+string(tail[0])+string(tail[2:]))
		}
		if len(tail) > 0 {
			all = append(all, head+string(tail[1:]))
		}
		for _, letter := range alphabet {
			all = append(all, head+string(letter)+string(tail))
			if len(tail) > 0 {
				all = append(all, head+string(letter)+string(tail[1:]))
			}
		}
	}
	return all
}
