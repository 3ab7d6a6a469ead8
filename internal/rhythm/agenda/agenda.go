// Package agenda reads and plans the objectives of a day, which are the owner's
// ordinary checkboxes in plans/DATE.md.
package agenda

import (
	"path"
	"time"

	"nexus/internal/change"
	"nexus/internal/text/checklist"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/vault"
)

// NotePath returns the note of a day in a folder of dated notes.
func NotePath(folder string, day time.Time) string {
	return path.Join(folder, day.Format(time.DateOnly)+".md")
}

// Previous returns the last day before day that has a note in a folder.
func Previous(snap *vault.Snapshot, folder string, day time.Time) (last time.Time, found bool) {
	for _, f := range snap.Under(folder) {
		if date, err := time.Parse(time.DateOnly, filename.Stem(f.Path)); err == nil && date.Before(day) && date.After(last) && f.Path == NotePath(folder, date) {
			last, found = date, true
		}
	}
	return last, found
}

// Days counts the days from one working day to another.
func Days(from, to time.Time) int { return int(to.Sub(from).Hours() / 24) }

// Reader returns a file's bytes, or nil if there is no file.
type Reader func(file string) ([]byte, error)

// Of returns a day's objectives. Where it has no plan, they are what the last plan left open.
func Of(snap *vault.Snapshot, read Reader, day time.Time) ([]checklist.Objective, error) {
	folder, planned := snap.Schema.Layout.Plans, day
	if snap.File(NotePath(folder, day)) == nil {
		var found bool
		if planned, found = Previous(snap, folder, day); !found {
			return nil, nil
		}
	}
	data, err := read(NotePath(folder, planned))
	if planned.Equal(day) {
		return checklist.Parse(data), err
	}
	return checklist.Carry(checklist.Parse(data), Days(planned, day)), err
}

// add plans objectives into a day's plan.
func add(p *change.Plan, day time.Time, objectives, settled []checklist.Objective) error {
	l := lang.Lang(p.Before.Schema.Language)
	return p.Update(NotePath(p.Before.Schema.Layout.Plans, day), change.Generated, func(data []byte) ([]byte, error) {
		if data == nil {
			data = []byte(l.Say("# Plan: %s\n\n", "# План: %s\n\n", l.LongDate(day)))
		}
		return checklist.Add(data, l, objectives, settled), nil
	})
}
