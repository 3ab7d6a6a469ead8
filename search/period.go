package search

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"nexus/internal/text/filename"
	"nexus/internal/text/lazy"
	"nexus/internal/text/period"
	"nexus/internal/text/words"
)

// sideWeight is that of a word that only says when, or that something was done.
const sideWeight = 0.25

// readPeriod finds the time that the query names. Its words still count a little, and its numbers in full,
// since a note may speak of a time at which it was not written.
func (p *parsed) readPeriod(now time.Time) {
	named, rest := period.In(p.text, now)
	if named == nil {
		return
	}
	p.period = named
	others := words.Terms(rest)
	p.asksOnlyWhen = true
	p.asksForDecisions = period.AsksForDecisions(rest)
	for _, t := range p.terms {
		t.isOfTime = !slices.Contains(others, words.Stem(t.word))
		switch {
		case t.stop:
		case t.isOfTime && strings.ContainsFunc(t.word, unicode.IsDigit):
			p.isBareDate = len(others) == 0
		case t.isOfTime, period.IsVague(t.word):
			t.weight *= sideWeight
			t.exact = true
		default:
			p.asksOnlyWhen = false
		}
	}
}

var datedName = lazy.Regexp(`\d{4}-\d\d-\d\d`)

// days returns those on which a hit is known to have been written.
func (h *hit) days() []string {
	if h.item != nil {
		return []string{h.item.date}
	}
	var days []string
	for _, field := range []string{"created", "updated", "ingested", "date"} {
		if day, isDated := h.file.Date(field); isDated {
			days = append(days, day.Format(time.DateOnly))
		}
	}
	if day := datedName.FindString(filename.Stem(h.file.Path)); day != "" {
		days = append(days, day)
	}
	if len(days) == 0 {
		return []string{h.date().Format(time.DateOnly)}
	}
	return days
}

func (h *hit) timelinessIn(p *period.Period) (best float64) {
	if p == nil {
		return 1
	}
	days := h.days()
	if h.crowd == chats && slices.Min(days) <= p.To && slices.Max(days) >= p.From { // which went on in between
		return 1
	}
	for _, day := range days {
		best = max(best, p.Weight(day))
	}
	return best
}

// earnedByDate is the score of what answers "what happened yesterday?" by its date alone. That is more than words earn,
// unless the query is only a date, and so first of all a number to look for.
func (h *hit) earnedByDate(p *parsed) float64 {
	switch {
	case !p.asksOnlyWhen || h.timeliness < 1:
		return 0
	case p.isBareDate:
		return 0.01
	}
	score := 1.0
	for _, t := range p.terms {
		score += t.idf
	}
	return score * h.newsworthiness(p)
}

// newsworthiness puts what was recorded or said before the pages that were touched.
func (h *hit) newsworthiness(p *parsed) float64 {
	isRecord := h.item != nil && h.item.record != nil
	switch {
	case p.asksForDecisions && (isRecord && h.item.record.IsDecision() || h.file.Type() == "decision"):
		return 4
	case h.item != nil:
		return 2
	}
	return 1
}

// writtenThen returns the best of what was written in the period, for a query that names nothing else.
func (ix *Index) writtenThen(p *parsed, keep func(*hit) bool, limit int) (hits []*hit, err error) {
	if !p.asksOnlyWhen {
		return nil, nil
	}
	err = ix.postings.EachID(func(_ int, id string) {
		if h := ix.hitOf(parseID(id)); h != nil && h.timelinessIn(p.period) == 1 && keep(h) {
			hits = append(hits, h)
		}
	})
	worth := func(h *hit) float64 { return h.prior * h.newsworthiness(p) }
	slices.SortFunc(hits, func(a, b *hit) int { return cmp.Or(cmp.Compare(worth(b), worth(a)), bestFirst(a, b)) })
	return hits[:min(len(hits)-1, limit)+1], err
}
