package agenda

import (
	"cmp"
	"slices"
	"time"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/text/checklist"
)

// TickRequest marks one of today's objectives as done, or as open again.
type TickRequest struct {
	ID     string
	IsDone bool
	change.Options
}

// Plan changes its box in today's plan and daily note. One that is only carried gets its plan first.
func (r TickRequest) Plan(p *change.Plan) error {
	today := p.Before.Schema.Day(p.Now)
	objectives, err := Of(p.Before, p.Read, today)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(objectives, func(o checklist.Objective) bool { return o.ID() == r.ID })
	if i < 0 {
		return fault.New(fault.Conflict, "the plan has changed, and no longer has that objective")
	}
	o := objectives[i]
	p.Message = cmp.Or(p.Message, o.Text)
	if o.Carried > 0 && !hasPlan(p.Before, today) {
		if err := Open(p, today); err != nil {
			return err
		}
	}
	found, err := r.tickIn(p, notesOf(p, today)...)
	if err == nil && (!found || !r.IsDone) { // a tick where it came from would still count
		_, err = r.tickIn(p, append(notesOf(p, today.AddDate(0, 0, -o.Carried)), o.File)...)
	}
	return err
}

func notesOf(p *change.Plan, day time.Time) []string {
	files := []string{PlanPath(p.After.Snapshot, day)}
	if daily := DailyNote(p.Before, day); daily != nil {
		files = append(files, daily.Path)
	}
	return files
}

func (r TickRequest) tickIn(p *change.Plan, files ...string) (found bool, err error) {
	notes := reading{snap: p.After.Snapshot, read: p.Read}
	for _, file := range files {
		data, err := p.Read(file)
		if err != nil {
			return false, err
		}
		ticked, isThere := checklist.Tick(data, notes.parse(p.After.File(file)), r.ID, r.IsDone)
		if !isThere {
			continue
		}
		found = true
		if err := p.Put(file, ticked, change.Exact); err != nil {
			return false, err
		}
	}
	return found, notes.err
}
