package daynote

import (
	"cmp"
	"context"
	"slices"
	"time"

	"nexus/briefing"
	"nexus/internal/change"
	"nexus/internal/rhythm/agenda"
	"nexus/internal/rhythm/schedule"
	"nexus/internal/storage/action"
	"nexus/internal/storage/store"
	"nexus/internal/text/lang"
	"nexus/lint"
	"nexus/vault"
)

// Brief writes the morning briefing, and drafts the day's plan where there is none.
func (r Request) Brief(ctx context.Context, w change.Writer) (Note, error) {
	var told upkeep
	n, err := r.write(ctx, w, action.Brief, func(p *change.Plan, d briefing.Day) (_ string, err error) {
		if told, err = gatherUpkeep(p, d); err != nil {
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
	layout := &p.Before.Schema.Layout
	if err := agenda.Open(p, d.Date); err != nil {
		return "", err
	}
	// Otherwise the snapshot whose links lint has resolved will do: a day with no plan has the drafted objectives.
	plan := agenda.NotePath(layout.Plans, d.Date)
	if before := p.Before.File(plan); before != nil && before != p.After.File(plan) {
		d.Snapshot = p.After.Ignoring(p.Unpublished())
	}
	d.Late = sinceLastBriefing(d)
	text, err := briefing.Morning(d, health)
	if err != nil {
		return "", err
	}
	l := lang.Lang(p.Before.Schema.Language)
	file := agenda.NotePath(layout.Briefings, d.Date)
	return file, p.SetRegion(file, l.Say("Briefing: %s", "Сводка: %s", l.LongDate(d.Date)), text)
}

// sinceLastBriefing returns the ids of the entries that the previous briefing could not have known of.
func sinceLastBriefing(d briefing.Day) map[string]bool {
	folder := d.Snapshot.Schema.Layout.Briefings
	day, briefed := agenda.Previous(d.Snapshot, folder, d.Date)
	if !briefed {
		return nil
	}
	file := agenda.NotePath(folder, day)
	wroteIt := map[string]bool{}
	for i := range d.History {
		if e := &d.History[i]; action.Brief.Is(e.Action) && slices.Contains(e.Paths(), file) {
			wroteIt[e.ID] = true
		}
	}
	ledger, _ := store.Store{Root: d.Snapshot.Root}.Ledger() // without git, time alone decides
	return ledger.ArrivedSince(wroteIt)
}

// upkeep is what this clone knows for a briefing: lint's findings, and the runs that went wrong.
type upkeep struct {
	vault *vault.Vault
	// day is the briefing's, and previous that of the one before.
	now, day, previous time.Time
	findings           []lint.Finding
	troubles           []schedule.Trouble
}

func gatherUpkeep(p *change.Plan, d briefing.Day) (u upkeep, err error) {
	u = upkeep{vault: p.Before.Vault, now: p.Now, day: d.Date}
	u.previous, _ = agenda.Previous(p.Before, p.Before.Schema.Layout.Briefings, d.Date)
	if u.findings, err = lint.Run(d.Snapshot); err != nil {
		return u, err
	}
	runs, err := schedule.State.Read(u.vault.Root)
	noteMissed(&runs, u.vault, u.now)
	u.troubles = runs.Untold(d.Date)
	return u, err
}

func (u upkeep) health() briefing.Health {
	h := briefing.Health{Findings: u.findings, IsNew: newSince(u.vault.Root, u.previous)}
	l := lang.Lang(u.vault.Schema.Language)
	for _, t := range u.troubles {
		why := l.Say(t.Error, cmp.Or(t.Russian, t.Error))
		h.Troubles = append(h.Troubles, briefing.Trouble{Job: string(t.Job), Date: t.Day, Error: why})
	}
	return h
}

// remember notes that the owner was told.
func (u upkeep) remember() error {
	keepErr := keepFindings(u.vault.Root, u.previous, u.day, u.findings)
	return cmp.Or(keepErr, schedule.State.Update(u.vault.Root, func(runs *schedule.Runs) error {
		noteMissed(runs, u.vault, u.now)
		runs.Tell(u.troubles, u.day)
		return nil
	}))
}
