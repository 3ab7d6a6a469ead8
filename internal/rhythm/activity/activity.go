// Package activity condenses log entries into who did what, by project and agent.
package activity

import (
	"cmp"
	"maps"
	"slices"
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
	if e.Agent == policy.Nexus || !c.Asked() || c.Kind == logfile.Accepted {
		return false
	}
	place := v.Schema.Layout.Place(c.Path)
	return place != schema.Dated && place != schema.Log && (c.Path[0] != '.' || place == schema.Steering && e.Agent != policy.External)
}

// IsWork reports whether an entry tells of somebody's work.
func IsWork(v *vault.Vault, e *vault.Entry) bool {
	return action.Of(e.Action).IsWork || e.Foreign || slices.ContainsFunc(e.Changes, func(c logfile.Change) bool { return Counts(v, e, c) })
}

// ProjectOf returns the project that a changed file belongs to, or else the one that its writer worked on.
func ProjectOf(snap *vault.Snapshot, e *vault.Entry, file string) string {
	if f := snap.File(file); f != nil && f.IsNote() && f.Place != schema.Raw {
		return cmp.Or(f.Project(), e.Project)
	}
	return cmp.Or(snap.ProjectAt(file), e.Project)
}

// File is all that one agent did to one file.
type File struct {
	// Path is where the file is now, as far as the entries tell.
	Path string
	// Kind is created if the agent made it, and otherwise what it did last.
	Kind  logfile.Kind
	Times int
}

// Work is what one agent did on one project.
type Work struct {
	Agent string
	// Files come with the most worked on first.
	Files []*File
	// Events are the entries that are told by their message, such as a finished task.
	Events []*vault.Entry
	// Why is the last entry about files that gave a reason.
	Why *vault.Entry

	entries map[*vault.Entry]bool
	files   map[string]*File
}

// Project is the work on one project. Work outside any has an empty name.
type Project struct {
	Name    string
	Work    []*Work
	Entries int
}

// Total is how many entries an agent made.
type Total struct {
	Agent   string
	Entries int
}

// Digest is a span of the log, with the busiest first.
type Digest struct {
	Projects []*Project
	Totals   []Total
}

// Of condenses entries, which come oldest first.
func Of(snap *vault.Snapshot, entries []*vault.Entry) Digest {
	work, totals := map[[2]string]*Work{}, map[string]int{}
	of := func(project string, e *vault.Entry) *Work {
		key := [2]string{project, cmp.Or(policy.Base(e.Agent), policy.External)}
		if work[key] == nil {
			work[key] = &Work{Agent: key[1], entries: map[*vault.Entry]bool{}, files: map[string]*File{}}
		}
		work[key].entries[e] = true
		return work[key]
	}
	movedTo := map[string]string{}
	// Going back in time, each move is known before the work that it renames.
	for _, e := range slices.Backward(entries) {
		if !IsWork(snap.Vault, e) {
			continue
		}
		totals[cmp.Or(policy.Base(e.Agent), policy.External)]++
		if e.Foreign || action.Of(e.Action).IsEvent {
			project := e.Project
			if len(e.Changes) > 0 {
				project = ProjectOf(snap, e, e.Changes[0].Path)
			}
			w := of(project, e)
			w.Events = append(w.Events, e)
			continue
		}
		explained := HasReason(e)
		for _, c := range e.Changes {
			now := cmp.Or(movedTo[c.Path], c.Path)
			if c.From != "" {
				movedTo[c.From] = now
			}
			if !Counts(snap.Vault, e, c) || settles(snap, e, c) {
				continue
			}
			w := of(ProjectOf(snap, e, now), e)
			w.add(c, now)
			if w.Why == nil && explained {
				w.Why = e
			}
		}
	}
	return collect(work, totals)
}

// settles reports whether a line of an approval only marks the proposal's own note.
func settles(snap *vault.Snapshot, e *vault.Entry, c logfile.Change) bool {
	return action.Approve.Is(e.Action) && notekind.IsKept(snap, c.Path)
}

// Subject returns the file that an entry with changes is chiefly about.
func Subject(snap *vault.Snapshot, e *vault.Entry) string {
	return e.Changes[max(0, slices.IndexFunc(e.Changes, func(c logfile.Change) bool { return !settles(snap, e, c) }))].Path
}

func (w *Work) add(c logfile.Change, path string) {
	f := w.files[path]
	if f == nil {
		f = &File{Path: path, Kind: c.Kind}
		w.files[path], w.Files = f, append(w.Files, f)
	}
	if f.Times++; c.Kind == logfile.Created && f.Kind != logfile.Removed {
		f.Kind = logfile.Created
	}
}

func collect(work map[[2]string]*Work, totals map[string]int) (d Digest) {
	projects := map[string]*Project{}
	for key, w := range work {
		if projects[key[0]] == nil {
			projects[key[0]] = &Project{Name: key[0]}
		}
		p := projects[key[0]]
		p.Work, p.Entries = append(p.Work, w), p.Entries+len(w.entries)
		slices.SortStableFunc(w.Files, func(a, b *File) int { return b.Times - a.Times })
	}
	outside := func(p *Project) int { return 1 - min(len(p.Name), 1) }
	d.Projects = slices.SortedFunc(maps.Values(projects), func(a, b *Project) int {
		return cmp.Or(outside(a)-outside(b), b.Entries-a.Entries, cmp.Compare(a.Name, b.Name))
	})
	for _, p := range d.Projects {
		slices.SortFunc(p.Work, func(a, b *Work) int { return cmp.Or(len(b.entries)-len(a.entries), cmp.Compare(a.Agent, b.Agent)) })
	}
	for agent, n := range totals {
		d.Totals = append(d.Totals, Total{agent, n})
	}
	slices.SortFunc(d.Totals, func(a, b Total) int { return cmp.Or(b.Entries-a.Entries, cmp.Compare(a.Agent, b.Agent)) })
	return d
}

// HasReason reports whether someone wrote an entry's message, which otherwise only names its files.
func HasReason(e *vault.Entry) bool { return e.Message != change.Describe(e.Changes) }

// Growth returns by how many wiki pages the entries grew the vault.
func Growth(v *vault.Vault, entries []*vault.Entry) (pages int) {
	isPage := func(file string) bool {
		return file != "" && filename.IsNote(file) && v.Schema.Layout.Place(file) == schema.Wiki
	}
	for _, e := range entries {
		for _, c := range e.Changes {
			switch {
			case c.Kind == logfile.Created && isPage(c.Path), c.Kind == logfile.Moved && isPage(c.Path) && !isPage(c.From):
				pages++
			case c.Kind == logfile.Removed && isPage(c.Path), c.Kind == logfile.Moved && !isPage(c.Path) && isPage(c.From):
				pages--
			}
		}
	}
	return pages
}
