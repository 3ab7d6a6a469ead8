package search

import (
	"slices"
	"unicode/utf8"

	"nexus/internal/text/filename"
	"nexus/internal/text/words"
)

// A hit's evidence is its cosine plus the share of the question that it has. An answer has leastEvidence, and one
// with clearEvidence shows that the vault holds the subject.
const leastEvidence, clearEvidence = 0.52, 0.75

// answersAmong keeps the hits that have enough of the query, in their words and their gists together.
// Every text is a little like any other, so something would always be found without this.
func answersAmong(gists []gist, p *parsed) (answers []*hit) {
	all := make([]evidence, len(gists))
	for i, g := range gists {
		all[i] = g.evidence(p)
	}
	holdsSubject := slices.ContainsFunc(all, func(e evidence) bool { return e.amount >= clearEvidence })
	for i, g := range gists {
		e := all[i]
		isByDate := p.asksOnlyWhen && g.timeliness == 1
		if e.amount >= leastEvidence || e.hasExact || e.hasOwn && (holdsSubject || !g.isEmbedded) || isByDate {
			answers = append(answers, g.hit)
		}
	}
	return answers
}

type evidence struct {
	amount float64
	// hasOwn is set for a hit with a word of the query itself, and hasExact if that word is an exact one.
	hasOwn, hasExact bool
}

func (g gist) evidence(p *parsed) (e evidence) {
	const middlingCosine, shortestExact = 0.42, 3
	inName := g.matchesInName(p)
	for _, m := range slices.Concat(g.matches, inName) {
		t := p.terms[m.term]
		e.hasOwn = e.hasOwn || p.variantOf(m.use).isLiteral
		e.hasExact = e.hasExact || t.exact && t.weight >= 1 && utf8.RuneCountInString(t.word) >= shortestExact
	}
	e.amount = g.cosine
	if e.hasOwn { // a gist that says little of its note may not speak against it
		e.amount = max(g.cosine, g.trust*g.cosine+(1-g.trust)*middlingCosine)
	}
	asked := 0.0
	for _, t := range p.terms {
		if !t.isOfTime {
			asked += t.rarity
		}
	}
	for _, m := range bestOfEachTerm(slices.Concat(g.passage, inName)) {
		if t := p.terms[m.term]; !t.isOfTime {
			e.amount += t.rarity / asked * m.share * p.variantOf(m.use).share
		}
	}
	return e
}

// matchesInName returns those in the name of a note's file, which is not part of its text.
func (h *hit) matchesInName(p *parsed) (matches []match) {
	if h.item != nil {
		return nil
	}
	for _, form := range words.Terms(filename.Stem(h.file.Path)) {
		for _, u := range p.uses[form] {
			matches = append(matches, match{use: u})
		}
	}
	return matches
}
