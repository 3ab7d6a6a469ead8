package record

import (
	"cmp"
	"math"
	"slices"

	"nexus/internal/meaning/model"
	"nexus/internal/memory/handoffnote"
	"nexus/internal/parallel"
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
const deadEndOdds, decisionOdds = -2.35, 1.7

// TouchedBy returns what a prompt to an agent on a project touches, best first. Mostly that is nothing.
// The others count as decisions do. Only of dead ends is the model asked.
func (b *Book) TouchedBy(prompt, project string, others []string, by model.Folder) []Touch {
	var ofRecords, ofOthers []Touch
	parts := []func(){
		func() { ofRecords = b.subjectsOf(project).touchedBy(prompt, by) },
		func() { ofOthers = b.touchesAmong(others, prompt) },
	}
	parallel.Each(len(parts), func(i int) { parts[i]() })
	return surest(slices.Concat(ofRecords, ofOthers))
}

func (s *subjects) touchedBy(prompt string, by model.Folder) []Touch {
	p := s.Prompt(prompt)
	deadEnds := s.standingFor(handoffnote.Rejected)
	return slices.Concat(
		s.touches(p, deadEnds, s.senseOfPrompt(p.Gist(), deadEnds, by), deadEndOdds),
		s.touches(p, s.standingFor(handoffnote.Decided), subject.Sense{}, decisionOdds),
	)
}

// standingFor returns the places of the records of a kind that stand, and of those that they replaced, in order.
func (s *subjects) standingFor(kind handoffnote.Kind) (places []int) {
	for i, r := range s.records {
		if heir := r.Heir(); heir != nil && heir.Kind == kind && heir.Reaches(s.project) {
			places = append(places, i)
		}
	}
	return places
}

// touches lets the words of a record that was replaced speak for its heir.
func (s *subjects) touches(p subject.Prompt, places []int, sense subject.Sense, odds float64) (all []Touch) {
	isWanted := func(place int) bool {
		_, found := slices.BinarySearch(places, place)
		return found
	}
	for _, m := range p.Near(sense, isWanted) {
		r := s.records[m.Text]
		margin := p.Touches(m.Text, r.Text, sense) - odds - crowding(len(places))
		all = append(all, Touch{Record: r.Heir(), margin: margin})
	}
	return all
}

func (b *Book) touchesAmong(texts []string, prompt string) (all []Touch) {
	stems := openStems(b.snap.Root, "touched")
	p := stems.Index(texts).Prompt(prompt)
	stems.keep(func() []string { return texts })
	for _, m := range p.Near(subject.Sense{}, func(int) bool { return true }) {
		odds := p.Touches(m.Text, texts[m.Text], subject.Sense{})
		all = append(all, Touch{Other: m.Text, margin: odds - decisionOdds - crowding(len(texts))})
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
