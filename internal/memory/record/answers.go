package record

import (
	"cmp"
	"math"
	"slices"

	"nexus/internal/text/shortid"
	"nexus/internal/text/subject"
)

// namedBy returns the record whose id a question is, or nil.
func (b *Book) namedBy(question string) *Record {
	if id := cleanID(question); shortid.Is(id) {
		return b.byID[id]
	}
	return nil
}

// history returns what stands in a record's place, and then all that it has replaced.
// Where none does, it starts at the record.
func (b *Book) history(r *Record) []Answer {
	var answers []Answer
	for _, each := range b.withPredecessors(cmp.Or(r.Heir(), r)) {
		answers = append(answers, Answer{Record: each, Shown: each.Text})
	}
	return answers
}

// withPredecessors returns a record, then those that it replaced, newest first, then those that they did.
func (b *Book) withPredecessors(r *Record) []*Record {
	line := []*Record{r}
	for i := 0; i < len(line); i++ {
		for _, earlier := range slices.Backward(line[i].predecessors) {
			if !slices.Contains(line, earlier) {
				line = append(line, earlier)
			}
		}
	}
	return line
}

// listing answers no question. It has the pinned first, and then the newest.
func (r RecallRequest) listing(b *Book, project string) []Answer {
	var records []*Record
	for _, each := range slices.Backward(b.Records) {
		if each.Reaches(project) && (r.All || each.Stands()) {
			records = append(records, each)
		}
	}
	slices.SortStableFunc(records, NewestFirst)
	var all gathered
	for _, each := range records {
		if each.Stands() && each.Pinned {
			all.add(b.OnSubject(each))
		}
	}
	for _, each := range records {
		all.add([]*Record{each})
	}
	return all.answers
}

// gathered is an answer in the making, which has each record once.
type gathered struct {
	answers []Answer
	has     map[*Record]bool
}

// add adds the records of one subject, which come newest first.
func (g *gathered) add(group []*Record) {
	if g.has == nil {
		g.has = map[*Record]bool{}
	}
	for _, r := range group {
		a := Answer{Record: r}
		if r.Stands() && group[0].IsNewerThan(r) {
			a.Newer = group[0].ID
		}
		if !g.has[r] {
			g.answers = append(g.answers, a)
		}
		g.has[r] = true
	}
}

// leastAnswered is the share of a question that an answer has.
const leastAnswered = 0.15

// MaxGrouped bounds the answers that are compared with all other records. Past them, the newest simply come first.
const MaxGrouped = 200

func (r RecallRequest) answers(b *Book, project string) []Answer {
	matches := r.matches(b.subjectsOf(project))
	scores := map[*Record]float64{}
	for _, m := range matches {
		scores[m.Record] = m.score
	}
	matches = slices.DeleteFunc(matches, func(m match) bool { return m.score < leastAnswered })
	if r.Limit == nil {
		matches = nearlyBest(matches)
	}
	slices.SortStableFunc(matches[min(MaxGrouped, len(matches)):], func(a, b match) int {
		return NewestFirst(a.Record, b.Record)
	})
	steepness := 1.0
	if b.space != nil { // which gives every record on a broad topic some of the score
		steepness = 3
	}
	how := byWords
	if b.space != nil && b.subjectsOf(project).hasBothLanguages() { // so a reversal may share no word with its past
		how = inSense
	}
	var all gathered
	for i, m := range matches {
		group := []*Record{m.Record}
		if m.Stands() && !all.has[m.Record] && i < MaxGrouped {
			share := func(other *Record) float64 { return math.Pow(scores[other]/m.score, steepness) }
			group = b.onSubjectOfAnswer(m.Record, r.Question, how, share)
			how = byWords
			group = slices.DeleteFunc(group, func(other *Record) bool { return !other.Reaches(project) })
		}
		all.add(r.withEnded(b, group))
	}
	return all.answers
}

// matches scores the records for the question, best first. The words of one that was replaced speak for its heir.
func (r RecallRequest) matches(s *subjects) (matches []match) {
	most := 0
	if r.Limit != nil {
		most = cmp.Or(*r.Limit, len(s.records))
	}
	has := map[*Record]bool{}
	for _, m := range r.when.prefer(s.records, r.answering(s, most)) {
		shown := cmp.Or(s.records[m.Text].Heir(), s.records[m.Text])
		if !has[shown] {
			matches = append(matches, match{shown, m.Score})
		}
		has[shown] = true
	}
	return matches
}

// answering also asks without the words of a period, which a record of that time has no need to say.
func (r RecallRequest) answering(s *subjects, most int) []subject.Match {
	isShown := func(i int) bool { return r.All || s.records[i].Heir() != nil }
	sense := s.senseOf(r.Question)
	matches := s.Answering(r.Question, sense, most, isShown)
	if r.when.Period == nil {
		return matches
	}
	isShownAndOfThen := func(i int) bool { return isShown(i) && r.when.weightOf(s.records[i]) == 1 }
	return slices.Concat(matches,
		s.Answering(r.when.rest, sense, most, isShown),
		s.Answering(r.when.rest, sense, most, isShownAndOfThen))
}

func (r RecallRequest) withEnded(b *Book, group []*Record) (all []*Record) {
	if !r.All {
		return group
	}
	for _, each := range group {
		all = append(all, b.withPredecessors(each)...)
	}
	return all
}
