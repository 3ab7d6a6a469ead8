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

const (
	maxProposals = 20
	maxNudges    = 7
)

// Read gathers it.
func (TodayRequest) Read(snap *vault.Snapshot, now time.Time) (t Today, err error) {
	t.Day = snap.Schema.Day(now)
	t.BriefingPath, t.Briefing, err = latestBriefing(snap, t.Day)
	if err != nil {
		return t, err
	}
	t.PlanPath = agenda.PlanPath(snap, t.Day)
	t.Objectives, err = agenda.Of(snap, snap.Read, t.Day)
	if err != nil {
		return t, err
	}
	t.Proposals, err = oldestProposals(snap)
	if err != nil {
		return t, err
	}
	all, err := nudge.ListRequest{}.List(snap, now)
	t.Nudges = nudge.Best(all.Nudges, maxNudges)
	return t, err
}

func latestBriefing(snap *vault.Snapshot, today time.Time) (file string, text []byte, err error) {
	folder := snap.Schema.Layout.Briefings
	day, found := agenda.Previous(snap, folder, today.AddDate(0, 0, 1))
	if !found {
		return "", nil, nil
	}
	file = agenda.NotePath(folder, day)
	text, err = snap.Read(file)
	return file, text, err
}

func oldestProposals(snap *vault.Snapshot) (oldest []proposal.Proposal, err error) {
	waiting := proposal.Waiting(snap)
	oldest = waiting[:min(len(waiting), maxProposals)]
	for i, pr := range oldest {
		oldest[i], err = pr.WithDiff(snap)
		if err != nil {
			return nil, err
		}
	}
	return oldest, nil
}
