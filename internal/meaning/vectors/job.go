package vectors

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"nexus/internal/meaning/encoder"
	"nexus/internal/text/words"
)

// job is one vector to make.
type job struct {
	shelf      shelf
	key, text  string
	mostTokens int
}

// The most tokens that are read of each kind of text.
const (
	wordTokens     = 12
	gistTokens     = 48
	questionTokens = encoder.MaxTokens
)

func wordJob(spelling string) job {
	return job{shelf: wordShelf, key: words.Term(spelling), text: spelling, mostTokens: wordTokens}
}

// spelledAfter takes away a capital that only opens a sentence. The model would read such a word as a name.
func spelledAfter(before, word string) string {
	first, size := utf8.DecodeRuneInString(word)
	if !unicode.IsUpper(first) || strings.ContainsFunc(word[size:], unicode.IsUpper) {
		return word
	}
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before, " "))
	if unicode.IsLetter(last) || unicode.IsDigit(last) || last == ',' {
		return word
	}
	return strings.ToLower(word)
}

// HasMeaning reports whether a word is one for the model: no number, identifier, stop word or piece of data.
func HasMeaning(word string) bool {
	const shortest, longest = 2, 24
	letters := utf8.RuneCountInString(word)
	if letters < shortest || letters > longest || words.Unspaced(word) || words.IsIdentifier(word) {
		return false
	}
	isNoLetter := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) }
	return !strings.ContainsFunc(word, isNoLetter) && (!words.IsStop(words.Fold(word)) || words.IsAbbreviation(word))
}

// jobsOf returns, text by text, the jobs for its new words and then the one for its gist.
func (s *Space) jobsOf(texts []Text) []job {
	v := vocabulary{chain: &s.chain, bySpelling: map[string]*spelling{}, byStem: map[string]*newStem{}}
	for _, t := range texts {
		gist, whole, err := t.Read()
		if err != nil {
			continue
		}
		words.Scan(whole, func(w words.Word) { v.count(spelledAfter(whole[:w.Start], whole[w.Start:w.End])) })
		gist = strings.Clone(gist) // or the job would keep the whole note alive
		v.jobs = append(v.jobs, job{shelf: textShelf, key: string(t.Key), text: gist, mostTokens: gistTokens})
	}
	return v.jobs
}

// vocabulary finds the stems that have no vector, and the commonest spelling of each.
type vocabulary struct {
	chain      *chain
	bySpelling map[string]*spelling
	byStem     map[string]*newStem
	jobs       []job
}

type spelling struct {
	text  string
	count int
	// stem is nil for a word that needs no job.
	stem *newStem
}

// newStem has the place of its job, and the count of the spelling that this has.
type newStem struct{ job, count int }

func (v *vocabulary) count(word string) {
	s := v.bySpelling[word]
	if s == nil {
		s = &spelling{text: strings.Clone(word)}
		s.stem = v.newStemOf(s.text)
		v.bySpelling[s.text] = s
	}
	s.count++
	if s.stem != nil && s.count > s.stem.count {
		s.stem.count = s.count
		v.jobs[s.stem.job].text = s.text
	}
}

func (v *vocabulary) newStemOf(word string) *newStem {
	if !HasMeaning(word) {
		return nil
	}
	j := wordJob(word)
	if v.byStem[j.key] == nil && !v.chain.has(wordShelf, j.key) {
		v.byStem[j.key] = &newStem{job: len(v.jobs)}
		v.jobs = append(v.jobs, j)
	}
	return v.byStem[j.key]
}
