package daynote

import (
	"slices"
	"time"

	"nexus/internal/rhythm/agenda"
	"nexus/internal/rhythm/nudge"
	"nexus/internal/team/decision"
	"nexus/internal/team/proposal"
	"nexus/internal/text/checklist"
	"nexus/internal/text/lazy"
	"nexus/vault"
)

// TodayRequest asks for the owner's day at a glance.
type TodayRequest struct{}

// Today is the working day, and what waits in it.
type Today struct {
	Day time.Time
	// Briefing is the text of the latest one, without the proposals and objections that waited when it was written.
	// BriefingPath is its note. Both are empty before the first.
	Briefing     []byte
	BriefingPath string
	// PlanPath is the note that holds the Objectives, or would.
	PlanPath   string
	Objectives []checklist.Objective
	// Proposals and Objections are those that wait now, and Nudges has the best first.
	Proposals  []proposal.Proposal
	Objections []decision.Objection
	Nudges     []nudge.Nudge
}

// BestNudges is how many of them are picked to stand first.
const BestNudges = 7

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
	t.Proposals, t.Objections = proposal.Waiting(snap), decision.Objections(snap)
	all, err := nudge.ListRequest{}.List(snap, now)
	t.Nudges = nudge.Best(all.Nudges, BestNudges)
	for _, n := range all.Nudges {
		if !slices.ContainsFunc(t.Nudges, func(best nudge.Nudge) bool { return best.ID == n.ID }) {
			t.Nudges = append(t.Nudges, n)
		}
	}
	return t, err
}

func latestBriefing(snap *vault.Snapshot, today time.Time) (file string, text []byte, err error) {
	folder := snap.Schema.Layout.Briefings
	day, found := agenda.Previous(snap, folder, today.AddDate(0, 0, 1))
	if !found {
		return "", nil, nil
	}
	file = agenda.NotePath(snap, folder, day)
	text, err = snap.Read(file)
	return file, emptySection.ReplaceAll(waitingLine.ReplaceAll(text, nil), []byte("$1")), err
}

var (
	waitingLine = lazy.Regexp("(?m)^- (?:.*`nexus proposal (?:approve \\w+|ls)`|" +
		`(?:\S+ objects to|Возражение от \S+ к) \[\[.*[”»])\r?\n`)
	emptySection = lazy.Regexp(`(?m)^## .*\n\s*(^## |^<!--)`)
)
