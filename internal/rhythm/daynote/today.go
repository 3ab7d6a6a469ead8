package daynote

import (
	"time"

	"nexus/internal/rhythm/agenda"
	"nexus/internal/rhythm/nudge"
	"nexus/internal/team/proposal"
	"nexus/internal/text/checklist"
	"nexus/vault"
)

// TodayRequest asks for the owner's day at a glance.
type TodayRequest struct{}

// Today is the working day, and what waits in it.
type Today struct {
	Day time.Time
	// Briefing is the text of the latest one, and BriefingPath its note. Both are empty before the first.
	Briefing     []byte
	BriefingPath string
	// PlanPath is the note that holds the Objectives, or would.
	PlanPath   string
	Objectives []checklist.Objective
	// Proposals are the oldest that wait, with their diffs, and Nudges the best.
	Proposals []proposal.Proposal
	Nudges    []nudge.Nudge
}

const maxProposals, maxNudges = 20, 7

// Read gathers it.
func (TodayRequest) Read(snap *vault.Snapshot, now time.Time) (t Today, err error) {
	layout := &snap.Schema.Layout
	t.Day = snap.Schema.Day(now)
	if day, found := agenda.Previous(snap, layout.Briefings, t.Day.AddDate(0, 0, 1)); found {
		t.BriefingPath = agenda.NotePath(layout.Briefings, day)
		if t.Briefing, err = snap.Read(t.BriefingPath); err != nil {
			return t, err
		}
	}
	t.PlanPath = agenda.NotePath(layout.Plans, t.Day)
	if t.Objectives, err = agenda.Of(snap, snap.Read, t.Day); err != nil {
		return t, err
	}
	waiting := proposal.Waiting(snap)
	t.Proposals = waiting[:min(len(waiting), maxProposals)]
	for i, pr := range t.Proposals {
		if t.Proposals[i], err = pr.WithDiff(snap); err != nil {
			return t, err
		}
	}
	all, err := nudge.ListRequest{}.List(snap, now)
	t.Nudges = nudge.Best(all.Nudges, maxNudges)
	return t, err
}
