package activity

import (
	"slices"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/fault"
	"nexus/internal/storage/action"
	"nexus/schema"
	"nexus/vault"
)

// TallyRequest asks what the caller has logged since a moment.
type TallyRequest struct{ Since time.Time }

// Tally is the answer.
type Tally struct {
	Entries  int `json:"entries"`
	Handoffs int `json:"handoffs"`
	// IsExcused is set for an agent that could not leave a hand-off.
	IsExcused bool `json:"-"`
}

// Count reads the log for it.
func (r TallyRequest) Count(v *vault.Vault, agent string) (Tally, error) {
	if _, err := v.Team.Active(agent); fault.Is(err, fault.Denied) {
		return Tally{IsExcused: true}, nil
	}
	history, err := v.History(r.Since)
	since := r.Since.Truncate(time.Second) // as the log keeps time
	var tally Tally
	for _, e := range history {
		if e.Time.Before(since) || policy.Base(e.Agent) != policy.Base(agent) || action.Of(e.Action).IsAutomatic {
			continue
		}
		tally.Entries++
		if action.Handoff.Is(e.Action) {
			tally.Handoffs++
		}
	}
	return tally, err
}

// TrendRequest asks for the last few working days, today among them.
type TrendRequest struct{ Days int }

// Day is how many entries of work a day had, and how many wiki pages there were at its end.
type Day struct {
	Date           time.Time
	Entries, Pages int
}

// Trend returns them, oldest first.
func (r TrendRequest) Trend(snap *vault.Snapshot, now time.Time) ([]Day, error) {
	rules := snap.Schema
	today := rules.Day(now)
	history, err := snap.History(rules.Start(today.AddDate(0, 0, -r.Days)))
	pages := len(slices.Collect(snap.Pages()))
	days := make([]Day, r.Days)
	for back := range r.Days {
		date := today.AddDate(0, 0, -back)
		entries := OfDay(rules, history, date)
		days[r.Days-1-back] = Day{Date: date, Entries: countWork(snap.Vault, entries), Pages: pages}
		pages = max(0, pages-Growth(snap.Vault, entries))
	}
	return days, err
}

// OfDay returns the entries of one working day.
func OfDay(rules *schema.Schema, history []vault.Entry, day time.Time) []*vault.Entry {
	return Between(history, rules.Start(day), rules.Start(day.AddDate(0, 0, 1)))
}

func countWork(v *vault.Vault, entries []*vault.Entry) (n int) {
	for _, e := range entries {
		if IsWork(v, e) {
			n++
		}
	}
	return n
}

// WasIdle reports whether nobody worked on a day.
func WasIdle(v *vault.Vault, day time.Time) (bool, error) {
	history, err := v.History(v.Schema.Start(day))
	return countWork(v, OfDay(v.Schema, history, day)) == 0, err
}
