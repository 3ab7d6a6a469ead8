package undo

import (
	"slices"

	"nexus/internal/model/reference"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/refactor"
	"nexus/vault"
)

// mendLinks keeps the links that were written since the entry leading where they do,
// and has the older ones lead where they did.
func (u undo) mendLinks(before *vault.Snapshot) error {
	since, err := u.p.Before.History(u.entry.Time)
	if err != nil {
		return err
	}
	l := links{undo: u, before: before, since: since, surplus: map[string]map[string]int{}}
	mender := refactor.Mender{Before: before, Moves: u.moves, Done: u.restored, Leaves: l.comesRight}
	if err := mender.Mend(u.p); err != nil {
		return err
	}
	isAsItWas := func(file, name string) bool { return u.restored[file] || l.isOlder(file, name) }
	if err := refactor.KeepLinksBut(u.p, isAsItWas); err != nil {
		return err
	}
	return l.keepRestored()
}

// links tells those that are older than the entry from the later ones.
type links struct {
	undo
	before *vault.Snapshot
	since  []vault.Entry
	// surplus holds for each file how many more links of a name it had at the entry than it has now.
	surplus map[string]map[string]int
}

// comesRight reports whether the undo gives some links back the meaning that they had, be that none or two.
func (l links) comesRight(file, name string) bool {
	return l.isOlder(file, name) && len(l.laterFits(file, name)) == 0
}

// isOlder reports whether the links of a name stood in a file before the entry, which left the file alone.
func (l links) isOlder(file, name string) bool {
	f := l.before.File(file)
	if f == nil || slices.Contains(l.entry.Paths(), file) {
		return false
	}
	if l.surplus[file] == nil {
		l.surplus[file] = map[string]int{}
		l.count(file, note.ParseFile(file, l.versions.Before(l.entry.ID, file)), +1)
		l.count(file, f.Note(), -1)
	}
	surplus, isNamed := l.surplus[file][name]
	return isNamed && surplus >= 0
}

// count takes each value of a field for a name too, as a source or a relation is one.
func (l links) count(file string, n *note.Note, step int) {
	for _, link := range n.Links {
		l.surplus[file][link.Name()] += step
	}
	for _, field := range n.Fields {
		for _, value := range field.Values {
			l.surplus[file][value] += step
		}
	}
}

// laterFits returns the files that were made since the entry, and that a link may open after the undo.
func (l links) laterFits(from, name string) (later []string) {
	for _, f := range reference.Fits(l.p.After.Snapshot, from, name) {
		if len(l.p.After.Namesakes(f.Path)) > 1 && l.isLater(f.Path) {
			later = append(later, f.Path)
		}
	}
	return later
}

func (l links) isLater(file string) bool {
	movesIt := func(c logfile.Change) bool { return c.Kind == logfile.Moved && c.Path == file }
	hasThatMove := func(e vault.Entry) bool { return slices.ContainsFunc(e.Changes, movesIt) }
	wasMoved := slices.ContainsFunc(l.since, hasThatMove)
	isKnownToGit := l.before.File(file) != nil && !l.p.KeepsOut(file)
	return isKnownToGit && !wasMoved && l.versions.Before(l.entry.ID, file) == nil
}

// keepRestored lengthens the links that come back with a file's earlier bytes, where a later file would take them.
func (l links) keepRestored() error {
	var later []string
	for file := range l.restored {
		f := l.p.After.File(file)
		if f == nil {
			continue
		}
		for _, link := range reference.All(l.p.After.Snapshot, f) {
			later = append(later, l.laterFits(file, link.Name())...)
		}
	}
	without := l.p.After.Draft()
	for _, file := range later {
		without.Put(file, nil)
	}
	isNotRestored := func(file, _ string) bool { return !l.restored[file] }
	return refactor.Mender{Before: without.Snapshot, Arrived: later, Leaves: isNotRestored}.Mend(l.p)
}
