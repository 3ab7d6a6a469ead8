package record

import (
	"cmp"
	"math"
	"slices"

	"nexus/internal/memory/handoffnote"
	"nexus/internal/text/subject"
)

// Touch is a standing decision or dead end that a prompt touches, or else the place of one of some other texts.
type Touch struct {
	Record *Record
	Other  int
	// margin is by how much the odds are better than enough.
	margin float64
}

// The odds that are enough, as set on the prompts in tools/evaluate.
// A project's everyday work has the words of its decisions, but seldom those of its dead ends.
const deadEndOdds, decisionOdds = -1.2, 1.7

// TouchedBy returns what a prompt to an agent on a project touches, best first. Mostly that is nothing.
// The others count as decisions do.
func (b *Book) TouchedBy(prompt, project string, others []string) []Touch {
	s := b.subjectsOf(project)
	p := s.Prompt(prompt)
	return surest(slices.Concat(
		s.touches(p, handoffnote.Rejected, deadEndOdds),
		s.touches(p, handoffnote.Decided, decisionOdds),
		b.touchesAmong(others, prompt),
	))
}

// touches lets the words of a record that was replaced speak for its heir.
func (s *subjects) touches(p subject.Prompt, kind handoffnote.Kind, odds float64) (all []Touch) {
	isWanted := make([]bool, len(s.records))
	wanted := 0
	for i, r := range s.records {
		if heir := r.Heir(); heir != nil && heir.Kind == kind && heir.Reaches(s.project) {
			isWanted[i] = true
			wanted++
		}
	}
	for _, m := range p.Near(func(i int) bool { return isWanted[i] }) {
		r := s.records[m.Text]
		all = append(all, Touch{Record: r.Heir(), margin: p.Touches(r.Text) - odds - crowding(wanted)})
	}
	return all
}

func (b *Book) touchesAmong(texts []string, prompt string) (all []Touch) {
	stems := openStems(b.snap.Root, "touched")
	p := stems.Index(texts).Prompt(prompt)
	stems.keep(func() []string { return texts })
	for _, m := range p.Near(func(int) bool { return true }) {
		all = append(all, Touch{Other: m.Text, margin: p.Touches(texts[m.Text]) - decisionOdds - crowding(len(texts))})
	}
	return all
}

// crowding asks for better odds where there are more texts, since some of them then share words with any prompt.
func crowding(texts int) float64 {
	const spareTexts, numberMatters = 10, 0.6
	return numberMatters * math.Log(float64(texts+spareTexts))
}

// surest keeps those that are touched enough, and not far less than the best.
func surest(all []Touch) (touches []Touch) {
	const farLess = 5
	slices.SortStableFunc(all, func(a, b Touch) int { return cmp.Compare(b.margin, a.margin) })
	for _, t := range all {
		isListed := func(have Touch) bool { return have.Record == t.Record && have.Other == t.Other }
		if t.margin >= max(0, all[0].margin-farLess) && !slices.ContainsFunc(touches, isListed) {
			touches = append(touches, t)
		}
	}
	return touches
}
