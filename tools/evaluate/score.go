package main

import (
	"fmt"
	"strings"
)

// score is how one project went.
type score struct {
	name string
	// Of the questions, those whose answer came first.
	recalledFirst, translatedFirst, foundFirst share
	// Of the records that were shown as standing, those that had been replaced or forgotten.
	endedShown share
	// Of the times that a record was shown which had been reversed with no link, those with its reversal above it.
	behindNewer share
	// Of the reversals, those that pointed at their predecessor. Of all writes, those that pointed at another subject.
	pointed, unrelated share

	recallTokens, writeTokens spending
	contextTokens, inContext  spending

	prompts []promptScore

	misses []string
}

type share struct{ yes, all int }

func (s *share) count(yes bool) {
	s.all++
	if yes {
		s.yes++
	}
}

func (s share) percent() float64 { return 100 * float64(s.yes) / float64(max(s.all, 1)) }

func (s share) String() string { return fmt.Sprintf("%.0f%% (%d/%d)", s.percent(), s.yes, s.all) }

type spending struct{ sum, most, calls int }

func (s *spending) add(tokens int) {
	s.sum += tokens
	s.most = max(s.most, tokens)
	s.calls++
}

func (s spending) String() string { return fmt.Sprintf("%d (%d)", s.sum/max(s.calls, 1), s.most) }

type row[Score any] struct {
	title, target string
	cell          func(Score) string
}

var rows = []row[score]{
	{"`recall` gives the standing answer first", "95%", func(s score) string { return s.recalledFirst.String() }},
	{"Asked in the other language", "85% with the model", func(s score) string { return s.translatedFirst.String() }},
	{"`search` gives it first", "", func(s score) string { return s.foundFirst.String() }},
	{"An ended record is shown as standing", "never", func(s score) string { return s.endedShown.String() }},
	{"An unlinked reversal is above the old record", "", func(s score) string { return s.behindNewer.String() }},
	{"A reversal points at its predecessor", "80%", func(s score) string { return s.pointed.String() }},
	{"A write points at something unrelated", "15% at most", func(s score) string { return s.unrelated.String() }},
	{"Tokens of `recall`, mean (most)", "400", func(s score) string { return s.recallTokens.String() }},
	{"Tokens of a write's answer, mean (most)", "", func(s score) string { return s.writeTokens.String() }},
	{"Tokens of `context`, mean (most)", "2000", func(s score) string { return s.contextTokens.String() }},
	{"Records in it", "", func(s score) string { return s.inContext.String() }},
}

func table(scores []score) string {
	return tableOf(scores, func(s score) string { return s.name }, rows)
}

func tableOf[Score any](scores []Score, name func(Score) string, rows []row[Score]) string {
	var out strings.Builder
	line := func(first, last string, cell func(Score) string) {
		out.WriteString("| " + first)
		for _, s := range scores {
			out.WriteString(" | " + cell(s))
		}
		out.WriteString(" | " + last + " |\n")
	}
	line("", "Target", name)
	line("---", "--:", func(Score) string { return "--:" })
	for _, row := range rows {
		line(row.title, row.target, row.cell)
	}
	return out.String()
}

// add makes s the score of another project too.
func (s *score) add(other score) {
	s.recalledFirst.add(other.recalledFirst)
	s.translatedFirst.add(other.translatedFirst)
	s.foundFirst.add(other.foundFirst)
	s.endedShown.add(other.endedShown)
	s.behindNewer.add(other.behindNewer)
	s.pointed.add(other.pointed)
	s.unrelated.add(other.unrelated)
	s.recallTokens.join(other.recallTokens)
	s.writeTokens.join(other.writeTokens)
	s.contextTokens.join(other.contextTokens)
	s.inContext.join(other.inContext)
	s.misses = append(s.misses, other.misses...)
}

func (s *share) add(other share) { *s = share{s.yes + other.yes, s.all + other.all} }

func (s *spending) join(other spending) {
	*s = spending{s.sum + other.sum, max(s.most, other.most), s.calls + other.calls}
}
