// Package usage keeps what the agents' models have cost, and adds it up.
//
// The ledger has a reading for each reply, under an id that follows from the host's own. However often and in
// whichever clone a reply is recorded, it counts once: a reading adds only what it has above earlier ones of its id.
// That also serves the hosts that report a running total.
package usage

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"time"

	"nexus/internal/change"
	"nexus/internal/text/note"
	"nexus/internal/transcript"
	"nexus/schema"
)

// Account is what a row is of.
type Account struct {
	Agent   string `json:"agent"`
	Project string `json:"project"`
	// Day is the vault's working day, as YYYY-MM-DD.
	Day   string `json:"day"`
	Model string `json:"model"`
}

// Reading is what a host reported of one reply, or of a running total.
type Reading struct {
	Account
	id      string
	isTotal bool
	amount  amount
}

// amount has the tokens of input, output, cached input and writes to the cache, then millionths of a dollar.
type amount [5]int64

const microdollars = 1e6

// above returns what a has more than another in each place.
func (a amount) above(other amount) (more amount) {
	for i := range a {
		more[i] = max(0, a[i]-other[i])
	}
	return more
}

func (a amount) plus(other amount) amount {
	for i := range a {
		a[i] += other[i]
	}
	return a
}

// MarshalJSON implements json.Marshaler. It leaves out the zeros at the end.
func (a amount) MarshalJSON() ([]byte, error) {
	short := a[:]
	for len(short) > 0 && short[len(short)-1] == 0 {
		short = short[:len(short)-1]
	}
	return json.Marshal(short)
}

// ReadingsOf returns those of a conversation. What has no time of its own counts for now.
func ReadingsOf(c *transcript.Conversation, by change.Caller, rules *schema.Schema, now time.Time) (all []Reading) {
	places := map[string]int{}
	for _, s := range c.Spent {
		r := readingOf(s, rules, now)
		r.Agent, r.Project = by.Agent, by.Project
		place, isRepeated := places[s.ID]
		if isRepeated && !s.IsTotal { // a reply that grew
			all[place].amount = all[place].amount.plus(r.amount.above(all[place].amount))
			continue
		}
		r.id = idOf(c.Origin, s)
		places[s.ID] = len(all)
		all = append(all, r)
	}
	return all
}

func readingOf(s transcript.Spending, rules *schema.Schema, now time.Time) Reading {
	if s.Time.IsZero() {
		s.Time = now
	}
	model, _ := note.Redact(note.OneLine(s.Model))
	r := Reading{isTotal: s.IsTotal}
	r.Day = rules.Day(s.Time).Format(time.DateOnly)
	r.Model = note.Clip(model, 100)
	cost := int64(math.Round(s.Cost * microdollars))
	r.amount = amount{s.Input, s.Output, s.Cached, s.CacheWrite, cost}.above(amount{})
	return r
}

// idOf has a reply's time too, since a local model's server may number its replies from one at each start.
// A fork of Codex stamps its copies anew, and there the id has the thread's.
func idOf(origin transcript.Origin, s transcript.Spending) string {
	if s.IsTotal || origin == transcript.Codex {
		s.Time = time.Time{}
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%s\x00%d", origin, s.ID, s.Time.Unix()))
	return fmt.Sprintf("%x", sum[:7])
}

// highest has the most that was read of each id so far.
type highest map[string]amount

// take returns what a reading adds.
func (h highest) take(r Reading) (added amount) {
	added = r.amount.above(h[r.id])
	h[r.id] = h[r.id].plus(added)
	return added
}
