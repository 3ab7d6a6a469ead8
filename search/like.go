package search

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"nexus/internal/text/note"
	"nexus/internal/text/words"
	"nexus/vault"
)

// likeTerms is how many of a note's words stand for it.
const likeTerms = 25

// addLike adds the words that set a note apart from the others and that some other note shares.
func (ix *Index) addLike(p *parsed, f *vault.File) error {
	data, err := f.Read()
	if err != nil || note.NotText(data).Text != "" {
		return err
	}
	p.like = f
	p.prose = append(p.prose, gistOf(f, withoutParts(ix.snap, f, data)))
	all := keywordsOf(f, data)
	slices.SortFunc(all, byWeight)
	all = all[:min(len(all), 20*likeTerms)]
	for i, k := range all {
		notes, err := ix.postings.Count(textField, k.form)
		if err != nil {
			return err
		}
		isRepeated := k.weight > 1
		if mayHaveNeighbour := p.usesModel && isRepeated; notes < 2 && !mayHaveNeighbour {
			all[i].weight = 0
		} else {
			all[i].weight *= ix.idf(float64(notes))
		}
	}
	slices.SortFunc(all, byWeight)
	for _, k := range all[:min(len(all), likeTerms)] {
		if k.weight > 0 {
			t := newTerm(k.spelling, k.form)
			t.weight = k.weight / all[0].weight
			p.terms = append(p.terms, t)
		}
	}
	return nil
}

// keyword is an index term of a note, and how much it says of the note.
type keyword struct {
	form, spelling string
	weight         float64
}

func byWeight(a, b keyword) int {
	return cmp.Or(cmp.Compare(b.weight, a.weight), strings.Compare(a.form, b.form))
}

// keywordsOf weighs a note's terms by their frequency. It leaves out stop words, numbers and the shortest words.
func keywordsOf(f *vault.File, data []byte) []keyword {
	isStop := map[string]bool{}
	for word := range words.Stops() {
		isStop[words.Term(word)] = true
	}
	var keywords []keyword
	a := newAnalyzer()
	frequencies, _ := a.frequencies(weighted(f, data))
	for form, n := range frequencies {
		isNumber := strings.Trim(form, "0123456789.") == ""
		if !isStop[form] && !isNumber && len(form) > 2 {
			keywords = append(keywords, keyword{form, a.byTerm[form].spelling, 1 + math.Log(float64(n.Frequency()))})
		}
	}
	return keywords
}
