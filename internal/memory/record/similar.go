package record

import (
	"cmp"
	"slices"

	"nexus/internal/meaning/model"
	"nexus/internal/text/message"
)

// Similar is a standing record that a write may have outdated.
type Similar struct {
	*Record
	// To is the id of the new record that it looks like. It is empty for a step that looks like something done.
	To string `json:"similar_to"`
	// Command would end it.
	Command string `json:"command"`

	score float64
}

// Call returns the call that would end it.
func (s Similar) Call() message.Call {
	call := message.Verb("forget").On("id", s.ID)
	if s.To == "" {
		return call
	}
	return call.With("replaced_by", s.To)
}

// SimilarTo returns the earlier records that look most like the subjects of new ones,
// and the open steps that look like what was done.
func (b *Book) SimilarTo(records []*Record, project string, done []string, by model.Folder) (all []Similar) {
	b.withModel(by, func() { all = b.similarTo(records, project, done) })
	return all
}

func (b *Book) similarTo(records []*Record, project string, done []string) []Similar {
	var all []Similar
	isNew := func(m match) bool { return slices.Contains(records, m.Record) }
	for i, r := range records {
		matches := slices.DeleteFunc(b.alike(r, sameSubject, careOf(i)), isNew)
		all = append(all, similar(matches, r.ID)...)
	}
	isEarlierStep := func(r *Record) bool { return r.IsStep() && !slices.Contains(records, r) }
	for i, text := range done {
		steps := b.subjectsOf(b.ProjectNamed(project)).like(text, sameSubject, careOf(len(records)+i), isEarlierStep)
		all = append(all, similar(steps, "")...)
	}
	slices.SortStableFunc(all, func(a, b Similar) int { return cmp.Compare(b.score, a.score) })
	best := []Similar{}
	for _, s := range all {
		isListed := slices.ContainsFunc(best, func(have Similar) bool { return have.Record == s.Record })
		if !isListed && len(best) < maxAlike {
			best = append(best, s)
		}
	}
	return best
}

// careOf bounds the time that a hand-off of very many lines takes.
func careOf(line int) care {
	const mostInSense = 8
	if line < mostInSense {
		return inSense
	}
	return byWords
}

func similar(matches []match, to string) (near []Similar) {
	for _, m := range nearlyBest(matches) {
		s := Similar{Record: m.Record, To: to, score: m.score}
		s.Command = s.Call().String()
		near = append(near, s)
	}
	return near
}
