// Package activity condenses log entries into who did what, by project and agent.
package activity

import (
	"cmp"
	"slices"
	"strings"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/model/notekind"
	"nexus/internal/storage/action"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/filename"
	"nexus/schema"
	"nexus/vault"
)

// Between returns the entries from one moment up to, and not including, another.
func Between(history []vault.Entry, from, to time.Time) []*vault.Entry {
	var entries []*vault.Entry
	for i := range history {
		if e := &history[i]; !e.Time.Before(from) && e.Time.Before(to) {
			entries = append(entries, e)
		}
	}
	return entries
}

// Counts reports whether a line of an entry is somebody's work, unlike Nexus's
// own bookkeeping, a mended link or a ticked box.
func Counts(v *vault.Vault, e *vault.Entry, c logfile.Change) bool {
	if e.Agent == policy.Nexus || !c.Asked() || c.Kind == logfile.Accepted || action.Of(e.Action).OnlyRenames {
		return false
	}
	place := v.Schema.Layout.Place(c.Path)
	switch {
	case place == schema.Dated, place == schema.Log:
		return false
	case strings.HasPrefix(c.Path, "."): // outside Nexus, programs change their own settings there
		return e.Agent != policy.External
	}
	return true
}

// IsWork reports whether an entry tells of somebody's work.
func IsWork(v *vault.Vault, e *vault.Entry) bool {
	if action.Of(e.Action).IsWork || e.Foreign {
		return true
	}
	return slices.ContainsFunc(e.Changes, func(c logfile.Change) bool { return Counts(v, e, c) })
}

// ProjectOf returns the project that a changed file belongs to, or else the one that its writer worked on.
func ProjectOf(snap *vault.Snapshot, e *vault.Entry, file string) string {
	f := snap.File(file)
	if f != nil && f.IsNote() && f.Place != schema.Raw { // a source's fields are its author's
		return cmp.Or(f.Project(), e.Project)
	}
	return cmp.Or(snap.ProjectAt(file), e.Project)
}

// OnlySettles reports whether a line of an approval only marks the proposal's own note.
func OnlySettles(snap *vault.Snapshot, e *vault.Entry, c logfile.Change) bool {
	return action.Approve.Is(e.Action) && notekind.IsKept(snap, c.Path)
}

// Subject returns the file that an entry with changes is chiefly about.
func Subject(snap *vault.Snapshot, e *vault.Entry) string {
	for _, c := range e.Changes {
		if !OnlySettles(snap, e, c) {
			return c.Path
		}
	}
	return e.Changes[0].Path
}

// HasReason reports whether someone wrote an entry's message, which otherwise only names its files.
func HasReason(e *vault.Entry) bool { return e.Message != change.Describe(e.Changes) }

// Growth returns by how many wiki pages the entries grew the vault.
func Growth(v *vault.Vault, entries []*vault.Entry) (pages int) {
	for _, e := range entries {
		for _, c := range e.Changes {
			switch c.Kind {
			case logfile.Created:
				pages += pagesAt(v, c.Path)
			case logfile.Removed:
				pages -= pagesAt(v, c.Path)
			case logfile.Moved:
				pages += pagesAt(v, c.Path) - pagesAt(v, c.From)
			}
		}
	}
	return pages
}

// pagesAt returns 1 for the path of a wiki page, and 0 for any other.
func pagesAt(v *vault.Vault, file string) int {
	if filename.IsNote(file) && v.Schema.Layout.Place(file) == schema.Wiki {
		return 1
	}
	return 0
}
