package search

import (
	"cmp"
	"slices"

	"nexus/internal/text/words"
)

// term is one thing that a query looks for.
type term struct {
	// word is typed, once folded.
	typed, word string
	// variants starts with the word's own, and the others follow best first. A note scores by its best one.
	variants []*variant
	weight   float64
	// repeats counts the times that the query has it after the first.
	repeats int
	// idf is the highest of its variants'. It is 0 for a term that no note has.
	idf float64
	// rarity is idf as if every variant counted in full, and is highest for a term that no note has.
	rarity float64
	// typo is the word as typed, if word is a correction.
	typo string
	// exact terms stand in a phrase or an identifier, so they are not second-guessed.
	exact bool
	// isCompleted is set for a half-typed word that others start with, and that is therefore no typo.
	isCompleted bool
	// isOfTime is set for the words that name the period.
	isOfTime bool
	// stop words are too common to say what a query is about.
	stop bool
}

// variant is a word by which a note may have a term: its own, that in the other script, or one of like meaning.
type variant struct {
	// forms maps each index term of the word to how much it counts.
	forms map[string]float64
	share float64
	// isLiteral is set for the word itself, in either script.
	isLiteral bool
	// idf includes share and the term's weight. It is 0 for a variant that no note has.
	idf float64
}

func newTerm(typed, stem string) *term {
	own := &variant{forms: map[string]float64{stem: 1}, share: 1, isLiteral: true}
	return &term{typed: typed, word: words.Fold(typed), weight: 1, variants: []*variant{own}}
}

// own returns the forms of the word itself.
func (t *term) own() map[string]float64 { return t.variants[0].forms }

// addVariant takes a stem that is found for two reasons to be surer than for either.
func (t *term) addVariant(stem string, share float64) {
	switch i := slices.IndexFunc(t.variants, func(v *variant) bool { return v.forms[stem] > 0 }); {
	case i < 0:
		t.variants = append(t.variants, &variant{forms: map[string]float64{stem: 1}, share: share})
	case i > 0:
		t.variants[i].share += (1 - t.variants[i].share) * share
	}
	slices.SortStableFunc(t.variants[1:], func(a, b *variant) int { return cmp.Compare(b.share, a.share) })
}

// weighRepeats counts each repeat of a word a little less than the one before, and for more the longer the query.
// In a short one a repeat is mostly grammar.
func (p *parsed) weighRepeats() {
	const termsPerRepeat = 16
	saturation := float64(len(p.terms)) / termsPerRepeat
	for _, t := range p.terms {
		times := float64(1 + t.repeats)
		t.weight *= times * (saturation + 1) / (times + saturation)
	}
}

// use is an index term as it counts for a term of the query.
type use struct {
	term, variant int
	// share is that of the form within its variant.
	share float64
}

// buildLookups fills in uses and openings, once the variants of every term are known.
func (p *parsed) buildLookups() {
	p.uses = map[string][]use{}
	p.openings = map[rune][]string{}
	want := func(form string) {
		initial := words.Initial(form)
		p.openings[initial] = append(p.openings[initial], words.Opening(form))
	}
	for i, t := range p.terms {
		for j, v := range t.variants {
			for form, share := range v.forms {
				if v.idf > 0 {
					p.uses[form] = append(p.uses[form], use{i, j, share})
					want(form)
				}
			}
		}
	}
	for _, run := range slices.Concat(p.phrases, p.banned) {
		for _, form := range run {
			want(form)
		}
	}
}

func (p *parsed) variantOf(u use) *variant { return p.terms[u.term].variants[u.variant] }

// worth is the share of its term's idf that a use earns.
func (p *parsed) worth(u use) float64 { return u.share * p.variantOf(u).idf / p.terms[u.term].idf }
