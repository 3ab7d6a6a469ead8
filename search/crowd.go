package search

import (
	"cmp"
	"math"
	"slices"

	"nexus/internal/model/chatnote"
	"nexus/internal/text/filename"
	"nexus/schema"
	"nexus/vault"
)

// crowd is a kind of note of which a vault may have a thousand on a subject, and one page.
type crowd int

const (
	noCrowd crowd = iota
	sources
	chats
	crowds
)

// In an answer, each note of a crowd counts for its fading less than the one before it, down to least.
var thinning = [crowds]struct{ fading, least float64 }{
	noCrowd: {fading: 1, least: 1},
	sources: {fading: 0.88, least: 0.55},
	chats:   {fading: 0.8, least: 0.3},
}

func crowdOf(f *vault.File) crowd {
	switch {
	case chatnote.Is(f):
		return chats
	case f.Place == schema.Raw:
		return sources
	}
	return noCrowd
}

// thinCrowds takes hits that come best first, and leaves them so.
func thinCrowds(hits []*hit) {
	yieldToPages(hits)
	var above [crowds]float64
	for _, h := range hits {
		t := thinning[h.crowd]
		h.score *= max(t.least, math.Pow(t.fading, above[h.crowd]))
		above[h.crowd]++
	}
	slices.SortStableFunc(hits, bestFirst)
}

// yieldToPages puts a source below a page that was written from it, if that page answers nearly as well.
func yieldToPages(hits []*hit) {
	const pagesLookedAt, nearlyAsWell, below = 20, 0.6, 0.9
	if !slices.ContainsFunc(hits, func(h *hit) bool { return h.crowd == sources }) {
		return
	}
	bestCiter := map[string]float64{} // by the source's name
	isNoPage := func(h *hit) bool { return h.file.Place != schema.Wiki || h.item != nil }
	pages := slices.DeleteFunc(slices.Clone(hits), isNoPage)
	for _, page := range slices.Backward(pages[:min(len(pages), pagesLookedAt)]) {
		for _, path := range page.file.List("sources") {
			bestCiter[nameOf(path)] = page.score
		}
		for _, link := range page.file.Note().Links {
			bestCiter[nameOf(link.Name())] = page.score
		}
	}
	for _, h := range hits {
		if citer := bestCiter[nameOf(h.file.Path)]; h.crowd == sources && citer >= nearlyAsWell*h.score {
			h.score = min(h.score, below*citer)
		}
	}
	slices.SortStableFunc(hits, bestFirst)
}

func nameOf(path string) string { return filename.Fold(filename.Stem(path)) }

// queue holds the candidates of one crowd that have been looked up.
type queue struct {
	waiting []*hit // worst first
	taken   int
}

func (q *queue) add(h *hit) {
	at, _ := slices.BinarySearchFunc(q.waiting, h, func(a, b *hit) int {
		return cmp.Compare(a.firstScore(), b.firstScore())
	})
	q.waiting = slices.Insert(q.waiting, at, h)
}

// bid is what the next one is worth. Once a crowd has half of a pool, its notes must be far better than the others.
func (q *queue) bid(of crowd) float64 {
	if len(q.waiting) == 0 {
		return math.Inf(-1)
	}
	bid := q.waiting[len(q.waiting)-1].firstScore()
	if q.taken < poolSize/2 {
		return bid
	}
	return bid * thinning[of].least * thinning[of].least
}

// take returns nil if none is waiting.
func (q *queue) take() *hit {
	if len(q.waiting) == 0 {
		return nil
	}
	h := q.waiting[len(q.waiting)-1]
	q.waiting = q.waiting[:len(q.waiting)-1]
	q.taken++
	return h
}
