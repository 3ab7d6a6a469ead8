package search

import (
	"container/heap"
	"slices"

	"nexus/vault"
)

func (t tallies) Len() int           { return len(t) }
func (t tallies) Less(i, j int) bool { return t[i].score > t[j].score }
func (t tallies) Swap(i, j int)      { t[i], t[j] = t[j], t[i] }
func (t *tallies) Push(any)          { panic("search: the heap only shrinks") }

// Pop returns nothing, which spares an allocation. The caller reads the top first.
func (t *tallies) Pop() any {
	*t = (*t)[:len(*t)-1]
	return nil
}

// candidates gives the notes which keep accepts, best first. A note is looked
// up only when it could be the next one.
type candidates struct {
	ix    *Index
	query *parsed
	keep  func(*hit) bool
	// scored is a heap of the notes that have not been looked up.
	scored tallies
	ready  [crowds]queue
}

func (ix *Index) candidates(p *parsed, keep func(*hit) bool) (*candidates, error) {
	scored, err := ix.score(p)
	if err != nil {
		return nil, err
	}
	p.buildLookups()
	c := &candidates{ix: ix, query: p, keep: keep, scored: scored}
	heap.Init(&c.scored)
	if len(p.terms) == 0 {
		c.ready[noCrowd].waiting = ix.byDate(keep)
	}
	return c, nil
}

// next returns the best note that is left, or nil.
// It relies on no prior being above 1: a note that is ready and beats the heap's top is next.
func (c *candidates) next() (*hit, error) {
	for {
		best, bid := c.highestBid()
		if len(c.scored) == 0 || c.scored[0].score <= bid {
			return best.take(), nil
		}
		if err := c.lookUpTop(); err != nil {
			return nil, err
		}
	}
}

func (c *candidates) highestBid() (best *queue, bid float64) {
	for of := range crowds {
		if q := &c.ready[of]; best == nil || q.bid(of) > bid {
			best, bid = q, q.bid(of)
		}
	}
	return best, bid
}

func (c *candidates) lookUpTop() error {
	top := c.scored[0]
	heap.Pop(&c.scored)
	id, err := c.ix.idOf(top.doc)
	if err != nil || id.line > 0 && c.query.like != nil { // which spares reading the records
		return err
	}
	h := c.ix.hitOf(id)
	if h == nil || !c.keep(h) {
		return nil
	}
	h.score, h.lengthRatio = top.score, top.length/c.ix.averageLength
	h.timeliness = h.timelinessIn(c.query.period)
	c.ready[h.crowd].add(h)
	return nil
}

func (ix *Index) idOf(doc int) (docID, error) {
	id, err := ix.postings.ID(doc)
	return parseID(id), err
}

// hitOf returns nil for what has just gone.
func (ix *Index) hitOf(id docID) *hit {
	f := ix.snap.File(id.path)
	if f == nil {
		return nil
	}
	if id.line == 0 {
		return ix.hitOfFile(f)
	}
	it := ix.items.at(f, id.line)
	if it == nil {
		return nil
	}
	if it.record != nil { // which may have been said again in another note
		f = ix.snap.File(it.record.Path)
	}
	return &hit{file: f, item: it, prior: it.prior()}
}

func (ix *Index) hitOfFile(f *vault.File) *hit {
	return &hit{file: f, prior: ix.prior(f), crowd: crowdOf(f)}
}

// firstScore is what a note is worth before it has been read.
func (h *hit) firstScore() float64 { return h.score * h.prior * h.timeliness }

// byDate serves a query of filters alone, with the newest note last.
func (ix *Index) byDate(keep func(*hit) bool) []*hit {
	var hits []*hit
	for _, f := range slices.Backward(ix.files) {
		if h := (&hit{file: f}); keep(h) {
			hits = append(hits, h)
		}
	}
	slices.SortStableFunc(hits, func(a, b *hit) int { return a.file.Updated().Compare(b.file.Updated()) })
	return hits
}
