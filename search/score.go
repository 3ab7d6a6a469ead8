package search

import (
	"maps"
	"math"
	"slices"
)

// BM25's usual constants. bleve's own scorer takes a wrong average length, so
// only its postings are used.
const (
	k1 = 1.2
	b  = 0.75
	// nameWeight is what a word earns, in units of its idf, for being a note's
	// whole title. Frequency saturates, so it alone cannot lift the page about a
	// thing above those that mention it often.
	nameWeight = 1.0
)

func saturate(frequency, lengthRatio float64) float64 {
	return frequency * (k1 + 1) / (frequency + k1*(1-b+b*lengthRatio))
}

func (ix *Index) idf(notes float64) float64 {
	return math.Log(1 + (max(float64(ix.notes)-notes, 0)+0.5)/(notes+0.5))
}

// tally is one note's state during the first pass.
type tally struct {
	doc           int
	score, length float64
	// best is what the term in hand earns.
	best float64
	// These are of the variant in hand: how often its forms occur, the most that one counts for,
	// and its share of the note's name.
	frequency, bestShare, ofName float64
	// phraseTerms counts the terms of phrases that the note has.
	phraseTerms int
	banned      bool
}

type tallies []tally

func (t *tallies) at(doc int) *tally {
	for len(*t) <= doc {
		*t = append(*t, tally{doc: len(*t)})
	}
	return &(*t)[doc]
}

// addTerm gives each note the score of its best variant. A variant's idf counts the notes of the better ones too.
func (ix *Index) addTerm(t *term, all *tallies) error {
	var docs []int
	notes := 0.0
	t.rarity = t.weight * ix.idf(1)
	for _, v := range t.variants {
		having, err := ix.gather(v, all)
		if err != nil {
			return err
		}
		if len(having) == 0 {
			continue
		}
		for _, doc := range having {
			if n := all.at(doc); n.best == 0 {
				notes += n.bestShare
				docs = append(docs, doc)
			}
		}
		rarity := t.weight * ix.idf(max(notes, 1))
		if t.idf == 0 {
			t.rarity = rarity
		}
		v.idf = v.share * rarity
		t.idf = max(t.idf, v.idf)
		for _, doc := range having {
			n := all.at(doc)
			n.best = max(n.best, v.idf*(saturate(n.frequency, n.length/ix.averageLength)+nameWeight*n.ofName))
			n.frequency, n.bestShare, n.ofName = 0, 0, 0
		}
	}
	for _, doc := range docs {
		n := all.at(doc)
		n.score += n.best
		n.best = 0
	}
	return nil
}

// gather returns the notes that have a variant, and counts its forms in their tallies.
func (ix *Index) gather(v *variant, all *tallies) (docs []int, err error) {
	for _, form := range slices.Sorted(maps.Keys(v.forms)) {
		share := v.forms[form]
		err := ix.postings.Each(textField, form, func(doc int, frequency, length float64) {
			n := all.at(doc)
			if n.frequency == 0 {
				docs = append(docs, doc)
			}
			n.frequency += share * frequency
			n.length = length
			n.bestShare = max(n.bestShare, share)
		})
		if err == nil && share == 1 && len(docs) > 0 { // mere kin earn nothing for being in a name
			named := func(doc int, _, length float64) { all.at(doc).ofName = 1 / length }
			err = ix.postings.Each(nameField, form, named)
		}
		if err != nil {
			return nil, err
		}
	}
	return docs, nil
}

// score is the first pass: BM25 of every note that has a term.
func (ix *Index) score(p *parsed) (tallies, error) {
	for _, t := range p.terms {
		t.idf = 0
	}
	all := make(tallies, 0, ix.notes)
	if err := ix.addTerms(p.terms, isContentWord, &all); err != nil {
		return nil, err
	}
	if p.needsStopWords() {
		if err := ix.addTerms(p.terms, isStopWord, &all); err != nil {
			return nil, err
		}
	}
	var required []string
	if p.strict {
		required = slices.Concat(p.phrases...)
	}
	for _, form := range required {
		count := func(doc int, _, _ float64) { all.at(doc).phraseTerms++ }
		if err := ix.postings.Each(textField, form, count); err != nil {
			return nil, err
		}
	}
	for _, run := range p.banned {
		if len(run) > 1 { // which takes reading the note
			continue
		}
		ban := func(doc int, _, _ float64) { all.at(doc).banned = true }
		if err := ix.postings.Each(textField, run[0], ban); err != nil {
			return nil, err
		}
	}
	isOut := func(n tally) bool { return n.score == 0 || n.banned || n.phraseTerms < len(required) }
	return slices.DeleteFunc(all, isOut), nil
}

func isStopWord(t *term) bool    { return t.stop }
func isContentWord(t *term) bool { return !t.stop }

// addTerms scores the chosen terms.
func (ix *Index) addTerms(terms []*term, chosen func(*term) bool, all *tallies) error {
	for _, t := range terms {
		if !chosen(t) {
			continue
		}
		if err := ix.addTerm(t, all); err != nil {
			return err
		}
	}
	return nil
}

// needsStopWords reports whether the query has nothing else to go by. Its other words must have been scored.
func (p *parsed) needsStopWords() bool {
	if slices.ContainsFunc(p.terms, func(t *term) bool { return isContentWord(t) && t.idf > 0 }) {
		return false
	}
	return p.strict || !slices.ContainsFunc(p.terms, isContentWord)
}
