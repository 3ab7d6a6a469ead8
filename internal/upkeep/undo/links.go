package undo

import (
	"slices"

	"nexus/internal/text/note"
	"nexus/internal/upkeep/refactor"
	"nexus/vault"
)

// mendLinks keeps the links that were written since the entry leading where they do.
func (u undo) mendLinks(before *vault.Snapshot) error {
	earlier := earlierLinks{undo: u, before: before, counts: map[string]map[string]int{}}
	mender := refactor.Mender{Before: before, Moves: u.moves, Done: u.restored, Leaves: earlier.has}
	if err := mender.Mend(u.p); err != nil {
		return err
	}
	isAsItWas := func(file, name string) bool { return u.restored[file] || earlier.has(file, name) }
	return refactor.KeepLinksBut(u.p, isAsItWas)
}

// earlierLinks are those in files that the entry left alone, and older than it.
// The undo gives them back the meaning that they had, be that none or two.
type earlierLinks struct {
	undo
	before *vault.Snapshot
	// counts holds for each file how many more links of a name it had at the entry than it has now.
	counts map[string]map[string]int
}

func (e earlierLinks) has(file, name string) bool {
	f := e.before.File(file)
	if f == nil || slices.Contains(e.entry.Paths(), file) {
		return false
	}
	if e.counts[file] == nil {
		e.counts[file] = map[string]int{}
		e.count(file, note.ParseFile(file, e.versions.Before(e.entry.ID, file)), +1)
		e.count(file, f.Note(), -1)
	}
	surplus, isNamed := e.counts[file][name]
	return isNamed && surplus >= 0
}

// count takes each value of a field for a name too, as a source or a relation is one.
func (e earlierLinks) count(file string, n *note.Note, step int) {
	for _, link := range n.Links {
		e.counts[file][link.Name()] += step
	}
	for _, field := range n.Fields {
		for _, value := range field.Values {
			e.counts[file][value] += step
		}
	}
}
