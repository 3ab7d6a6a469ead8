// Package notekind knows the notes that Nexus's verbs keep by where they lie: hand-offs, lessons, tasks and proposals.
package notekind

import (
	"path"
	"strings"

	"nexus/internal/storage/store"
	"nexus/internal/text/filename"
	"nexus/schema"
	"nexus/vault"
)

// Folder is one under ops that only its own verbs change.
type Folder string

// The folders. Handoffs has those of agents that work on no project.
const (
	Lessons   Folder = "lessons"
	Tasks     Folder = "tasks"
	Proposals Folder = "proposals"
	Handoffs  Folder = "handoffs"
	Usage     Folder = "usage"
)

// HandoffsSuffix ends the name of a note of hand-offs.
const HandoffsSuffix = "-handoffs.md"

// Path returns the folder's path from the vault's root.
func (f Folder) Path(layout *schema.Layout) string { return path.Join(layout.Ops, string(f)) }

// Holds reports whether a file lies in the folder.
func (f Folder) Holds(layout *schema.Layout, file string) bool {
	return filename.Under(file, f.Path(layout))
}

// In returns the folder's notes, without the copies that a merge left.
func (f Folder) In(snap *vault.Snapshot) []*vault.File {
	var notes []*vault.File
	for _, file := range snap.Under(f.Path(&snap.Schema.Layout)) {
		if file.IsNote() && !file.Ignored && !store.IsConflictCopy(file.Path) {
			notes = append(notes, file)
		}
	}
	return notes
}

// IsHandoffs reports whether a file is a note of hand-offs.
func IsHandoffs(snap *vault.Snapshot, file string) bool {
	if !strings.HasSuffix(file, HandoffsSuffix) {
		return false
	}
	layout := &snap.Schema.Layout
	isInProjectFolder := filename.Same(path.Dir(path.Dir(file)), layout.Projects)
	return isInProjectFolder || Handoffs.Holds(layout, file)
}

// IsKept reports whether a note is one of the four kinds, which tell what was once said or asked for,
// and not what holds now.
func IsKept(snap *vault.Snapshot, file string) bool {
	layout := &snap.Schema.Layout
	return IsHandoffs(snap, file) ||
		Lessons.Holds(layout, file) ||
		Tasks.Holds(layout, file) ||
		Proposals.Holds(layout, file)
}

// Concerns reports whether what is of one project concerns a reader who works on another, or on the same.
// What is of none concerns all, and all concerns a reader with none.
func Concerns(project, readers string) bool {
	return project == "" || readers == "" || project == readers || filename.Same(project, readers)
}
