package nudge

import (
	"bytes"
	"time"

	"nexus/internal/rhythm/agenda"
	"nexus/internal/text/note"
)

// A nudge rests while it stands in timesShown of the briefings of the last restDays.
const (
	timesShown = 3
	restDays   = 30
)

// pastBriefings holds the text of those that count, by day. The notes are the record, so every clone agrees.
type pastBriefings map[time.Time][]byte

func readBriefings(in Input) pastBriefings {
	past := pastBriefings{}
	for ago := 1; ago <= restDays; ago++ {
		day := in.Day.AddDate(0, 0, -ago)
		if f := in.File(agenda.NotePath(in.Snapshot, in.Schema.Layout.Briefings, day)); f != nil {
			past[day], _ = f.Read() // one that cannot be read showed nothing
		}
	}
	return past
}

func (past pastBriefings) haveWornOut(n Nudge) bool {
	shown := 0
	for day, text := range past {
		if !day.Before(n.since) && bytes.Contains(text, []byte(note.Code(n.ID))) {
			shown++
		}
	}
	return shown >= timesShown
}
