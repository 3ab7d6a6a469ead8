package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nexus/internal/text/words"
)

// A half-typed word has at least fewestTyped letters, and stands for up to maxCompletions others.
const fewestTyped, maxCompletions = 2, 30

// complete lets the last word of a query, which filters may follow, stand for those which start with it.
func (ix *Index) complete(p *parsed) error {
	if len(p.sequence) == 0 {
		return nil
	}
	t := p.terms[p.sequence[len(p.sequence)-1]]
	last, _ := utf8.DecodeLastRuneInString(p.text)
	if !unicode.IsLetter(last) && !unicode.IsDigit(last) || utf8.RuneCountInString(t.word) < fewestTyped {
		return nil
	}
	stems, err := ix.postings.Starting(textField, t.word)
	if err != nil {
		return err
	}
	isWhole, err := ix.postings.Known(textField, []string{words.Stem(t.word)})
	share := 1.0
	if isWhole[words.Stem(t.word)] {
		share = kinShare
	} else if len(stems) == 0 && err == nil {
		stems, err = ix.stemOfStart(t.word)
	}
	slices.SortStableFunc(stems, func(a, b string) int { return len(a) - len(b) })
	for _, stem := range stems[:min(len(stems), maxCompletions)] {
		t.own()[stem] = max(t.own()[stem], share)
		t.isCompleted = true
	}
	return err
}

// longEndings are those of which the stemmers take off more than a few letters.
const longEndings = "ization izational ational ication ativeness ability ibility ousness fulness ement " +
	"ирование ившийся ывающий ующийся остями"

// stemOfStart finds the stem of a word that breaks off within its ending, as "walkin" does.
func (ix *Index) stemOfStart(word string) ([]string, error) {
	const shortestStem, longestEnding = 3, 3
	var starts []string
	for ending := range strings.FieldsSeq(longEndings) {
		for typed := range ending {
			if typed > 1 && strings.HasSuffix(word, ending[:typed]) {
				starts = append(starts, words.Stem(word+ending[typed:]))
			}
		}
	}
	letters := []rune(word)
	for length := len(letters) - 1; length >= max(shortestStem, len(letters)-longestEnding); length-- {
		starts = append(starts, string(letters[:length]))
	}
	isKnown, err := ix.postings.Known(textField, starts)
	starts = slices.DeleteFunc(starts, func(stem string) bool { return !isKnown[stem] })
	return starts[:min(len(starts), 1)], err
}
