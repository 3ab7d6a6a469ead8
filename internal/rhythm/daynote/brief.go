package daynote

import (
	"context"
	"slices"
	"time"

	"nexus/briefing"
	"nexus/internal/change"
	"nexus/internal/rhythm/agenda"
	"nexus/internal/storage/action"
	"nexus/internal/storage/store"
)

// Brief writes the morning briefing, and drafts the day's plan where there is none.
func (r Request) Brief(ctx context.Context, w change.Writer) (Note, error) {
	var told upkeep
	n, err := r.write(ctx, w, action.Brief, func(p *change.Plan, d briefing.Day) (_ string, err error) {
		told, err = gatherUpkeep(p, d)
		if err != nil {
			return "", err
		}
		return planBriefing(p, d, told.health())
	})
	if err != nil || r.DryRun {
		return n, err
	}
	return n, told.remember()
}

func planBriefing(p *change.Plan, d briefing.Day, health briefing.Health) (string, error) {
	if err := agenda.Open(p, d.Date); err != nil {
		return "", err
	}
	// The snapshot whose links lint has resolved is kept where the plan stays as it was.
	if writesPlan(p, d.Date) {
		d.Snapshot = p.After.Ignoring(p.Unpublished())
	}
	d.Late = sinceLastBriefing(d)
	text, err := briefing.Morning(d, health)
	if err != nil {
		return "", err
	}
	l := languageOf(p)
	file := agenda.PathToWrite(p, p.Before.Schema.Layout.Briefings, d.Date)
	return file, p.SetRegion(file, l.Say("Briefing: %s", "Сводка: %s", l.LongDate(d.Date)), text)
}

func writesPlan(p *change.Plan, day time.Time) bool {
	file := agenda.PlanPath(p.After.Snapshot, day)
	return p.Before.File(file) != p.After.File(file)
}

// sinceLastBriefing returns the ids of the entries that the previous briefing could not have known of.
func sinceLastBriefing(d briefing.Day) map[string]bool {
	folder := d.Snapshot.Schema.Layout.Briefings
	day, briefed := agenda.Previous(d.Snapshot, folder, d.Date)
	if !briefed {
		return nil
	}
	file := agenda.NotePath(d.Snapshot, folder, day)
	wroteIt := map[string]bool{}
	for i := range d.History {
		e := &d.History[i]
		if action.Brief.Is(e.Action) && slices.Contains(e.Paths(), file) {
			wroteIt[e.ID] = true
		}
	}
	ledger, _ := store.Store{Root: d.Snapshot.Root}.Ledger() // without git, time alone decides
	return ledger.ArrivedSince(wroteIt)
}
