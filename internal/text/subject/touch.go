package subject

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nexus/internal/text/words"
)

// evenCosine says nothing either way. nearCosine is the least for a sentence whose claim the prompt has no word of.
const evenCosine, nearCosine = 0.22, 0.33

// Manner can rule a prompt out, but that it proposes something says little of what.
const mostLeaning, mostLeaningWithModel = 0.7, 1.3

// Touches weighs the signs that the prompt is about a sentence, given as its place in the index and its text.
// The result is on the scale of log odds. The weights were set on the prompts in tools/evaluate.
func (p Prompt) Touches(place int, text string, sense Sense) float64 {
	const cosineMatters, mostDoubt = 12, 1.5
	s := p.sharedWith(text)
	byWords := math.Inf(-1)
	if s.words > 0 { // those of a reason fit many subjects
		byWords = s.odds() + min(p.leaning, mostLeaning)
	}
	cosine, isKnown := sense.cosine(place)
	if !isKnown || s.words == 0 && cosine < nearCosine {
		return byWords
	}
	withModel := s.odds() + min(p.leaning+sense.Proposes, mostLeaningWithModel) + cosineMatters*(cosine-evenCosine)
	return max(withModel, byWords-mostDoubt) // it knows few names, and has read only the gist
}

func (s shared) odds() float64 {
	odds := 2.1 * math.Log(0.2+s.ofClaim)
	odds += 2.8 * s.ofOpening
	odds += 2 * min(s.ofReason, 1.5)
	if s.words > 1 {
		odds += 1.4
	}
	return odds
}

// shared is the worth of a sentence's words that a prompt has.
type shared struct {
	// ofOpening is ofClaim with each word the less the later it comes, since a sentence opens with its subject.
	ofClaim, ofOpening, ofReason float64
	// words counts those of the claim.
	words int
}

func (p Prompt) sharedWith(text string) (s shared) {
	for i, w := range p.ix.weigh(text) {
		earned := w.worth * p.shareOf(w)
		if !w.isClaimed {
			s.ofReason += earned
			continue
		}
		s.ofClaim += earned
		s.ofOpening += earned / float64(1+i)
		if earned > 0 {
			s.words++
		}
	}
	return s
}

// shareOf is 1 for a word that the prompt has, and less where it has only one like it.
func (p Prompt) shareOf(w weighed) float64 {
	const likeShare = 0.8
	switch {
	case p.stems[w.stem]:
		return 1
	case p.parts[w.stem], p.v.has(w.word.key()):
		return likeShare
	case p.sounds[w.stem] > 0:
		return p.sounds[w.stem]
	case w.kind != 0 && p.v.has(w.kind.key()):
		return likeShare * p.ix.rarity(w.kind.key())
	}
	return 0
}

// weighed is a word of a sentence, with how much it says of what the sentence is about.
type weighed struct {
	meaning
	worth     float64
	isClaimed bool
}

func (ix *Index) weigh(text string) (all []weighed) {
	const rarityMatters, everydayWorth, nameWorth = 1.5, 0.4, 2
	claim := Claim(text)
	isRussian := strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Cyrillic, r) })
	words.Scan(text, func(at words.Word) {
		word := text[at.Start:at.End]
		w := weighed{meaning: ix.reader.meaningOf(word), isClaimed: at.Start < len(claim)}
		isRepeated := slices.ContainsFunc(all, func(have weighed) bool { return have.word == w.word })
		if w.word == 0 || isRepeated || verdictStems()[w.stem] {
			return
		}
		w.worth = w.word.weight() * math.Pow(ix.rarity(w.word.key()), rarityMatters)
		switch {
		case everydayStems()[w.stem]:
			w.worth *= everydayWorth
		case isName(word, at.Start == 0), isRussian && words.English(w.stem):
			w.worth *= nameWorth
		}
		all = append(all, w)
	})
	return all
}

// isName goes by capitals. A sentence's first proves nothing, unless the word is a known name.
func isName(word string, opensSentence bool) bool {
	_, size := utf8.DecodeRuneInString(word)
	if strings.ContainsFunc(word[size:], unicode.IsUpper) {
		return true
	}
	return hasCapital(word) && (!opensSentence || kinds().byName[word] != "")
}
