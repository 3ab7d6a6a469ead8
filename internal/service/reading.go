package service

import (
	"context"

	"nexus/internal/reading/check"
	"nexus/internal/reading/history"
	"nexus/internal/reading/linkgraph"
	"nexus/internal/reading/page"
	"nexus/internal/reading/query"
	"nexus/search"
	"nexus/vault"
)

// Read returns a file, or one section of it.
func (s *Service) Read(ctx context.Context, r page.ReadRequest) (page.Page, error) {
	r.NoDotFiles = s.Door == HTTP
	return opening(ctx, s, r.Read)
}

// List returns the pages that pass a filter.
func (s *Service) List(ctx context.Context, r page.ListRequest) (page.Listing, error) {
	return readingNow(ctx, s, r.List)
}

// Links returns a file's links out and in, and its sources.
func (s *Service) Links(ctx context.Context, r linkgraph.LinksRequest) (linkgraph.Links, error) {
	return reading(ctx, s, r.Links)
}

// Graph returns the link graph of the wiki.
func (s *Service) Graph(ctx context.Context, r linkgraph.Request) (linkgraph.Graph, error) {
	return reading(ctx, s, r.Graph)
}

// Search ranks the notes for a question.
func (s *Service) Search(ctx context.Context, r query.Request) (search.Answer, error) {
	return searching(ctx, s, func(in query.Searcher) (search.Answer, error) { return in.Search(ctx, r) })
}

// SearchEach answers several queries from one snapshot.
func (s *Service) SearchEach(ctx context.Context, r query.EachRequest) ([]query.Outcome, error) {
	return searching(ctx, s, func(in query.Searcher) ([]query.Outcome, error) { return in.SearchEach(ctx, r) })
}

// ReviewPairs returns the pairs of pages that are most worth checking for contradictions.
func (s *Service) ReviewPairs(ctx context.Context, r query.PairsRequest) ([]query.Pair, error) {
	return searching(ctx, s, func(in query.Searcher) ([]query.Pair, error) { return in.Pairs(ctx, r) })
}

// Log returns the last entries that match.
func (s *Service) Log(ctx context.Context, r history.Request) (history.History, error) {
	return opening(ctx, s, func(v *vault.Vault) (history.History, error) { return r.Read(v, s.Now()) })
}

// Entry returns one entry with its diff.
func (s *Service) Entry(ctx context.Context, r history.EntryRequest) (history.History, error) {
	return opening(ctx, s, func(v *vault.Vault) (history.History, error) { return r.Read(ctx, v) })
}

// Lint checks the vault, or some pages and folders.
func (s *Service) Lint(ctx context.Context, r check.Request) (check.Report, error) {
	return reading(ctx, s, r.Check)
}
