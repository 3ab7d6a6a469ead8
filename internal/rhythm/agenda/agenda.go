// Package agenda reads and plans the objectives of a day, which are the owner's
// ordinary checkboxes in plans/DATE.md.
package agenda

import (
	"path"
	"time"

	"nexus/internal/text/checklist"
	"nexus/internal/text/filename"
	"nexus/vault"
)

// NotePath returns the note of a day in a folder of dated notes.
func NotePath(folder string, day time.Time) string {
	return path.Join(folder, day.Format(time.DateOnly)+".md")
}

// Previous returns the last day before day that has a note in a folder.
func Previous(snap *vault.Snapshot, folder string, day time.Time) (last time.Time, found bool) {
	for _, f := range snap.Under(folder) {
		date, err := time.Parse(time.DateOnly, filename.Stem(f.Path))
		if err != nil || f.Path != NotePath(folder, date) {
			continue
		}
		if date.Before(day) && date.After(last) {
			last, found = date, true
		}
	}
	return last, found
}

// Days counts the days from one working day to another.
func Days(from, to time.Time) int { return int(to.Sub(from).Hours() / 24) }

// Reader returns a file's bytes, or nil if there is no file.
type Reader func(file string) ([]byte, error)

// PlanDay returns the day whose plan holds a day's objectives: that day, or else the last one with a plan.
func PlanDay(snap *vault.Snapshot, day time.Time) (planned time.Time, found bool) {
	if hasPlan(snap, day) {
		return day, true
	}
	return Previous(snap, snap.Schema.Layout.Plans, day)
}

// PlanPath returns the note of a day's objectives.
func PlanPath(snap *vault.Snapshot, day time.Time) string {
	return NotePath(snap.Schema.Layout.Plans, day)
}

func hasPlan(snap *vault.Snapshot, day time.Time) bool { return snap.File(PlanPath(snap, day)) != nil }

// Of returns a day's objectives. Where it has no plan, they are what the last plan left open.
func Of(snap *vault.Snapshot, read Reader, day time.Time) ([]checklist.Objective, error) {
	planned, found := PlanDay(snap, day)
	if !found {
		return nil, nil
	}
	data, err := read(PlanPath(snap, planned))
	if err != nil {
		return nil, err
	}
	objectives := checklist.Parse(data)
	if planned.Equal(day) {
		return objectives, nil
	}
	return checklist.Carry(objectives, Days(planned, day)), nil
}
