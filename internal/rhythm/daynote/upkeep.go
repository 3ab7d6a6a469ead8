package daynote

import (
	"cmp"
	"time"

	"nexus/briefing"
	"nexus/internal/change"
	"nexus/internal/rhythm/agenda"
	"nexus/internal/rhythm/schedule"
	"nexus/internal/text/lang"
	"nexus/lint"
	"nexus/vault"
)

// upkeep is what this clone knows for a briefing: lint's findings, and the runs that went wrong.
type upkeep struct {
	vault *vault.Vault
	// day is the briefing's, and previous that of the one before.
	now, day, previous time.Time
	findings           []lint.Finding
	troubles           []schedule.Trouble
}

func gatherUpkeep(p *change.Plan, d briefing.Day) (upkeep, error) {
	v := p.Before.Vault
	findings, err := lint.Run(d.Snapshot)
	if err != nil {
		return upkeep{}, err
	}
	runs, err := schedule.State.Read(v.Root)
	if err != nil {
		return upkeep{}, err
	}
	noteMissed(&runs, v, p.Now)
	previous, _ := agenda.Previous(p.Before, v.Schema.Layout.Briefings, d.Date)
	return upkeep{
		vault:    v,
		now:      p.Now,
		day:      d.Date,
		previous: previous,
		findings: findings,
		troubles: runs.Untold(d.Date),
	}, nil
}

func (u upkeep) health() briefing.Health {
	h := briefing.Health{Findings: u.findings, IsNew: newSince(u.vault.Root, u.previous)}
	l := lang.Lang(u.vault.Schema.Language)
	for _, t := range u.troubles {
		h.Troubles = append(h.Troubles, briefing.Trouble{Job: string(t.Job), Date: t.Day, Error: t.ErrorIn(l)})
	}
	return h
}

// remember notes that the owner was told. The two records are apart, so one is kept even if the other fails.
func (u upkeep) remember() error {
	findingsErr := keepFindings(u.vault.Root, u.previous, u.day, u.findings)
	troublesErr := schedule.State.Update(u.vault.Root, func(runs *schedule.Runs) error {
		noteMissed(runs, u.vault, u.now)
		runs.Tell(u.troubles, u.day)
		return nil
	})
	return cmp.Or(findingsErr, troublesErr)
}
