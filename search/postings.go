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

	"nexus/vault"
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
	postings, err := ix.reader.TermFieldReader(context.Background(), []byte(form), field, true, true, false)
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
		visit(int(binary.BigEndian.Uint64(p.ID)), float64(p.Freq), math.Round(1/(p.Norm*p.Norm)))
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
	doc                            int
	score, frequency, length, best float64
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
			n.frequency, n.length, n.best = n.frequency+share*frequency, length, max(n.best, share)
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
		notes += all.at(doc).best
	}
	t.idf = t.weight * ix.idf(max(notes, 1))
	for _, doc := range docs {
		n := all.at(doc)
		n.score += t.idf * saturate(n.frequency, n.length/ix.averageLength)
		n.frequency, n.best = 0, 0
	}
	for form, share := range t.forms {
		if share < 1 {
			continue
		}
		if err := ix.each(nameField, form, func(doc int, _, length float64) { all.at(doc).score += nameWeight * t.idf / length }); err != nil {
			return err
		}
	}
	return nil
}

// score is the first pass: BM25 of every note that has a term.
func (ix *Index) score(p *parsed) (tallies, error) {
	ix.corrections = 0
	all := make(tallies, 0, ix.notes)
	matched := false
	// Stop words count only when the query has nothing else to go by.
	for _, stop := range []bool{false, true} {
		for _, t := range p.terms {
			if t.stop != stop || stop && (matched || !p.strict && slices.ContainsFunc(p.terms, func(t *term) bool { return !t.stop })) {
				continue
			}
			if err := ix.widen(t); err != nil {
				return nil, err
			}
			if err := ix.addTerm(t, &all); err != nil {
				return nil, err
			}
			matched = matched || !stop && t.idf > 0
		}
	}
	required := slices.Concat(p.phrases...)
	if !p.strict {
		required = nil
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
	return slices.DeleteFunc(all, func(n tally) bool { return n.score == 0 || n.banned || n.phraseTerms < len(required) }), nil
}

func (t tallies) Len() int           { return len(t) }
func (t tallies) Less(i, j int) bool { return t[i].score > t[j].score }
func (t tallies) Swap(i, j int)      { t[i], t[j] = t[j], t[i] }
func (t *tallies) Push(any)          { panic("search: the heap only shrinks") }
func (t *tallies) Pop() any          { *t = (*t)[:len(*t)-1]; return nil }

// candidates returns a function that gives the notes which keep accepts, best
// first and then nil. A note is looked up only when it could be the next one.
func (ix *Index) candidates(p *parsed, keep func(*vault.File) bool) (func() (*hit, error), error) {
	all, err := ix.score(p)
	p.seal()
	heap.Init(&all)
	var ready []*hit // worst first
	if len(p.terms) == 0 {
		ready = ix.byDate(keep)
	}
	return func() (*hit, error) {
		// No prior is above 1, so a note that is ready and beats the heap's top is next.
		for len(all) > 0 && (len(ready) == 0 || all[0].score > ready[len(ready)-1].score*ready[len(ready)-1].prior) {
			n := all[0]
			heap.Pop(&all)
			id, err := ix.reader.ExternalID(index.NewIndexInternalID(nil, uint64(n.doc)))
			if err != nil {
				return nil, err
			}
			if f := ix.snap.File(parseID(id).path); f != nil && keep(f) {
				h := &hit{file: f, score: n.score, prior: prior(f), lengthRatio: n.length / ix.averageLength}
				at, _ := slices.BinarySearchFunc(ready, h, func(a, b *hit) int { return cmp.Compare(a.score*a.prior, b.score*b.prior) })
				ready = slices.Insert(ready, at, h)
			}
		}
		if len(ready) == 0 {
			return nil, nil
		}
		h := ready[len(ready)-1]
		ready = ready[:len(ready)-1]
		return h, nil
	}, err
}

// byDate serves a query of filters alone, with the newest note last.
func (ix *Index) byDate(keep func(*vault.File) bool) []*hit {
	var hits []*hit
	for _, f := range slices.Backward(ix.files) {
		if keep(f) {
			hits = append(hits, &hit{file: f})
		}
	}
	slices.SortStableFunc(hits, func(a, b *hit) int { return a.file.Updated().Compare(b.file.Updated()) })
	return hits
}
