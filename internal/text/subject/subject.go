// Package subject tells which sentences are about one thing and which answer a question.
//
// A word counts for more the fewer sentences have it, and for less if it only gives a reason or fits any subject.
// Words are all that it needs. A caller that has a language model adds what that makes of a text, as a [Sense].
package subject

import (
	"cmp"
	"math"
	"slices"
)

// Index holds sentences, which it knows by their places. It is for one goroutine.
type Index struct {
	reader *Reader
	texts  [][]token
	// Each key has a chain of postings, from the last sentence that has it back to the first.
	chains   map[key]chain
	postings []posting
	vectors  map[int]vector
}

type chain struct{ length, last int32 }

type posting struct{ text, previous int32 }

// Index indexes sentences.
func (r *Reader) Index(texts []string) *Index {
	ix := &Index{reader: r, texts: make([][]token, len(texts)), vectors: map[int]vector{}}
	total := 0
	for i, text := range texts {
		ix.texts[i] = r.tokensOf(text)
		total += len(ix.texts[i])
	}
	ix.chains = make(map[key]chain, total/4)
	ix.postings = make([]posting, 0, total)
	for i, tokens := range ix.texts {
		for _, t := range tokens {
			ix.post(t.key(), int32(i))
		}
	}
	return ix
}

func (ix *Index) post(k key, text int32) {
	c := ix.chains[k]
	if c.length > 0 && ix.postings[c.last].text == text {
		return
	}
	ix.chains[k] = chain{c.length + 1, int32(len(ix.postings))}
	ix.postings = append(ix.postings, posting{text, c.last})
}

// assumedTexts stand in for those that a young project has yet to write, so that its few do not make every word common.
const assumedTexts = 40

// rarity is 1 for a key that two sentences have, and falls towards 0 as more do.
func (ix *Index) rarity(k key) float64 {
	all := float64(len(ix.texts) + assumedTexts)
	return math.Log(all/float64(max(ix.chains[k].length, 2))) / math.Log(all/2)
}

// Match is a sentence, and how well it fits from 0 to about 1.
type Match struct {
	Text  int
	Score float64
}

// maxCompared bounds the sentences that are compared in full for one answer.
const maxCompared = 60

// comparison is a search among the sentences.
type comparison struct {
	vector
	sense Sense
	joining
	most   int
	wanted func(int) bool
}

// best scores the sentences that share most with a vector or are nearest in sense, and returns them, best first.
func (ix *Index) best(c comparison, score func(vector) float64) []Match {
	matches := ix.withNearest(ix.sharingMost(c.vector, c.most, c.wanted), c.sense, c.floor, c.wanted)
	for i, m := range matches {
		matches[i].Score = score(ix.vectorAt(m.Text))
	}
	slices.SortFunc(matches, bestFirst)
	c.join(matches, c.sense)
	return matches
}

func (ix *Index) sharingMost(v vector, most int, wanted func(int) bool) (matches []Match) {
	for text, shared := range ix.sharedWith(v) {
		m := Match{text, float64(shared)}
		isTooWeak := len(matches) == most && m.Score < matches[most-1].Score
		if shared == 0 || isTooWeak || !wanted(text) {
			continue
		}
		at, _ := slices.BinarySearchFunc(matches, m, bestFirst)
		matches = slices.Insert(matches[:min(len(matches), most-1)], at, m)
	}
	return matches
}

// sharedWith weighs, for each sentence, the keys that it has in common with v.
func (ix *Index) sharedWith(v vector) []float32 {
	shared := make([]float32, len(ix.texts))
	add := func(k key, worth float64) {
		c := ix.chains[k]
		at := c.last
		for range c.length {
			shared[ix.postings[at].text] += float32(worth)
			at = ix.postings[at].previous
		}
	}
	for _, t := range v.terms {
		add(t.key, t.size()*t.rarity)
		for _, s := range t.standIns {
			add(s.key, s.fit*t.size()*s.rarity)
		}
	}
	return shared
}

// bestFirst lets the later of two that tie lead.
func bestFirst(a, b Match) int { return cmp.Or(cmp.Compare(b.Score, a.Score), b.Text-a.Text) }

// These were set on the projects in tools/evaluate.
var (
	inLikeness = joining{weight: 0.5, floor: 0.55}
	inAnswer   = joining{weight: 1, floor: 0.3}
)

// Like returns the wanted sentences that have most of a text's own words.
func (ix *Index) Like(text string, wanted func(int) bool) []Match {
	v := ix.vectorOf(ix.reader.tokensOf(text))
	return ix.best(comparison{vector: v, most: maxCompared, wanted: wanted}, v.likeness)
}

// LikeInSense is Like that also goes by the other script and by meaning, and takes far longer.
func (ix *Index) LikeInSense(text string, sense Sense, wanted func(int) bool) []Match {
	v := ix.widened(text, sense)
	return ix.best(comparison{v, sense, inLikeness, maxCompared, wanted}, v.likeness)
}

// Answering returns the wanted sentences that best answer a question: up to most of them, and at least a few dozen.
func (ix *Index) Answering(question string, sense Sense, most int, wanted func(int) bool) []Match {
	v := ix.widened(question, sense)
	if len(v.terms) == 0 {
		return nil
	}
	return ix.best(comparison{v, sense, inAnswer, max(most, maxCompared), wanted}, v.answeredBy)
}
