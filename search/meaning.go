package search

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"nexus/internal/meaning/model"
	"nexus/internal/meaning/vectors"
	"nexus/internal/text/excerpt"
)

// meaning is the model's part of an index.
type meaning struct {
	// space is nil where there is no model, and fallback then says why there should be one.
	space    *vectors.Space
	fallback string
	corpus
	pending int
}

// openModel reports whether there is one. The first call catches up a little.
func (ix *Index) openModel() bool {
	if ix.model == nil {
		ix.model = &meaning{}
		m := ix.model
		m.space, m.fallback = vectors.Open(model.Folder(ix.options.ModelDir), ix.snap.Root)
		if m.space != nil {
			m.corpus = newCorpus(ix.items, ix.files)
			m.pending = m.space.CatchUp(m.texts)
		}
	}
	return ix.model.space != nil
}

// addMeaning gives the loose terms their neighbours. A query of identifiers, numbers and quotations has no use for any.
func (ix *Index) addMeaning(p *parsed, loose []*term) {
	var spellings []string
	for _, t := range loose {
		spellings = append(spellings, t.typed)
	}
	if !p.usesModel || !slices.ContainsFunc(spellings, vectors.HasMeaning) && !p.isUnspaced() {
		return
	}
	p.meaning = ix.model.space.Ask(strings.Join(p.prose, " "), spellings)
	for _, t := range loose {
		for _, n := range p.meaning.Neighbours(t.typed) {
			t.addVariant(n.Stem, n.Share)
		}
	}
}

// nearestInMeaning returns the notes and records whose gists are nearest to the query.
func (ix *Index) nearestInMeaning(p *parsed, keep func(*hit) bool) (hits []*hit) {
	const wanted, leastCosine = 20, 0.25
	if p.meaning == nil || p.strict {
		return nil
	}
	type near struct {
		text   int
		cosine float64
	}
	var all []near
	for i, t := range ix.model.texts {
		if cosine, _ := p.meaning.Cosine(t.Key); cosine >= leastCosine {
			all = append(all, near{i, cosine})
		}
	}
	slices.SortStableFunc(all, func(a, b near) int { return cmp.Compare(b.cosine, a.cosine) })
	for _, n := range all {
		if h := ix.hitOfText(n.text); h.file != nil && keep(h) {
			hits = append(hits, h)
		}
		if len(hits) == wanted {
			break
		}
	}
	return hits
}

func (ix *Index) hitOfText(i int) *hit {
	records := ix.model.records
	if i < len(records) {
		return ix.hitOfRecord(records[i])
	}
	return ix.hitOfFile(ix.model.files[i-len(records)])
}

// unrelatedCosine is that of a question with a text on another subject.
const unrelatedCosine = 0.1

// gist is how near a hit's gist is to the query, and how far that speaks for the whole hit.
type gist struct {
	*hit
	cosine, trust float64
	isEmbedded    bool
}

func (ix *Index) gistOfHit(h *hit, p *parsed) gist {
	g := gist{hit: h, trust: 1}
	switch {
	case h.item == nil:
		g.cosine, g.isEmbedded = p.meaning.Cosine(keyOf(h.file))
		g.trust = h.trustInGist()
	case h.item != nil && h.item.record != nil:
		g.cosine, g.isEmbedded = p.meaning.Cosine(vectors.KeyOf(h.text))
	}
	return g
}

// trustInGist is less the longer the note, unless a title or a summary says what it is about.
// A conversation opens with greetings and then wanders.
func (h *hit) trustInGist() float64 {
	const shortLetters, ofDialogue, ofSummary, ofTitle = 1500, 0.15, 0.9, 0.6
	body := h.text[h.body:]
	letters := utf8.RuneCountInString(body[:min(len(body), 64<<10)])
	ofOpening := math.Pow(shortLetters/float64(max(letters, shortLetters)), 2)
	switch {
	case h.file.Summary() != "":
		return max(ofOpening, ofSummary)
	case h.crowd == chats || excerpt.IsDialogue(body):
		return ofOpening * ofDialogue
	case hasTitle(h.file):
		return max(ofOpening, ofTitle)
	}
	return ofOpening
}

// joinMeaning adds to the score of each hit's words that of its gist, and drops those that neither speaks for.
func (ix *Index) joinMeaning(hits []*hit, p *parsed) []*hit {
	if p.meaning == nil || len(hits) == 0 {
		return hits
	}
	gists := make([]gist, len(hits))
	for i, h := range hits {
		gists[i] = ix.gistOfHit(h, p)
	}
	slices.SortStableFunc(gists, func(a, b gist) int { return bestFirst(b.hit, a.hit) })
	usual := meanCosine(gists)
	scale := cmp.Or(gists[len(gists)-1].score, 1) // the best score of words
	// What has no vector earns as much as any hit that its words put below it, so none passes it by its gist.
	most := 0.0
	for _, g := range gists {
		earned := most
		if g.isEmbedded {
			earned = max(0, usual+g.trust*(g.cosine-usual)-unrelatedCosine)
			most = max(most, earned)
		}
		g.score += scale * earned
	}
	return answersAmong(gists, p)
}

func meanCosine(gists []gist) float64 {
	sum, count := 0.0, 0
	for _, g := range gists {
		if g.isEmbedded {
			sum += g.cosine
			count++
		}
	}
	return sum / float64(max(count, 1))
}
