package search

import (
	"cmp"
	"slices"
	"strings"

	"nexus/internal/memory/record"
	"nexus/internal/model/succession"
	"nexus/vault"
)

// claimTerm is in the name field of each note that says it replaces another. No word gives it.
const claimTerm = " replaces"

// readSuccession asks the index which notes to look at, and so spares a look at all.
func (ix *Index) readSuccession() (succession.Table, error) {
	var docs []int
	collect := func(doc int, _, _ float64) { docs = append(docs, doc) }
	if err := ix.postings.Each(nameField, claimTerm, collect); err != nil {
		return succession.Table{}, err
	}
	var claimants []*vault.File
	for _, doc := range docs {
		id, err := ix.idOf(doc)
		if err != nil {
			return succession.Table{}, err
		}
		if f := ix.snap.File(id.path); f != nil {
			claimants = append(claimants, f)
		}
	}
	slices.SortFunc(claimants, func(a, b *vault.File) int { return strings.Compare(a.Path, b.Path) })
	return succession.Among(ix.snap, slices.Values(claimants)), nil
}

// arrangement puts hits in the order of their scores, but that nothing comes before what is newer in its place.
type arrangement struct {
	ix    *Index
	query *parsed
	keep  func(*hit) bool
	found map[identity]*hit
	// placed tells which hits are in order already.
	placed map[identity]bool
	order  []*hit
}

// identity is the same for two hits of one thing, as when a record was said twice.
type identity struct {
	file *vault.File
	line int
}

func (h *hit) identity() identity {
	if h.item == nil {
		return identity{file: h.file}
	}
	return identity{h.file, h.item.line}
}

// arrange takes hits that come best first, and stops once it has more than limit.
// It adds a successor or a newer record that lacks the words of the query, if keep accepts it.
func (ix *Index) arrange(hits []*hit, p *parsed, keep func(*hit) bool, limit int) []*hit {
	a := &arrangement{ix: ix, query: p, keep: keep, found: map[identity]*hit{}, placed: map[identity]bool{}}
	for _, h := range slices.Backward(hits) {
		a.found[h.identity()] = h
	}
	for _, h := range hits {
		if len(a.order) > limit {
			break
		}
		if !a.placed[h.identity()] {
			a.place(h.score, a.around(h))
		}
	}
	return a.order
}

// place gives a group the score of the hit that brought it in, so that the scores still fall.
func (a *arrangement) place(score float64, group []*hit) {
	for _, h := range group {
		if h != nil && !a.placed[h.identity()] {
			h.score = score
			a.placed[h.identity()] = true
			a.order = append(a.order, h)
		}
	}
}

// around returns a hit among those that must stand beside it.
func (a *arrangement) around(h *hit) (group []*hit) {
	switch {
	case h.item == nil:
		for _, heir := range a.ix.succession.Heirs(h.file) {
			group = append(group, a.hitOf(&hit{file: heir}))
		}
	case h.item.record != nil:
		for _, r := range a.onSubject(h) {
			group = append(group, a.hitOf(a.ix.hitOfRecord(r)))
		}
	case h.item.entry != "":
		group = a.saidLater(h)
	}
	return append(group, h)
}

// saidLater returns what was said after a hit and matches nearly as well, newest first.
func (a *arrangement) saidLater(h *hit) (later []*hit) {
	const nearlyAsWell = 0.85
	for _, other := range a.found {
		if other.item != nil && other.item.said.After(h.item.said) && other.score >= nearlyAsWell*h.score {
			later = append(later, other)
		}
	}
	slices.SortFunc(later, func(x, y *hit) int { return cmp.Or(y.item.said.Compare(x.item.said), bestFirst(x, y)) })
	return later
}

// onSubject returns what stands in a record's place with what is newer on its subject, and what is older and a hit too.
func (a *arrangement) onSubject(h *hit) []*record.Record {
	heir := h.item.record.Heir()
	if heir == nil {
		return nil
	}
	book, _ := a.ix.items.book() // the hit came from it
	if len(a.order) >= record.MaxGrouped {
		return []*record.Record{heir}
	}
	share := func(r *record.Record) float64 {
		if other := a.found[a.ix.hitOfRecord(r).identity()]; other != nil {
			return other.score / h.score
		}
		return 0
	}
	return slices.DeleteFunc(book.OnSubjectOfAnswer(heir, a.query.text, share), func(r *record.Record) bool {
		return r != heir && !r.IsNewerThan(heir) && share(r) == 0
	})
}

// hitOf returns the hit that the search found of the same thing, or else h once it is read.
// It is nil for one to leave out.
func (a *arrangement) hitOf(h *hit) *hit {
	if found := a.found[h.identity()]; found != nil {
		return found
	}
	if h.file == nil || h.file.Ignored || !a.keep(h) {
		return nil
	}
	h.read(a.ix.snap, a.query)
	if h.isBanned {
		return nil
	}
	return h
}

func (ix *Index) hitOfRecord(r *record.Record) *hit {
	it := ix.items.ofRecord(r)
	return &hit{file: ix.snap.File(r.Path), item: it, prior: it.prior()}
}
