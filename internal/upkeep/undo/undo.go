// Package undo reverses an entry of the log, as a new one.
package undo

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/storage/action"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
)

// Request asks for the reverse of an entry.
type Request struct {
	ID string `json:"id"`
	change.ZonedOptions
}

// Plan plans the reverse. What Nexus generated is generated anew,
// and a mended file that has changed since has its links mended back.
func (r Request) Plan(p *change.Plan) error {
	e, err := p.Before.FindEntry(r.ID)
	if err != nil {
		return err
	}
	u := newUndo(p, e)
	if !IsPossible(e) {
		return fault.New(fault.Invalid, "entry %s (%s) has no change that can be undone", e.ID, e.Action).
			WithHint("%s shows it.", message.Verb("log").On("id", e.ID))
	}
	p.Message = cmp.Or(p.Message, fmt.Sprintf("Undo %s: %s", e.ID, e.Subject()))
	p.Undoes = true
	if u.appendedSection() {
		return u.takeSectionOut()
	}
	before := p.After.Draft()
	if err := u.check(); err != nil {
		return err
	}
	// What was moved steps aside first, since two may have swapped names.
	if err := u.clear(); err != nil {
		return err
	}
	if err := u.restore(); err != nil {
		return err
	}
	return u.mendLinks(before.Snapshot)
}

// IsPossible reports whether an entry has a change of a kind that can be reversed.
func IsPossible(e *logfile.Entry) bool {
	return !action.Of(e.Action).Adopts && (len(e.Folders) > 0 || slices.ContainsFunc(e.Changes, isReversible))
}

func isReversible(c logfile.Change) bool {
	return c.Kind != logfile.Generated && c.Kind != logfile.Accepted
}

// undo is the reverse of one entry, as it is planned.
type undo struct {
	p     *change.Plan
	entry *logfile.Entry
	// lines are those of the entry that are reversed one by one.
	lines    []logfile.Change
	versions *store.Versions
	// vacated holds the paths that the entry filled, and that the undo frees.
	vacated map[string]bool
	// moves holds where each file goes back to, and restored the files that get their earlier bytes.
	moves    map[string]string
	restored map[string]bool
}

func newUndo(p *change.Plan, e *logfile.Entry) undo {
	u := undo{
		p:        p,
		entry:    e,
		versions: store.Store{Root: p.Before.Root}.Versions(),
		vacated:  map[string]bool{},
		moves:    map[string]string{},
		restored: map[string]bool{},
	}
	for _, c := range e.Changes {
		if !isReversible(c) || u.rodeAlong(c) {
			continue
		}
		u.lines = append(u.lines, c)
		if c.Kind == logfile.Created || c.Kind == logfile.Moved {
			u.vacated[c.Path] = true
		}
	}
	return u
}

// rodeAlong reports whether a line is of a hidden file that went with its folder, and so goes back with it.
func (u undo) rodeAlong(c logfile.Change) bool {
	if c.Kind != logfile.Moved || c.Old != c.New {
		return false
	}
	return slices.ContainsFunc(u.entry.Folders, func(f logfile.Folder) bool {
		rest, inside := strings.CutPrefix(c.Path, f.To+"/")
		return inside && filename.Hidden(rest) && c.From == f.From+"/"+rest
	})
}

func (u undo) movesFiles() bool {
	return len(u.entry.Folders) > 0 || slices.ContainsFunc(u.lines, func(c logfile.Change) bool { return c.From != "" })
}

func (u undo) eachLine(step func(logfile.Change) error) error {
	for _, c := range u.lines {
		if err := step(c); err != nil {
			return err
		}
	}
	return nil
}
