package daynote

import (
	"time"

	"nexus/briefing"
	"nexus/vault"
)

// WeekRequest asks for the digest of a week. It writes nothing.
type WeekRequest struct {
	// Date is the week's last day, or the current working day where it is empty.
	Date  string `json:"date,omitempty"`
	Plain bool   `json:"plain,omitempty"`
}

// Digest is a week's, as Markdown.
type Digest struct {
	Content string `json:"content"`
}

// Read returns it.
func (r WeekRequest) Read(snap *vault.Snapshot, now time.Time) (Digest, error) {
	ofDay := Request{Date: r.Date, Plain: r.Plain}
	date, err := ofDay.day(snap.Schema, now)
	if err != nil {
		return Digest{}, err
	}
	history, err := snap.Log()
	if err != nil {
		return Digest{}, err
	}
	text, err := briefing.Week(briefing.Day{Snapshot: snap, History: history, Date: date, Now: now})
	return Digest{ofDay.worded(text)}, err
}
