package record

import (
	"slices"

	"nexus/internal/meaning/model"
	"nexus/internal/meaning/vectors"
	"nexus/internal/text/subject"
	"nexus/internal/text/words"
)

// texts returns the records as the model reads them, newest first.
func (b *Book) texts() []vectors.Text {
	texts := make([]vectors.Text, 0, len(b.Records))
	for _, r := range slices.Backward(b.Records) {
		texts = append(texts, vectors.Sentence(r.Text))
	}
	return texts
}

// ModelState is what an answer says of the model.
type ModelState struct {
	// Pending counts the records that it has yet to read. They are found by their words.
	Pending int `json:"pending"`
	// Fallback says why only words counted, where a model should have helped.
	Fallback string `json:"fallback,omitempty"`
}

// withModel runs a verb with the model in use, if there is one, once that has caught up a little.
func (b *Book) withModel(from model.Folder, run func()) (state ModelState) {
	b.space, state.Fallback = vectors.Open(from, b.snap.Root)
	if b.space != nil {
		state.Pending = b.space.CatchUp(b.texts())
	}
	run()
	b.space.Close()
	b.space = nil
	return state
}

// senseOf is what the model makes of a text and of each of its words. To it, all numbers and identifiers are alike.
func (s *subjects) senseOf(text string) subject.Sense {
	var spellings []string
	words.Scan(text, func(w words.Word) { spellings = append(spellings, text[w.Start:w.End]) })
	isProse := slices.ContainsFunc(spellings, words.Unspaced) ||
		slices.ContainsFunc(spellings, vectors.HasMeaning) && !words.IsCode(text)
	if s.book.space == nil || !isProse {
		return subject.Sense{}
	}
	if s.keys == nil {
		for _, r := range s.records {
			s.keys = append(s.keys, vectors.KeyOf(r.Text))
		}
	}
	q := s.book.space.Ask(text, spellings)
	return subject.Sense{Neighbours: q.Neighbours, Cosine: func(i int) (float64, bool) { return q.Cosine(s.keys[i]) }}
}

// senseOfPrompt is what the model makes of a prompt beside some records. It is nothing if none of them is embedded.
func (s *subjects) senseOfPrompt(gist string, places []int, by model.Folder) subject.Sense {
	keys := make([]vectors.Key, len(places))
	for i, place := range places {
		keys[i] = vectors.KeyOf(s.records[place].Text)
	}
	reading := vectors.ReadPrompt(by, s.book.snap.Root, gist, keys)
	cosine := func(place int) (float64, bool) {
		i, isAmong := slices.BinarySearch(places, place)
		if !isAmong {
			return 0, false
		}
		return reading.Cosines[i], reading.Cosines[i] != 0
	}
	return subject.Sense{Cosine: cosine, Proposes: reading.Proposes}
}

func (s *subjects) hasBothLanguages() bool {
	isOfAnother := func(r *Record) bool { return words.Cyrillic(r.Text) != words.Cyrillic(s.records[0].Text) }
	return slices.ContainsFunc(s.records, isOfAnother)
}
