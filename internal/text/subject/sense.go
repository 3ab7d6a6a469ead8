package subject

import (
	"cmp"
	"slices"

	"nexus/internal/text/sound"
	"nexus/internal/text/words"
)

// Sense is what a language model makes of a text. The zero value knows nothing.
type Sense struct {
	// Neighbours returns those of a word of it.
	Neighbours func(word string) []words.Neighbour
	// Cosine tells how near a sentence of the index is, if the model has read that.
	Cosine func(text int) (cosine float64, isKnown bool)
	// Proposes is, for a prompt, the log odds that it proposes something new.
	Proposes float64
}

func (s Sense) cosine(text int) (float64, bool) {
	if s.Cosine == nil {
		return 0, false
	}
	return s.Cosine(text)
}

// standIn is a key that counts where a sentence lacks a term's own.
type standIn struct {
	key key
	// fit is the share of the term's worth that it earns, and rarity its own.
	fit, rarity float64
}

// widened returns a text's vector, with the stand-ins that the index has for its words.
func (ix *Index) widened(text string, sense Sense) vector {
	v := ix.vectorOf(ix.reader.read(text))
	words.Scan(text, func(w words.Word) {
		word := text[w.Start:w.End]
		k := ix.reader.meaningOf(word).word.key()
		i := slices.IndexFunc(v.terms, func(t term) bool { return t.key == k })
		if i < 0 || v.terms[i].standIns != nil || words.IsIdentifier(word) {
			return
		}
		for stem, share := range ix.standInsOf(word, sense) {
			ix.addStandIn(&v.terms[i], stem, share)
		}
	})
	return v
}

// standInsOf returns the share of each stem. One that both sounds and means the same is surer than for either.
func (ix *Index) standInsOf(word string, sense Sense) map[string]float64 {
	shares := map[string]float64{}
	if matcher := sound.Like(words.Fold(word)); matcher != nil {
		for stem, likeness := range matcher.Among(ix.reader.sortedStems()) {
			shares[stem] = sound.Share * likeness
		}
	}
	if sense.Neighbours != nil {
		for _, n := range sense.Neighbours(word) {
			shares[n.Stem] += (1 - shares[n.Stem]) * n.Share
		}
	}
	return shares
}

func (ix *Index) addStandIn(t *term, stem string, share float64) {
	k := tokenOf(rootOf(stem)).key()
	if k == t.key || ix.chains[k].length == 0 {
		return
	}
	rarity := ix.rarity(k)
	t.standIns = append(t.standIns, standIn{k, share * min(1, rarity/t.rarity), rarity})
	slices.SortFunc(t.standIns, func(a, b standIn) int {
		return cmp.Or(cmp.Compare(b.fit, a.fit), cmp.Compare(a.key, b.key))
	})
}

// towards returns v as it reads beside a sentence: a word that this lacks gives way to its best stand-in there.
func (v vector) towards(other vector) vector {
	if !slices.ContainsFunc(v.terms, func(t term) bool { return t.standIns != nil }) {
		return v
	}
	turned := vector{terms: slices.Clone(v.terms), pairs: slices.Clone(v.pairs), length: v.length}
	for i, t := range v.terms {
		isFree := func(s standIn) bool { return other.has(s.key) && !turned.has(s.key) }
		if at := slices.IndexFunc(t.standIns, isFree); at >= 0 && !other.has(t.key) {
			turned.replace(i, t.standIns[at])
		}
	}
	return turned
}

func (v vector) replace(i int, by standIn) {
	old := v.terms[i].key
	v.terms[i].key, v.terms[i].fit = by.key, by.fit
	for j, t := range v.terms {
		if t.standsFor == old {
			v.terms[j].standsFor = by.key
			v.terms[j].spent = by.fit
		}
	}
	for j, pair := range v.pairs {
		if at := slices.Index(pair[:], old); at >= 0 {
			v.pairs[j] = [2]key{min(by.key, pair[1-at]), max(by.key, pair[1-at])}
		}
	}
}

// joining is how a cosine adds to what words have earned: by weight, for all that it has over floor.
type joining struct{ weight, floor float64 }

// join adds it to matches that come best first. A sentence that the model has not read earns as much as any below it.
func (j joining) join(matches []Match, sense Sense) {
	most := 0.0
	for i, m := range slices.Backward(matches) {
		earned := most
		if cosine, isKnown := sense.cosine(m.Text); isKnown {
			earned = j.weight * max(0, cosine-j.floor)
			most = max(most, earned)
		}
		matches[i].Score += earned
	}
	slices.SortFunc(matches, bestFirst)
}

// withNearest adds to matches the few wanted sentences that are nearest in meaning, if that is over floor.
func (ix *Index) withNearest(matches []Match, sense Sense, floor float64, wanted func(int) bool) []Match {
	const few = 10
	var near []Match
	for text := 0; sense.Cosine != nil && text < len(ix.texts); text++ {
		if cosine, _ := sense.Cosine(text); cosine > floor && wanted(text) {
			near = append(near, Match{text, cosine})
		}
	}
	slices.SortFunc(near, bestFirst)
	for _, m := range near[:min(len(near), few)] {
		if !slices.ContainsFunc(matches, func(have Match) bool { return have.Text == m.Text }) {
			matches = append(matches, m)
		}
	}
	return matches
}
