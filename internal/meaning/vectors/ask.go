package vectors

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"nexus/internal/meaning/encoder"
	"nexus/internal/meaning/kernel"
	"nexus/internal/text/words"
)

// Question is a text as the vault's vectors answer it. It may be used until the space embeds more or is closed.
type Question struct {
	chain *chain
	// cosines has, for each segment, that of each of its texts.
	cosines    [][]float32
	neighbours map[string][]words.Neighbour
}

// maxWords bounds the words of one question that get neighbours.
const maxWords = 30

// Ask reads a text, and some words of it as they are spelled.
func (s *Space) Ask(text string, spellings []string) *Question {
	spellings = slices.DeleteFunc(slices.Clone(spellings), func(word string) bool { return !HasMeaning(word) })
	spellings = spellings[:min(len(spellings), maxWords)]
	jobs := []job{{shelf: textShelf, key: string(KeyOf(text)), text: text, mostTokens: questionTokens}}
	for _, word := range spellings {
		jobs = append(jobs, wordJob(spelledAfter(text[:max(0, strings.Index(text, word))], word)))
	}
	vectors := s.vectorsOf(jobs)
	q := &Question{chain: &s.chain, neighbours: map[string][]words.Neighbour{}}
	rows := kernel.Rows{OnAllCores: true}
	rows.Load(vectors[0][:], encoder.Width)
	for _, segment := range s.chain.segments {
		q.cosines = append(q.cosines, rows.Times(segment.matrix(textShelf), nil))
	}
	for i, near := range s.nearest(jobs[1:], vectors[1:]) {
		q.neighbours[spellings[i]] = near.neighbours(jobs[1+i].key)
	}
	return q
}

// vectorsOf takes those that are kept, and makes the others.
func (s *Space) vectorsOf(jobs []job) []encoder.Vector {
	vectors := make([]encoder.Vector, len(jobs))
	var missing []job
	var places []int
	for i, j := range jobs {
		if !s.chain.read(j.shelf, j.key, &vectors[i]) {
			missing = append(missing, j)
			places = append(places, i)
		}
	}
	_, made := s.embedFirst(missing, math.MaxInt)
	for i, place := range places {
		vectors[place] = made[i]
	}
	return vectors
}

// Cosine returns that of the question and a text, and whether both have a vector.
func (q *Question) Cosine(key Key) (float64, bool) {
	segment, column, found := q.chain.find(textShelf, string(key))
	if !found {
		return 0, false
	}
	cosine := q.cosines[segment][column]
	return float64(cosine), cosine != 0
}

// Neighbours returns those of a word that Ask was given, best first.
func (q *Question) Neighbours(spelling string) []words.Neighbour { return q.neighbours[spelling] }

// nearest compares words with the whole vocabulary, a slice of it at a time.
func (s *Space) nearest(asked []job, vectors []encoder.Vector) []nearWords {
	const sliceColumns = 4096
	all := make([]nearWords, len(asked))
	rows := kernel.Rows{OnAllCores: true}
	rows.Load(kernel.View[float32](kernel.BytesOf(vectors)), encoder.Width)
	var cosines []float32
	for _, segment := range s.chain.segments {
		stems := segment.keys(wordShelf)
		for first := 0; first < stems.Len() && len(asked) > 0; first += sliceColumns {
			slice := segment.matrix(wordShelf).Slice(first, sliceColumns)
			cosines = rows.Times(slice, cosines)
			for i, j := range asked {
				for column, cosine := range cosines[i*slice.Columns():][:min(sliceColumns, stems.Len()-first)] {
					if cosine > float32(translation.from) {
						all[i].offer(j.key, string(stems.At(first+column)), float64(cosine))
					}
				}
			}
		}
	}
	return all
}

// ramp turns a cosine into a share, which rises from nothing at from to most at to.
type ramp struct{ from, to, most float64 }

// A near word in the other script is mostly a translation. In the same one it may as well be the opposite.
var (
	translation = ramp{from: 0.4, to: 0.85, most: 1}
	synonym     = ramp{from: 0.7, to: 1, most: 0.5}
)

// nearWords is the best few of a word's translations, and of its synonyms.
type nearWords struct{ translations, synonyms []words.Neighbour }

func (n *nearWords) offer(asked, stem string, cosine float64) {
	const kept = 8
	list, r := &n.translations, translation
	if words.Cyrillic(stem) == words.Cyrillic(asked) {
		list, r = &n.synonyms, synonym
	}
	if cosine <= r.from || stem == asked {
		return
	}
	next := words.Neighbour{Stem: stem, Share: r.most * (cosine - r.from) / (r.to - r.from)}
	at, _ := slices.BinarySearchFunc(*list, next, bestFirst)
	*list = slices.Insert(*list, at, next)
	*list = (*list)[:min(len(*list), kept)]
}

func bestFirst(a, b words.Neighbour) int {
	return cmp.Or(cmp.Compare(b.Share, a.Share), cmp.Compare(a.Stem, b.Stem))
}

// neighbours adds the glossary's translations of a stem. One that the model has found too is the surer for it.
func (n *nearWords) neighbours(asked string) []words.Neighbour {
	all := slices.Concat(n.translations, n.synonyms)
	for i := range all {
		all[i].Share = min(all[i].Share, 1)
	}
	for _, stem := range translationsOf(asked) {
		if i := slices.IndexFunc(all, func(have words.Neighbour) bool { return have.Stem == stem }); i >= 0 {
			all[i].Share += (1 - all[i].Share) * glossaryShare
		} else {
			all = append(all, words.Neighbour{Stem: stem, Share: glossaryShare})
		}
	}
	slices.SortStableFunc(all, func(a, b words.Neighbour) int { return cmp.Compare(b.Share, a.Share) })
	return all
}
