package team

import (
	"cmp"
	"path"
	"strings"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/storage/store"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
	"nexus/vault"
)

// The folders under ops that only their verbs change.
const (
	lessonsFolder   = "lessons"
	tasksFolder     = "tasks"
	proposalsFolder = "proposals"
)

func folder(snap *vault.Snapshot, name string) string { return path.Join(snap.Schema.Layout.Ops, name) }

func notesIn(snap *vault.Snapshot, name string) []*vault.File {
	var notes []*vault.File
	for _, f := range snap.Under(folder(snap, name)) {
		if f.IsNote() && !f.Ignored && !store.IsConflictCopy(f.Path) {
			notes = append(notes, f)
		}
	}
	return notes
}

// IsRecord reports whether a note tells what was once said or asked for, and
// not what holds now: a hand-off, a lesson, a task or a proposal.
func IsRecord(snap *vault.Snapshot, file string) bool {
	return IsHandoffs(snap, file) || filename.Under(file, folder(snap, lessonsFolder)) ||
		filename.Under(file, folder(snap, tasksFolder)) || filename.Under(file, folder(snap, proposalsFolder))
}

// idOf gives a note that a person made by hand its name for an id.
func idOf(f *vault.File) string { return cmp.Or(f.Text("id"), filename.Stem(f.Path)) }

// newPath names a note after its id and first words, so that it steals no page's links.
func newPath(p *change.Plan, in, id, text string) string {
	first := strings.Fields(note.Flatten(text))
	slug := []rune(filename.Slug(strings.Join(first[:min(len(first), 6)], " ")))
	return p.Free(path.Join(folder(p.Before, in), strings.Trim(id+"-"+string(slug[:min(len(slug), 40)]), "-.")+".md"))
}

// pick finds the item with an id, or the only one whose id starts so.
func pick[T any](items []T, kind, id string, idOf func(T) string) (found T, err error) {
	id, matches := strings.TrimSpace(id), 0
	for _, item := range items {
		if idOf(item) == id {
			return item, nil
		} else if len(id) >= 4 && strings.HasPrefix(idOf(item), id) {
			found, matches = item, matches+1
		}
	}
	switch {
	case matches == 0:
		err = fault.New(fault.NotFound, "there is no %s %q", kind, id).WithHint("See nexus %s ls.", kind)
	case matches > 1:
		err = fault.New(fault.Usage, "%d %ss start with %q", matches, kind, id).WithHint("Give the whole id.")
	}
	return found, err
}

func setFields(p *change.Plan, file string, fields ...note.Pair) error {
	return p.Update(file, change.Granted, func(data []byte) ([]byte, error) { return note.SetAll(data, fields...) })
}

// sentence checks a short text that a verb was given.
func sentence(what, text string) (string, error) {
	switch text = note.OneLine(strings.TrimSpace(text)); {
	case text == "":
		return "", fault.New(fault.Usage, "%s is empty", what)
	case len(text) > 4<<10:
		return "", fault.New(fault.Invalid, "%s is over the limit of 4 KiB", what).WithHint("Put the text in a page, and name the page.")
	}
	return text, nil
}

// Live reports whether a page is still being worked from.
func Live(f *vault.File) bool {
	switch f.Status() {
	case "done", "archived", "cancelled", "completed", "superseded", "deprecated", "rejected":
		return false
	}
	return true
}
