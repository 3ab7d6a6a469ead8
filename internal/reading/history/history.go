// Package history reads the log: the entries that match, or one with its diff.
package history

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"nexus/internal/change"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/arguments"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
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
	matches, err := r.matcher(now.In(v.Schema.Location))
	if err != nil {
		return History{}, err
	}
	wanted := r.Limit
	if r.Limit > 0 {
		wanted++ // which tells whether there are more
	}
	entries, err := v.Latest(wanted, matches)
	history := History{Entries: []Logged{}, More: r.Limit > 0 && len(entries) > r.Limit}
	if history.More {
		entries = entries[1:]
	}
	for _, e := range entries {
		history.Entries = append(history.Entries, Logged{e, e.Paths()})
	}
	return history, err
}

func (r Request) matcher(now time.Time) (func(*vault.Entry) bool, error) {
	since, sinceErr := moment.Parse(r.Since, now, moment.Ago)
	until, untilErr := moment.Parse(r.Until, now, moment.Ago)
	filter := search.Filter{By: r.By, In: r.In}
	grep := filename.Fold(r.Grep)
	return func(e *vault.Entry) bool {
		return !e.Time.Before(since.Start) &&
			(until.End.IsZero() || e.Time.Before(until.End)) &&
			filter.MatchAgent(e.Agent) &&
			(len(r.In) == 0 || slices.ContainsFunc(e.Paths(), filter.MatchPath)) &&
			(grep == "" || strings.Contains(filename.Fold(e.Message), grep))
	}, cmp.Or(sinceErr, untilErr)
}

// EntryRequest asks for one entry with its diff.
type EntryRequest struct {
	ID string `json:"id"`
}

// A diff is cut once it is this large, or has taken this long.
const (
	maxDiffBytes = 1 << 20
	maxDiffTime  = 10 * time.Second
)

// Read returns it.
func (r EntryRequest) Read(ctx context.Context, v *vault.Vault) (History, error) {
	e, err := v.FindEntry(r.ID)
	if err != nil {
		return History{}, err
	}
	var diff strings.Builder
	versions := store.Store{Root: v.Root}.Versions()
	inTime, cancel := context.WithTimeout(ctx, maxDiffTime)
	defer cancel()
	for i, c := range e.Changes {
		if diff.Len() > maxDiffBytes || inTime.Err() != nil {
			fmt.Fprintf(&diff, "The diff is cut here; %s are left.\n", message.Count(len(e.Changes)-i, lang.Files))
			break
		}
		if c.Kind != logfile.Generated && c.Kind != logfile.Accepted {
			diff.WriteString(diffOf(versions, e, c))
		}
	}
	return History{Entries: []Logged{{*e, e.Paths()}}, Diff: diff.String()}, ctx.Err()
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
