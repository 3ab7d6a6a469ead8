package service

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"nexus/internal/change"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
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

// LogQuery selects entries. Limit 0 means all.
type LogQuery struct {
	By, In             []string
	Since, Until, Grep string
	Limit              int
}

// Log returns the last entries that match, oldest first.
func (s *Service) Log(q LogQuery) (History, error) {
	v, err := s.Open()
	if err != nil {
		return History{}, err
	}
	now := s.Now().In(v.Schema.Location)
	since, _, err := parseMoment(q.Since, now)
	if err != nil {
		return History{}, err
	}
	_, until, err := parseMoment(q.Until, now)
	if err != nil {
		return History{}, err
	}
	filter, grep, limit := search.Filter{By: q.By, In: q.In}, filename.Fold(q.Grep), q.Limit
	if limit > 0 {
		limit++
	}
	entries, err := v.Latest(limit, func(e *vault.Entry) bool {
		return !e.Time.Before(since) && (until.IsZero() || e.Time.Before(until)) && filter.MatchAgent(e.Agent) &&
			(len(q.In) == 0 || slices.ContainsFunc(e.Paths(), filter.MatchPath)) && (grep == "" || strings.Contains(filename.Fold(e.Message), grep))
	})
	history := History{Entries: []Logged{}, More: limit > 0 && len(entries) == limit}
	if history.More {
		entries = entries[1:]
	}
	for _, e := range entries {
		history.Entries = append(history.Entries, Logged{e, e.Paths()})
	}
	return history, err
}

const maxDiffBytes = 1 << 20

// Entry returns one entry with its diff.
func (s *Service) Entry(id string) (History, error) {
	v, err := s.Open()
	if err != nil {
		return History{}, err
	}
	e, err := v.FindEntry(id)
	if err != nil {
		return History{}, err
	}
	var diff strings.Builder
	versions := s.store().Versions()
	deadline := time.Now().Add(10 * time.Second)
	for i, c := range e.Changes {
		if diff.Len() > maxDiffBytes || time.Now().After(deadline) {
			fmt.Fprintf(&diff, "The diff is cut here; %s are left.\n", message.Count(len(e.Changes)-i, lang.Files))
			break
		}
		if c.Kind != logfile.Generated && c.Kind != logfile.Accepted {
			diff.WriteString(diffOf(versions, e, c))
		}
	}
	return History{Entries: []Logged{{*e, e.Paths()}}, Diff: diff.String()}, nil
}

func diffOf(stored *store.Versions, e *logfile.Entry, c logfile.Change) string {
	paths := [2]string{cmp.Or(c.From, c.Path), c.Path}
	var versions [2][]byte
	for i, rev := range []string{c.Old, c.New} {
		if rev == "" || c.Old == c.New {
			continue
		}
		var err error
		if versions[i], err = stored.Read(e.ID, paths[i], rev); err != nil {
			return fmt.Sprintf("No diff of %s at %s: %v\n", paths[i], rev, err)
		}
	}
	return change.Diff(paths[0], paths[1], versions[0], versions[1])
}
