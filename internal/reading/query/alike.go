package query

import (
	"cmp"
	"context"
	"slices"
	"time"

	"nexus/internal/fault"
	"nexus/internal/model/life"
	"nexus/internal/model/notekind"
	"nexus/internal/text/message"
	"nexus/internal/upkeep/ingest"
	"nexus/schema"
	"nexus/search"
	"nexus/vault"
)

// Of sources that come in together the first maxCompared are looked at, for at
// most maxRelated pages. Past the first surelyRelated, a page must be nearly as close as the best.
const maxCompared, maxRelated, surelyRelated = 10, 15, 5

// Related returns the wiki pages closest to new sources. It does not wait long for the index, since they are stored already.
func (s Searcher) Related(ctx context.Context, sources []ingest.Stored) ([]search.Result, error) {
	s.Options.Wait = 3 * time.Second
	index, err := search.OpenContext(ctx, s.Snapshot, s.Options)
	if err != nil {
		return nil, err
	}
	defer index.Close()
	var all []search.Result
	inWiki := search.Filter{In: s.Schema.Layout.Wiki}
	for _, source := range sources[:min(len(sources), maxCompared)] {
		found, err := index.Search(search.Query{Like: s.File(source.Path), Filter: inWiki, Limit: 2 * maxRelated})
		if err != nil {
			return nil, err
		}
		all = append(all, found.Results...)
	}
	slices.SortStableFunc(all, func(a, b search.Result) int { return cmp.Compare(b.Score, a.Score) })
	var related []search.Result
	for _, r := range all {
		isListed := slices.ContainsFunc(related, func(have search.Result) bool { return have.Path == r.Path })
		// A page that shares a word or two is not worth an agent's reading.
		isClose := len(related) < surelyRelated || r.Score >= all[0].Score/4
		if len(related) < maxRelated && !isListed && isClose && s.File(r.Path).Place == schema.Wiki {
			related = append(related, r)
		}
	}
	return related, nil
}

// Unrelated is the warning for an error of Related, which does not undo an ingest.
func Unrelated(err error) fault.Finding {
	const format = "related pages are not listed, because %v; try %s later"
	return fault.Warning("related", "", format, err, message.Verb("search").With("like", ""))
}

// PairsRequest asks for the pairs of pages that are most worth checking for contradictions.
type PairsRequest struct{ Limit int }

// Pair is two pages that speak of the same things.
type Pair struct {
	A, B  *vault.File
	worth float64
}

// Pairs returns pages that changed lately, each with one much like it, best first.
func (s Searcher) Pairs(ctx context.Context, r PairsRequest) ([]Pair, error) {
	recent := slices.DeleteFunc(slices.Collect(s.Pages()), func(f *vault.File) bool { return !s.makesClaims(f) })
	slices.SortStableFunc(recent, func(a, b *vault.File) int { return b.Updated().Compare(a.Updated()) })
	index, err := search.OpenContext(ctx, s.Snapshot, s.Options)
	if err != nil {
		return nil, err
	}
	defer index.Close()
	var pairs []Pair
	for _, page := range recent[:min(len(recent), 3*r.Limit)] {
		answer, err := index.Search(search.Query{Like: page, Limit: 4})
		if err != nil {
			return nil, err
		}
		for _, hit := range answer.Results {
			other := s.File(hit.Path)
			isListed := slices.ContainsFunc(pairs, func(p Pair) bool { return p.A == other && p.B == page })
			if s.makesClaims(other) && !isListed {
				pairs = append(pairs, Pair{page, other, hit.Score * likelyToDiffer(page, other)})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b Pair) int { return cmp.Compare(b.worth, a.worth) })
	return pairs[:min(r.Limit, len(pairs))], nil
}

func (s Searcher) makesClaims(f *vault.File) bool {
	return f != nil && f.Place == schema.Wiki && life.Of(f.Status()).Holds() && !notekind.IsHandoffs(s.Snapshot, f.Path)
}

// likelyToDiffer weighs a pair up if the other page is older, and if it is by another agent.
func likelyToDiffer(page, other *vault.File) float64 {
	weight := 1.0
	if other.Updated().Before(page.Updated()) {
		weight *= 1.25
	}
	if other.Text("agent") != page.Text("agent") {
		weight *= 1.25
	}
	return weight
}
