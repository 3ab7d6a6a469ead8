// Package period finds the time that a question names, in English or Russian: "last Tuesday", "в марте".
//
// Questions look at the past, and weeks start on Monday. A wrong reading misleads a search more than none does, so
// words that may mean something else name no period.
package period

import (
	"math"
	"slices"
	"strings"
	"time"

	"nexus/internal/text/moment"
)

// Period is the days from From to To, both included, as YYYY-MM-DD.
type Period struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// In returns the period that a question names, which ends today at the latest, and the question without its words.
// If it names none, or two, the result is nil and the question as it came. Days are those of now's zone.
func In(question string, now time.Time) (p *Period, rest string) {
	words := split(question)
	if !slices.ContainsFunc(words, word.mayTellTime) {
		return nil, question
	}
	today := moment.DateOf(now)
	r := reader{words: words, now: now, today: today, horizon: today}
	rest = question
	for r.at < len(r.words) {
		start := r.at
		days, named := r.phrase()
		r.at = max(r.at, start+1)
		if !named {
			continue
		}
		if p != nil {
			return nil, question
		}
		p = &Period{From: days.from.Format(time.DateOnly), To: earlier(days.to, today).Format(time.DateOnly)}
		rest = join(question[:r.words[start].start], question[r.words[r.at-1].end:])
	}
	return p, rest
}

// Has reports whether a day, as YYYY-MM-DD, is in the period. A nil period has none.
func (p *Period) Has(day string) bool { return p != nil && p.From <= day && day <= p.To }

// DaysAway returns how far a day lies outside the period. It is math.MaxInt32 if there is no period or no date.
func (p *Period) DaysAway(day string) int {
	date, err := time.Parse(time.DateOnly, day)
	if p == nil || err != nil {
		return math.MaxInt32
	}
	from, _ := time.Parse(time.DateOnly, p.From)
	to, _ := time.Parse(time.DateOnly, p.To)
	return max(0, daysBetween(date, from), daysBetween(to, date))
}

// join closes the gap that a phrase leaves.
func join(before, after string) string {
	before, after = strings.TrimRight(before, " ,"), strings.TrimLeft(after, " ,")
	if before == "" || after == "" || strings.ContainsAny(after[:1], closingMarks) {
		return before + after
	}
	return before + " " + after
}
