package service

import (
	"strings"

	"nexus/internal/fault"
	"nexus/search"
)

// Search is a request for one or more searches with the same settings.
type Search struct {
	Queries []string
	// Like is a page to find related pages for.
	Like   string
	Filter Filter
	Limit  int
}

// Search answers each query from one snapshot. A query that is refused gets its
// error, and does not stop the others.
func (s *Service) Search(r Search, answered func(search.Answer, error) error) error {
	snap, err := s.Snapshot()
	if err != nil {
		return err
	}
	q := search.Query{Limit: r.Limit}
	if q.Filter, err = r.Filter.resolve(snap.Schema, s.Now()); err != nil {
		return err
	}
	if r.Like != "" {
		path, err := snap.Find(r.Like)
		if q.Like = snap.File(path); err != nil {
			return err
		}
	}
	index, err := search.Open(snap, search.Options{Progress: s.progress("indexing")})
	if err != nil {
		return err
	}
	// Answers wait until the index is closed: a slow reader of them must not hold others up.
	answers, errs := make([]search.Answer, len(r.Queries)), make([]error, len(r.Queries))
	for i, text := range r.Queries {
		q.Text = text
		answers[i], errs[i] = index.Search(q)
	}
	index.Close()
	for i := range answers {
		if err := answered(answers[i], errs[i]); err != nil {
			return err
		}
	}
	return nil
}

// SearchOne answers one query.
func (s *Service) SearchOne(text string, r Search) (answer search.Answer, err error) {
	if r.Queries = []string{text}; strings.TrimSpace(text) == "" && r.Like == "" {
		return answer, fault.New(fault.Usage, "there is nothing to search for").WithHint("Give a question, or --like PAGE. nexus ls lists by filters alone.")
	}
	err = s.Search(r, func(a search.Answer, err error) error { answer = a; return err })
	return answer, err
}
