package search

import (
	"cmp"
	"slices"

	"nexus/internal/parallel"
	"nexus/internal/text/lazy"
	"nexus/internal/text/sound"
	"nexus/internal/text/words"
)

// kinShare is how much a related stem counts for.
const kinShare = 0.4

// widen gives each word its related stems, its spellings in the other script and its neighbours in meaning.
// It corrects one that no note has in any of these.
func (ix *Index) widen(p *parsed) error {
	loose := slices.DeleteFunc(slices.Clone(p.terms), func(t *term) bool { return t.exact || t.stop })
	if err := ix.addOtherScript(loose); err != nil {
		return err
	}
	corrections := 0
	for _, t := range loose {
		if err := ix.addKin(t, words.Stem(t.word)); err != nil {
			return err
		}
		if corrections == maxCorrections || p.like != nil || t.isCompleted {
			continue
		}
		tried, err := ix.correct(t)
		if err != nil {
			return err
		}
		if tried {
			corrections++
		}
	}
	ix.addMeaning(p, loose)
	return nil
}

// maxSounded bounds the words of one query that are looked for in the other script, and maxAlike the stems of each.
const maxSounded, maxAlike = 40, 6

// sureSound is the share from which a stem in the other script is taken for the word itself.
const sureSound = 0.6

func (ix *Index) addOtherScript(terms []*term) error {
	terms = terms[:min(len(terms), maxSounded)]
	errs := make([]error, len(terms)+1)
	parallel.Each(len(terms), func(i int) {
		errs[i] = guarded(func() error { return ix.addSoundAlikes(terms[i]) })
	})
	return cmp.Or(errs...)
}

func (ix *Index) addSoundAlikes(t *term) error {
	matcher := sound.Like(t.word)
	if matcher == nil {
		return nil
	}
	stems, err := ix.postings.Matching(textField, matcher)
	isOfNoUse := func(stem string) bool { return matcher.Likeness(stem) == 0 || words.IsStop(stem) }
	stems = slices.DeleteFunc(stems, isOfNoUse)
	slices.SortStableFunc(stems, func(a, b string) int { return cmp.Compare(matcher.Likeness(b), matcher.Likeness(a)) })
	for _, stem := range stems[:min(len(stems), maxAlike)] {
		t.addVariant(stem, sound.Share*matcher.Likeness(stem))
	}
	for _, v := range t.variants {
		v.isLiteral = v.share >= sureSound
	}
	return err
}

// addKin makes up for the Russian stemmer, which gives one word several stems
// when a vowel drops out (ошибка, ошибок) or a root ends like an ending
// (система, систем). It takes the stems that differ only in the last letters.
func (ix *Index) addKin(t *term, stem string) error {
	const maxForms = 16
	letters := []rune(stem)
	if !words.Russian(stem) {
		return nil
	}
	for _, kin := range withFleetingVowel(stem) {
		t.own()[kin] = kinShare
	}
	if len(letters) < 4 {
		return nil
	}
	shared := max(4, len(letters)-2)
	stems, err := ix.postings.Starting(textField, string(letters[:shared]))
	for _, kin := range stems {
		other := []rune(kin)
		common := shared
		for common < min(len(other), len(letters)) && other[common] == letters[common] {
			common++
		}
		if kin != stem && len(other)+len(letters)-2*common <= 3 && len(t.own()) < maxForms {
			t.own()[kin] = kinShare
		}
	}
	return err
}

// These match a Russian stem's last two consonants: with a vowel between them, and with none.
var (
	withVowel    = lazy.Regexp(`^(.+[^аеиоуыэюяь])[ео]([клнмцр])$`)
	withoutVowel = lazy.Regexp(`^(.+[^аеиоуыэюяь])ь?([клнмцр])$`)
)

// withFleetingVowel returns the stems that a word may have in its other forms: цапл and цапел, окн and окон.
// A short one shares too few letters with them to be found by its start.
func withFleetingVowel(stem string) []string {
	if m := withVowel.FindStringSubmatch(stem); m != nil {
		return []string{m[1] + m[2], m[1] + "ь" + m[2]}
	}
	if m := withoutVowel.FindStringSubmatch(stem); m != nil {
		return []string{m[1] + "е" + m[2], m[1] + "о" + m[2]}
	}
	return nil
}
