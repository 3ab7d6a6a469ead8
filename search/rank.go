package search

import (
	"cmp"
	"slices"
	"strings"

	"nexus/internal/model/chatnote"
	"nexus/internal/model/notekind"
	"nexus/internal/parallel"
	"nexus/schema"
	"nexus/vault"
)

// The second pass reads this many notes, or as many as fit in poolBytes, and
// never fewer than were asked for.
const (
	poolSize  = 50
	poolBytes = 4 << 20
)

// rank scores every note from the postings, then reads the best ones to see
// where the words stand.
func (ix *Index) rank(p *parsed, q Query) ([]*hit, error) {
	keep := func(h *hit) bool {
		if h.item != nil {
			return q.Like == nil && h.item.passes(p.filter, h.file)
		}
		isLike := q.Like != nil && h.file.Path == q.Like.Path
		return !isLike && h.file.Place != schema.Log && p.filter.Match(h.file)
	}
	if len(p.terms) == 0 && (p.filter.Empty() || q.Like != nil) {
		return nil, nil
	}
	hits, err := ix.byWords(p, keep, q.Limit)
	if err != nil || len(p.terms) == 0 {
		return ix.arrange(hits, p, keep, q.Limit), err
	}
	ofPeriod, err := ix.writtenThen(p, keep, q.Limit)
	if err != nil {
		return nil, err
	}
	hits = ix.readAlso(hits, slices.Concat(ofPeriod, ix.nearestInMeaning(p, keep)), p)
	hits = ix.joinMeaning(hits, p)
	for _, h := range hits {
		h.score = (h.score + h.earnedByDate(p)) * h.prior * h.timeliness
	}
	slices.SortFunc(hits, bestFirst)
	thinCrowds(hits)
	return ix.arrange(hits, p, keep, q.Limit), nil
}

// byWords returns more than limit hits, if there are so many.
func (ix *Index) byWords(p *parsed, keep func(*hit) bool, limit int) (hits []*hit, err error) {
	queue, err := ix.candidates(p, keep)
	for exhausted := false; err == nil && !exhausted && len(hits) <= limit; {
		var pool []*hit
		pool, exhausted, err = nextPool(queue, limit-len(hits))
		hits = append(hits, ix.readAll(pool, p)...)
	}
	return hits, err
}

func (ix *Index) readAll(pool []*hit, p *parsed) []*hit {
	parallel.Each(len(pool), func(i int) { pool[i].read(ix.snap, p) })
	return slices.DeleteFunc(pool, func(h *hit) bool { return h.rejected })
}

// readAlso adds to hits those of more that are new.
func (ix *Index) readAlso(hits, more []*hit, p *parsed) []*hit {
	isKnown := map[identity]bool{}
	for _, h := range hits {
		isKnown[h.identity()] = true
	}
	var pool []*hit
	for _, h := range more {
		if !isKnown[h.identity()] {
			pool = append(pool, h)
		}
		isKnown[h.identity()] = true
	}
	return append(hits, ix.readAll(pool, p)...)
}

// bestFirst puts the later of two lines that tie first.
func bestFirst(a, b *hit) int {
	return cmp.Or(
		cmp.Compare(b.score, a.score),
		strings.Compare(a.file.Path, b.file.Path),
		b.identity().line-a.identity().line,
	)
}

// nextPool takes the notes for one round of the second pass. It takes more than
// are still wanted, which tells whether the limit cuts the results short.
func nextPool(queue *candidates, wanted int) (pool []*hit, exhausted bool, err error) {
	var size int64
	for {
		tooFew := len(pool) <= wanted && len(pool) < 10*poolSize
		hasRoom := len(pool) < poolSize && size < poolBytes
		if !tooFew && !hasRoom {
			return pool, false, nil
		}
		h, err := queue.next()
		if err != nil {
			return nil, false, err
		}
		if h == nil {
			return pool, true, nil
		}
		pool = append(pool, h)
		size += h.size()
	}
}

// prior weighs a note by what it is. It is mild among pages and sources, where
// it only settles near ties, and strong for text that merely names other notes.
func (ix *Index) prior(f *vault.File) float64 {
	if chatnote.Is(f) {
		return 0.8
	}
	weight := 0.95
	switch f.Place {
	case schema.Wiki:
		weight = 1
	case schema.Raw:
		weight = 0.88
	case schema.Map, schema.Dated, schema.Steering:
		weight = 0.6
	case schema.Index, schema.Template:
		weight = 0.4
	}
	if notekind.IsHandoffs(ix.snap, f.Path) { // its lines are hits of their own
		weight = 0.4
	}
	if ix.succession.FateOf(f).HasEnded || f.Place != schema.Raw && isInArchive(f.Path) {
		weight *= 0.8
	}
	return weight
}

func isInArchive(path string) bool {
	return strings.Contains("/"+strings.ToLower(path), "/archive/") || strings.Contains(path, "_archive/")
}
