package page

import (
	"time"

	"nexus/internal/reading/query"
	"nexus/schema"
	"nexus/vault"
)

// ListRequest asks for the wiki pages that pass a filter. With a folder, or All, it asks for any note.
type ListRequest struct {
	query.Filter
	All bool `json:"all,omitempty"`
	// Limit 0 means all.
	Limit int `json:"limit,omitempty"`
}

// Listed is one page of a listing.
type Listed struct {
	Path    string `json:"path"`
	Title   string `json:"title"`
	Type    string `json:"type"`
	Status  string `json:"status"`
	Summary string `json:"summary"`
}

// Listing is the answer of ls. Total counts the pages before any limit.
type Listing struct {
	Pages []Listed `json:"pages"`
	Total int      `json:"total"`
}

// List returns them, by path.
func (r ListRequest) List(snap *vault.Snapshot, now time.Time) (Listing, error) {
	filter, err := r.Resolve(snap.Schema, now)
	if err != nil {
		return Listing{}, err
	}
	listing := Listing{Pages: []Listed{}}
	for _, f := range snap.Files() {
		if !r.covers(f) || !filter.Match(f) {
			continue
		}
		listing.Total++
		if r.Limit <= 0 || listing.Total <= r.Limit {
			listing.Pages = append(listing.Pages, Listed{f.Path, f.Title(), f.Type(), f.Status(), f.Summary()})
		}
	}
	return listing, nil
}

// covers reports whether a file is of a kind that the request lists.
func (r ListRequest) covers(f *vault.File) bool {
	switch {
	case f.Ignored:
		return false
	case f.Place == schema.Wiki:
		return true
	}
	wantsAnyNote := r.All || len(r.In) > 0
	return wantsAnyNote && f.IsNote()
}
