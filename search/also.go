package search

import (
	"slices"
	"strings"

	"nexus/internal/text/words"
)

// otherWords is those that stood for a query's own in an answer.
type otherWords struct {
	list  []Also
	stems []string
}

// An answer names up to othersPerWord for each word and maxOthers in all. One under leastShown decides no result.
const othersPerWord, maxOthers, leastShown = 2, 12, 0.3

// otherWordsIn takes, from each hit's best passage, the variants by which it has the terms that it lacks itself.
func otherWordsIn(hits []*hit, p *parsed) otherWords {
	o := otherWords{list: []Also{}}
	if p.like != nil { // whose words nobody typed
		return o
	}
	shown := make([]int, len(p.terms))
	for _, h := range hits {
		for _, m := range bestOfEachTerm(h.passage) {
			word := h.text[m.start:m.end]
			isOther := m.variant > 0 && p.variantOf(m.use).share >= leastShown
			hasRoom := shown[m.term] < othersPerWord && len(o.list) < maxOthers
			if stem := words.Term(word); isOther && hasRoom && !slices.Contains(o.stems, stem) {
				o.list = append(o.list, Also{Word: p.terms[m.term].typed, As: word})
				o.stems = append(o.stems, stem)
				shown[m.term]++
			}
		}
	}
	return o
}

// bestOfEachTerm returns one match for each term, in the query's order.
func bestOfEachTerm(matches []match) []match {
	matches = slices.Clone(matches)
	slices.SortStableFunc(matches, func(a, b match) int {
		if a.term != b.term {
			return a.term - b.term
		}
		return a.variant - b.variant
	})
	return slices.CompactFunc(matches, func(a, b match) bool { return a.term == b.term })
}

func (o otherWords) mark(snippet string) string {
	if len(o.stems) == 0 {
		return snippet
	}
	var marked strings.Builder
	done := 0
	words.Scan(snippet, func(w words.Word) {
		if word := snippet[w.Start:w.End]; slices.Contains(o.stems, words.Term(word)) && !isInCode(snippet, w) {
			marked.WriteString(snippet[done:w.Start] + "**" + word + "**")
			done = w.End
		}
	})
	return marked.String() + snippet[done:]
}

// isInCode reports whether a word is part of something that a reader may copy, which marks would spoil.
func isInCode(text string, w words.Word) bool {
	after, _, _ := strings.Cut(text[w.Start:], " ")
	whole := text[strings.LastIndexByte(text[:w.Start], ' ')+1:w.Start] + after
	return w.Compound || words.IsCode(whole) || strings.Count(text[:w.Start], "`")%2 == 1
}
