// Package agenda reads and plans the objectives of a day, which are the owner's
// ordinary checkboxes in plans/DATE.md, and in a daily note if the vault has those.
package agenda

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"nexus/internal/change"
	"nexus/internal/model/sparename"
	"nexus/internal/text/checklist"
	"nexus/internal/text/filename"
	"nexus/internal/text/moment"
	"nexus/internal/text/note"
	"nexus/vault"
)

// UsualPath returns where the note of a day belongs in a folder of dated notes.
func UsualPath(folder string, day time.Time) string {
	return path.Join(folder, day.Format(time.DateOnly)+".md")
}

// NotePath returns where that note is, or would be.
func NotePath(snap *vault.Snapshot, folder string, day time.Time) string {
	return sparename.Found(snap, UsualPath(folder, day))
}

// PathToWrite returns where a plan writes that note. A link to the day's date waits for the owner's daily note.
func PathToWrite(p *change.Plan, folder string, day time.Time) string {
	snap, usual := p.After.Snapshot, UsualPath(folder, day)
	if isAwaited(snap, usual, day) {
		return sparename.Of(usual)
	}
	return sparename.ToWrite(snap, usual)
}

// Previous returns the last day before day that has a note in a folder.
func Previous(snap *vault.Snapshot, folder string, day time.Time) (last time.Time, found bool) {
	for _, f := range snap.Under(folder) {
		date, err := time.Parse(time.DateOnly, sparename.UsualStem(f.Path))
		if err != nil || f.Path != NotePath(snap, folder, date) {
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

// PlanPath returns the note of a day's objectives.
func PlanPath(snap *vault.Snapshot, day time.Time) string {
	return NotePath(snap, snap.Schema.Layout.Plans, day)
}

func hasPlan(snap *vault.Snapshot, day time.Time) bool { return snap.File(PlanPath(snap, day)) != nil }

// isAwaited reports whether a file would catch links to a daily note that the owner has yet to write.
func isAwaited(snap *vault.Snapshot, file string, day time.Time) bool {
	layout := &snap.Schema.Layout
	if layout.Daily == "" || snap.File(file) != nil || DailyNote(snap, day) != nil {
		return false
	}
	dailyName := path.Base(moment.Format(layout.DailyFormat).Globs(day)[0])
	isWaiting := func(from *vault.File) bool {
		return slices.ContainsFunc(from.Note().Links, func(link note.Link) bool {
			return filename.TrimMD(link.Name()) == dailyName
		})
	}
	return dailyName == filename.Stem(file) && slices.ContainsFunc(snap.Files(), isWaiting)
}

// DailyNote returns the owner's own note of a day, or nil.
func DailyNote(snap *vault.Snapshot, day time.Time) *vault.File {
	layout := &snap.Schema.Layout
	if layout.Daily == "" {
		return nil
	}
	patterns := moment.Format(layout.DailyFormat).Globs(day)
	if !strings.Contains(patterns[0], "*") {
		return snap.File(path.Join(layout.Daily, patterns[0]+".md"))
	}
	files := snap.Files()
	if layout.Daily != "." {
		files = snap.Under(layout.Daily)
	}
	for _, f := range files {
		for _, pattern := range patterns {
			if fits, _ := path.Match(pattern+".md", strings.TrimPrefix(f.Path, layout.Daily+"/")); fits {
				return f
			}
		}
	}
	return nil
}

// NoteOf returns the note in which a day's objectives are most likely to be found, or nil.
func NoteOf(snap *vault.Snapshot, day time.Time) *vault.File {
	return cmp.Or(snap.File(PlanPath(snap, day)), DailyNote(snap, day))
}

// dailyWindow is how many days back a daily note still has objectives. What is open in an older one was given up.
const dailyWindow = 7

// Of returns a day's objectives: those of its plan and its daily note.
// Where it has no plan, what the last plan and the daily notes since then left open takes its place.
func Of(snap *vault.Snapshot, read Reader, day time.Time) ([]checklist.Objective, error) {
	r := reading{snap: snap, read: read}
	since, hasAny := Previous(snap, snap.Schema.Layout.Plans, day.AddDate(0, 0, 1))
	var objectives []checklist.Objective
	if hasAny {
		objectives = r.parse(snap.File(PlanPath(snap, since)))
	}
	for ago := dailyWindow; ago >= 0; ago-- {
		then := day.AddDate(0, 0, -ago)
		if then.Before(since) {
			continue
		}
		if daily := DailyNote(snap, then); daily != nil {
			objectives = checklist.Join(carriedTo(objectives, since, then), r.parse(daily))
			since = then
		}
	}
	objectives = carriedTo(objectives, since, day)
	r.settleByOrigin(objectives, day)
	return objectives, r.err
}

func carriedTo(objectives []checklist.Objective, from, to time.Time) []checklist.Objective {
	if from.Equal(to) {
		return objectives
	}
	return checklist.Carry(objectives, Days(from, to))
}

// reading keeps its first error.
type reading struct {
	snap *vault.Snapshot
	read Reader
	err  error
}

func (r *reading) parse(f *vault.File) []checklist.Objective {
	if f == nil || f.Ignored && !filename.Under(f.Path, r.snap.Schema.Layout.Plans) {
		return nil
	}
	data, err := r.read(f.Path)
	r.err = cmp.Or(r.err, err)
	objectives := checklist.Parse(data)
	carried := objectives
	if len(objectives) > 0 && !filename.Under(f.Path, r.snap.Schema.Layout.Plans) {
		carried = checklist.Parse(r.asInPlan(f, data))
	}
	for i := range min(len(objectives), len(carried)) {
		carried[i].File, carried[i].Opening = f.Path, objectives[i].Opening
	}
	return carried
}

// asInPlan gives the whole path in each link of a daily note that would lead elsewhere from a plan.
func (r *reading) asInPlan(f *vault.File, data []byte) []byte {
	plan := PlanPath(r.snap, time.Time{})
	relinked, err := note.Relink(f.Path, data, func(link note.Link) note.Retarget {
		meant, _ := r.snap.Resolve(f.Path, link.Name())
		if opened, _ := r.snap.Resolve(plan, link.Name()); meant == nil || opened == meant || link.Field != "" {
			return note.Retarget{}
		}
		if link.Form == note.Wiki {
			return note.Retarget{Name: filename.TrimMD(meant.Path)}
		}
		return note.Retarget{Name: meant.Path}
	})
	r.err = cmp.Or(r.err, err)
	return relinked
}

// settleByOrigin settles each carried objective that the owner has ticked in the daily note which it came from.
func (r *reading) settleByOrigin(objectives []checklist.Objective, day time.Time) {
	origins := map[int][]checklist.Objective{} // by how many days ago
	for i, o := range objectives {
		if !o.Open() || o.Carried == 0 {
			continue
		}
		if _, isRead := origins[o.Carried]; !isRead {
			origins[o.Carried] = r.parse(DailyNote(r.snap, day.AddDate(0, 0, -o.Carried)))
		}
		for _, first := range origins[o.Carried] {
			if first.Key() == o.Key() {
				objectives[i].Done, objectives[i].Dropped = first.Done, first.Dropped
			}
		}
	}
}
