package record

import (
	"cmp"
	"slices"
	"time"

	"nexus/internal/text/period"
	"nexus/internal/text/subject"
	"nexus/internal/text/words"
)

// when is the period that a question names, or nil, and the rest of the question.
type when struct {
	*period.Period
	rest string
}

func whenOf(question string, now time.Time) (w when) {
	w.Period, w.rest = period.In(question, now)
	return w
}

// isAllThatIsAsked is true of "what did we decide yesterday?".
func (w when) isAllThatIsAsked() bool {
	isAll := w.Period != nil
	words.Scan(w.rest, func(at words.Word) {
		word := w.rest[at.Start:at.End]
		isAll = isAll && (words.IsStop(words.Fold(word)) && !words.IsAbbreviation(word) || period.IsVague(word))
	})
	return isAll
}

// among keeps the answers of the period, or else of the days beside it, with the decisions first if they are asked for.
func (w when) among(all []Answer) []Answer {
	best := period.LeastWeight
	for _, a := range all {
		best = max(best, w.weightOf(a.Record))
	}
	var first, others []Answer
	asksForDecisions := period.AsksForDecisions(w.rest)
	for _, a := range all {
		switch {
		case best == period.LeastWeight, w.weightOf(a.Record) < best:
		case asksForDecisions && a.IsDecision() && a.Newer == "":
			first = append(first, a)
		default:
			others = append(others, a)
		}
	}
	return append(first, others...)
}

func (w when) weightOf(r *Record) float64 {
	return max(w.Weight(r.Date), w.Weight(cmp.Or(r.Since, r.Date)))
}

// prefer lifts the matches of the period, and of the days beside it. It leaves them best first.
func (w when) prefer(records []*Record, matches []subject.Match) []subject.Match {
	if w.Period == nil {
		return matches
	}
	for i, m := range matches {
		if m.Score >= leastAnswered {
			matches[i].Score *= w.weightOf(records[m.Text]) / period.LeastWeight
		}
	}
	slices.SortStableFunc(matches, func(a, b subject.Match) int { return cmp.Compare(b.Score, a.Score) })
	return matches
}
