package record

import (
	"cmp"
	"slices"

	"nexus/internal/meaning/vectors"
	"nexus/internal/text/subject"
)

// subjects is the records that reach one project, ended ones too, indexed by their words.
type subjects struct {
	*subject.Index
	book    *Book
	project string
	records []*Record
	// keys has those of the records' vectors, once a model has asked for them.
	keys []vectors.Key
}

func (b *Book) subjectsOf(project string) *subjects {
	if s := b.subjects[project]; s != nil {
		return s
	}
	s := &subjects{book: b, project: project}
	var texts []string
	for _, r := range b.Records {
		if r.Reaches(project) {
			s.records = append(s.records, r)
			texts = append(texts, r.Text)
		}
	}
	s.Index = b.index(texts)
	b.subjects[project] = s
	return s
}

func (b *Book) index(texts []string) *subject.Index {
	if b.stems == nil {
		b.stems = openStems(b.snap.Root, "subjects")
	}
	index := b.stems.Index(texts)
	b.stems.keep(func() (all []string) {
		for _, r := range b.Records {
			all = append(all, r.Text)
		}
		return all
	})
	return index
}

// match is a record, and how well it fits something.
type match struct {
	*Record
	score float64
}

// These were set on the projects in tools/evaluate.
const (
	// sameSubject is the least likeness of two records on one subject.
	sameSubject = 0.21
	// Beside an answer, it takes surelySame for a record that lacks the question's words, and looseSubject for a rival.
	surelySame   = 0.35
	looseSubject = 0.09
	// otherKind discounts a record of another kind, such as a fact beside a decision.
	otherKind = 0.7
	// announced favours a pair whose newer record says that it is a change.
	announced = 1.2
	// nearBest is the share of the best match's score that another needs to be shown beside it.
	nearBest = 0.5
)

// care is how records are compared.
type care uint8

// byWords is quick enough for every answer. inSense is for a write, and for the first answer.
const (
	byWords care = iota
	inSense
)

// like returns the standing records that are most like a text, best first.
// The words of one that was replaced speak for its heir, whose own may be others.
func (s *subjects) like(text string, least float64, how care, wanted func(*Record) bool) (matches []match) {
	hasWantedHeir := func(i int) bool {
		heir := s.records[i].Heir()
		return heir != nil && wanted(heir)
	}
	var found []subject.Match
	if how == inSense {
		found = s.LikeInSense(text, s.senseOf(text), hasWantedHeir)
	} else {
		found = s.Like(text, hasWantedHeir)
	}
	for _, m := range found {
		if m.Score >= least {
			matches = addOnce(matches, match{s.records[m.Text].Heir(), m.Score})
		}
	}
	return matches
}

func addOnce(matches []match, m match) []match {
	if slices.ContainsFunc(matches, func(have match) bool { return have.Record == m.Record }) {
		return matches
	}
	return append(matches, m)
}

// alike returns the other standing records that look at least so much like a record's subject.
// A step is compared with steps alone: doing a thing does not outdate the decision to do it.
func (b *Book) alike(r *Record, least float64, how care) []match {
	isComparable := func(other *Record) bool { return other != r && other.IsStep() == r.IsStep() }
	matches := b.subjectsOf(r.Project).like(r.Text, least/announced, how, isComparable)
	for i, m := range matches {
		if m.Kind != r.Kind {
			matches[i].score *= otherKind
		}
		if subject.TellsOfChange(slices.MinFunc([]*Record{r, m.Record}, NewestFirst).Text) {
			matches[i].score *= announced
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.score, a.score) })
	return slices.DeleteFunc(matches, func(m match) bool { return m.score < least })
}

// maxAlike bounds the records that are shown for looking like one other.
const maxAlike = 3

// OnSubject returns a standing record among those that look like its subject, newest first.
func (b *Book) OnSubject(r *Record) []*Record {
	return b.group(r, sameSubject, byWords, func(*Record) float64 { return sameSubject })
}

// OnSubjectOfAnswer is OnSubject for a record that answers a question.
// share tells how well another does, where r has 1.
// The better it does, the less alike it need be.
func (b *Book) OnSubjectOfAnswer(r *Record, question string, share func(*Record) float64) []*Record {
	return b.onSubjectOfAnswer(r, question, byWords, share)
}

func (b *Book) onSubjectOfAnswer(r *Record, question string, how care, share func(*Record) float64) []*Record {
	most := surelySame
	if subject.NamesOneThing(question) { // perhaps the old choice, which its successor would not name
		most = sameSubject
	}
	return b.group(r, looseSubject, how, func(other *Record) float64 {
		return min(most, surelySame-(surelySame-looseSubject)*min(share(other), 1))
	})
}

// group takes the records that are at least as like r as least asks of each, which is never under floor.
func (b *Book) group(r *Record, floor float64, how care, least func(*Record) float64) []*Record {
	isTooUnlike := func(m match) bool { return m.score < least(m.Record) }
	group := []*Record{r}
	// The newest on a subject may share no word with the oldest, so each newer one is followed in its turn.
	for next := r; next != nil && len(group) <= 2*maxAlike; {
		from := next
		next = nil
		matches := slices.DeleteFunc(b.alike(from, floor, how), isTooUnlike)
		for _, m := range closest(matches, from) {
			isNewer := m.IsNewerThan(from)
			if slices.Contains(group, m.Record) || !isNewer && from != r {
				continue
			}
			group = append(group, m.Record)
			if isNewer && (next == nil || m.IsNewerThan(next)) {
				next = m.Record
			}
		}
	}
	slices.SortStableFunc(group, NewestFirst)
	return group
}

// closest keeps the best few matches of a record, and the newest of the others if that is newer than it.
func closest(matches []match, r *Record) []match {
	matches = nearlyBest(matches)
	if len(matches) <= maxAlike {
		return matches
	}
	newest := slices.MinFunc(matches, func(a, b match) int { return NewestFirst(a.Record, b.Record) })
	if !newest.IsNewerThan(r) {
		return matches[:maxAlike]
	}
	return addOnce(matches[:maxAlike], newest)
}

// nearlyBest takes matches that come best first, and keeps those that are near the first.
func nearlyBest(matches []match) []match {
	for i, m := range matches {
		if m.score < nearBest*matches[0].score {
			return matches[:i:i]
		}
	}
	return matches
}
