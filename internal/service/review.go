package service

import (
	"cmp"
	"slices"

	"nexus/internal/team"
	"nexus/schema"
	"nexus/search"
	"nexus/vault"
)

// Pair is two pages that speak of the same things.
type Pair struct {
	A, B  *vault.File
	worth float64
}

// ReviewPairs returns the pairs most worth checking for contradictions: a page
// that changed lately and one much like it, the more so if that one is older or by another agent.
func (s *Service) ReviewPairs(n int) ([]Pair, error) {
	snap, err := s.Snapshot()
	if err != nil {
		return nil, err
	}
	speaks := func(f *vault.File) bool {
		return f != nil && f.Place == schema.Wiki && f.Status() != "archived" && !team.IsHandoffs(snap, f.Path)
	}
	recent := slices.DeleteFunc(slices.Collect(snap.Pages()), func(f *vault.File) bool { return !speaks(f) })
	slices.SortStableFunc(recent, func(a, b *vault.File) int { return b.Updated().Compare(a.Updated()) })
	index, err := search.Open(snap, search.Options{})
	if err != nil {
		return nil, err
	}
	defer index.Close()
	var pairs []Pair
	for _, page := range recent[:min(len(recent), 3*n)] {
		answer, err := index.Search(search.Query{Like: page, Limit: 4})
		if err != nil {
			return nil, err
		}
		for _, hit := range answer.Results {
			pair := Pair{page, snap.File(hit.Path), hit.Score}
			if !speaks(pair.B) || slices.ContainsFunc(pairs, func(p Pair) bool { return p.A == pair.B && p.B == pair.A }) {
				continue
			}
			if pair.B.Updated().Before(page.Updated()) {
				pair.worth *= 1.25
			}
			if pair.B.Text("agent") != page.Text("agent") {
				pair.worth *= 1.25
			}
			pairs = append(pairs, pair)
		}
	}
	slices.SortStableFunc(pairs, func(a, b Pair) int { return cmp.Compare(b.worth, a.worth) })
	return pairs[:min(n, len(pairs))], nil
}
