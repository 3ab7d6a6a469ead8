package search

import (
	"cmp"
	"container/heap"
	"context"
	"encoding/binary"
	"maps"
	"math"
	"slices"

	index "github.com/blevesearch/bleve_index_api"

	"nexus/internal/model/chatnote"
)

// BM25's usual constants. bleve's own scorer takes a wrong average length, so
// only its postings are used.
const (
	k1 = 1.2
	b  = 0.75
	// nameWeight is what a word earns, in units of its idf, for being a note's
	// whole title. Frequency saturates, so it alone cannot lift the page about a
	// thing above those that mention it often.
	nameWeight = 1.0
)

func saturate(frequency, lengthRatio float64) float64 {
	return frequency * (k1 + 1) / (frequency + k1*(1-b+b*lengthRatio))
}

func (ix *Index) idf(notes float64) float64 {
	return math.Log(1 + (max(float64(ix.notes)-notes, 0)+0.5)/(notes+0.5))
}

// each visits the notes that have a term in a field.
func (ix *Index) each(field, form string, visit func(doc int, frequency, length float64)) error {
	const frequencies, norms, positions = true, true, false
	postings, err := ix.reader.TermFieldReader(context.Background(), []byte(form), field, frequencies, norms, positions)
	if err != nil {
		return err
	}
	defer postings.Close()
	var reuse index.TermFieldDoc
	for {
		p, err := postings.Next(reuse.Reset())
		if p == nil || err != nil {
			return err
		}
		doc := int(binary.BigEndian.Uint64(p.ID))
		length := math.Round(1 / (p.Norm * p.Norm)) // bleve keeps one over its square root
		visit(doc, float64(p.Freq), length)
	}
}

// count returns how many notes have a term.
func (ix *Index) count(form string) (int, error) {
	postings, err := ix.reader.TermFieldReader(context.Background(), []byte(form), textField, false, false, false)
	if err != nil {
		return 0, err
	}
	defer postings.Close()
	return int(postings.Count()), nil
}

// tally is one note's state during the first pass.
type tally struct {
	doc           int
	score, length float64
	// frequency and bestShare are of the term in hand: how often its forms occur, and the most that one counts for.
	frequency, bestShare float64
	// phraseTerms counts the terms of phrases that the note has.
	phraseTerms int
	banned      bool
}

type tallies []tally

func (t *tallies) at(doc int) *tally {
	for len(*t) <= doc {
		*t = append(*t, tally{doc: len(*t)})
	}
	return &(*t)[doc]
}

func (ix *Index) addTerm(t *term, all *tallies) error {
	var docs []int
	for _, form := range slices.Sorted(maps.Keys(t.forms)) {
		share := t.forms[form]
		err := ix.each(textField, form, func(doc int, frequency, length float64) {
			n := all.at(doc)
			if n.frequency == 0 {
				docs = append(docs, doc)
			}
			n.frequency += share * frequency
			n.length = length
			n.bestShare = max(n.bestShare, share)
		})
		if err != nil {
			return err
		}
	}
	if len(docs) == 0 {
		return nil
	}
	notes := 0.0
	for _, doc := range docs {
		notes += all.at(doc).bestShare
	}
	t.idf = t.weight * ix.idf(max(notes, 1))
	for _, doc := range docs {
		n := all.at(doc)
		n.score += t.idf * saturate(n.frequency, n.length/ix.averageLength)
		n.frequency = 0
		n.bestShare = 0
	}
	return ix.addNameScores(t, all)
}

// addNameScores rewards the notes that have the term itself, and not just its kin, in a title or an alias.
func (ix *Index) addNameScores(t *term, all *tallies) error {
	reward := func(doc int, _, length float64) { all.at(doc).score += nameWeight * t.idf / length }
	for form, share := range t.forms {
		if share < 1 {
			continue
		}
		if err := ix.each(nameField, form, reward); err != nil {
			return err
		}
	}
	return nil
}

// score is the first pass: BM25 of every note that has a term.
func (ix *Index) score(p *parsed) (tallies, error) {
	ix.corrections = 0
	all := make(tallies, 0, ix.notes)
	if err := ix.addTerms(p.terms, isContentWord, &all); err != nil {
		return nil, err
	}
	if p.needsStopWords() {
		if err := ix.addTerms(p.terms, isStopWord, &all); err != nil {
			return nil, err
		}
	}
	var required []string
	if p.strict {
		required = slices.Concat(p.phrases...)
	}
	for _, form := range required {
		if err := ix.each(textField, form, func(doc int, _, _ float64) { all.at(doc).phraseTerms++ }); err != nil {
			return nil, err
		}
	}
	for _, run := range p.banned {
		if len(run) > 1 { // which takes reading the note
			continue
		}
		if err := ix.each(textField, run[0], func(doc int, _, _ float64) { all.at(doc).banned = true }); err != nil {
			return nil, err
		}
	}
	isOut := func(n tally) bool { return n.score == 0 || n.banned || n.phraseTerms < len(required) }
	return slices.DeleteFunc(all, isOut), nil
}

func isStopWord(t *term) bool    { return t.stop }
func isContentWord(t *term) bool { return !t.stop }

// addTerms widens and scores the chosen terms.
func (ix *Index) addTerms(terms []*term, chosen func(*term) bool, all *tallies) error {
	for _, t := range terms {
		if !chosen(t) {
			continue
		}
		if err := ix.widen(t); err != nil {
			return err
		}
		if err := ix.addTerm(t, all); err != nil {
			return err
		}
	}
	return nil
}

// needsStopWords reports whether the query has nothing else to go by. Its other words must have been scored.
func (p *parsed) needsStopWords() bool {
	if slices.ContainsFunc(p.terms, func(t *term) bool { return isContentWord(t) && t.idf > 0 }) {
		return false
	}
	return p.strict || !slices.ContainsFunc(p.terms, isContentWord)
}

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
	ix         *Index
	keep       func(*hit) bool
	wantsParts bool
	// scored is a heap of the notes that have not been looked up.
	scored tallies
	ready  []*hit // worst first
	chats  chatQueue
}

func (ix *Index) candidates(p *parsed, keep func(*hit) bool) (*candidates, error) {
	scored, err := ix.score(p)
	if err != nil {
		return nil, err
	}
	p.buildLookups()
	c := &candidates{ix: ix, keep: keep, wantsParts: p.wantsParts, scored: scored}
	heap.Init(&c.scored)
	if len(p.terms) == 0 {
		c.ready = ix.byDate(keep)
	}
	return c, nil
}

// next returns the best note that is left, or nil.
func (c *candidates) next() (*hit, error) {
	for c.topCouldBeNext() {
		if err := c.lookUpTop(); err != nil {
			return nil, err
		}
	}
	if c.chats.bid() > c.bidOfReady() {
		return c.chats.take(), nil
	}
	if len(c.ready) == 0 {
		return nil, nil
	}
	last := len(c.ready) - 1
	h := c.ready[last]
	c.ready = c.ready[:last]
	return h, nil
}

// topCouldBeNext relies on no prior being above 1: a note that is ready and beats the heap's top is next.
func (c *candidates) topCouldBeNext() bool {
	if len(c.scored) == 0 {
		return false
	}
	return c.scored[0].score > max(c.bidOfReady(), c.chats.bid())
}

func (c *candidates) bidOfReady() float64 {
	if len(c.ready) == 0 {
		return math.Inf(-1)
	}
	return c.ready[len(c.ready)-1].firstScore()
}

func (c *candidates) lookUpTop() error {
	top := c.scored[0]
	heap.Pop(&c.scored)
	id, err := c.ix.idOf(top.doc)
	if err != nil || id.line > 0 && !c.wantsParts {
		return err
	}
	h := c.ix.hitOf(id)
	if h == nil || !c.keep(h) {
		return nil
	}
	h.score, h.lengthRatio = top.score, top.length/c.ix.averageLength
	if h.isChat {
		c.chats.waiting = append(c.chats.waiting, h)
		return nil
	}
	at, _ := slices.BinarySearchFunc(c.ready, h, func(a, b *hit) int {
		return cmp.Compare(a.firstScore(), b.firstScore())
	})
	c.ready = slices.Insert(c.ready, at, h)
	return nil
}

func (ix *Index) idOf(doc int) (docID, error) {
	id, err := ix.reader.ExternalID(index.NewIndexInternalID(nil, uint64(doc)))
	return parseID(id), err
}

// hitOf returns nil for what has just gone.
func (ix *Index) hitOf(id docID) *hit {
	f := ix.snap.File(id.path)
	if f == nil {
		return nil
	}
	if chatnote.Is(f) {
		return &hit{file: f, prior: chatPrior, isChat: true}
	}
	if id.line == 0 {
		return &hit{file: f, prior: ix.prior(f)}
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

// firstScore is what a note is worth before it has been read.
func (h *hit) firstScore() float64 { return h.score * h.prior }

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
