// Package history reads the log: the entries that match, or one with its diff.
package history

import (
	"slices"
	"strings"
	"time"

	"nexus/internal/storage/logfile"
	"nexus/internal/text/arguments"
	"nexus/internal/text/filename"
	"nexus/internal/text/moment"
	"nexus/search"
	"nexus/vault"
)

// Logged is an entry, with the paths that it names.
type Logged struct {
	logfile.Entry
	Paths []string `json:"paths"`
}

// History is the answer of log. Diff is set for a single entry.
type History struct {
	Entries []Logged `json:"entries"`
	Diff    string   `json:"diff,omitempty"`
	// More is set when earlier entries match too.
	More bool `json:"more"`
}

// Request selects entries.
type Request struct {
	By    arguments.Texts `json:"by,omitempty"`
	In    arguments.Texts `json:"in,omitempty" jsonschema:"path or folder"`
	Since string          `json:"since,omitempty" jsonschema:"a date, or an age such as 3d"`
	Until string          `json:"until,omitempty"`
	Grep  string          `json:"grep,omitempty"`
	// Limit 0 means all.
	Limit int `json:"limit,omitempty"`
}

// Read returns the last entries that match, oldest first.
func (r Request) Read(v *vault.Vault, now time.Time) (History, error) {
	f, err := r.filter(now.In(v.Schema.Location))
	if err != nil {
		return History{}, err
	}
	if f.ofPages, err = entriesOfPages(v, r.In); err != nil {
		return History{}, err
	}
	wanted := r.Limit
	if r.Limit > 0 {
		wanted++ // which tells whether there are more
	}
	entries, err := v.Latest(wanted, f.matches)
	history := History{Entries: []Logged{}}
	if r.Limit > 0 && len(entries) > r.Limit {
		history.More = true
		entries = entries[1:]
	}
	for _, e := range entries {
		history.Entries = append(history.Entries, Logged{e, e.Paths()})
	}
	return history, err
}

// filter is a request with its dates read. What is zero in it lets every entry pass.
type filter struct {
	from, before time.Time
	scope        search.Filter
	foldedText   string
	// ofPages holds the ids of the entries that touched the pages in scope, under whichever name.
	ofPages map[string]bool
}

func (r Request) filter(now time.Time) (filter, error) {
	since, err := moment.Parse(r.Since, now, moment.Ago)
	if err != nil {
		return filter{}, err
	}
	until, err := moment.Parse(r.Until, now, moment.Ago)
	if err != nil {
		return filter{}, err
	}
	return filter{
		from:       since.Start,
		before:     until.End,
		scope:      search.Filter{By: r.By, In: r.In},
		foldedText: filename.Fold(r.Grep),
	}, nil
}

func (f filter) matches(e *vault.Entry) bool {
	isBy := f.scope.MatchAgent(e.Agent) || e.ApprovedBy != "" && f.scope.MatchAgent(e.ApprovedBy)
	return f.matchesTime(e.Time) && isBy && f.matchesPaths(e) && f.matchesText(e.Message)
}

func (f filter) matchesTime(t time.Time) bool {
	if t.Before(f.from) {
		return false
	}
	return f.before.IsZero() || t.Before(f.before)
}

func (f filter) matchesPaths(e *vault.Entry) bool {
	return len(f.scope.In) == 0 || f.ofPages[e.ID] || slices.ContainsFunc(e.Paths(), f.scope.MatchPath)
}

func (f filter) matchesText(text string) bool {
	return f.foldedText == "" || strings.Contains(filename.Fold(text), f.foldedText)
}
