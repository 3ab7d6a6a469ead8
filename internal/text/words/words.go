// Package words splits mixed Russian, English and CJK text into words, and
// reduces each to the term under which all its forms are found.
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/russian"
	"golang.org/x/text/unicode/norm"
)

// Version changes whenever the same text gives other terms.
const Version = 1

// maxWord is the longest word, in bytes. Anything longer is data.
const maxWord = 80

// Word is text[Start:End].
type Word struct {
	Start, End int
	// Compound words overlap the plain ones before them: "go.mod" after "go" and
	// "mod", or a pair of CJK characters after each of the two.
	Compound bool
}

type class uint8

const (
	space class = iota
	letter
	mark // continues a word, and starts none
	ideograph
)

// classes covers Latin, Greek and Cyrillic, which spares nearly every table search.
var classes = func() (table [0x530]class) {
	for r := range rune(len(table)) {
		table[r] = classify(r)
	}
	return table
}()

func classify(r rune) class {
	switch {
	case r >= 0x1100 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)):
		return ideograph
	case unicode.IsLetter(r) || unicode.IsDigit(r):
		return letter
	case unicode.IsMark(r) || r == '\u00ad':
		return mark
	}
	return space
}

func classAt(text string, i int) (class, int) {
	if i >= len(text) {
		return space, 1
	}
	if c := text[i]; c < utf8.RuneSelf {
		return classes[c], 1
	}
	r, size := utf8.DecodeRuneInString(text[i:])
	if int(r) < len(classes) {
		return classes[r], size
	}
	return classify(r), size
}

// Scan calls visit for each word of text, in order.
func Scan(text string, visit func(Word)) {
	chain, previous := -1, Word{End: -1} // the start of an identifier, and the last CJK character
	for i := 0; i < len(text); {
		kind, size := classAt(text, i)
		if kind == space || kind == mark {
			i += size
			continue
		}
		w := Word{Start: i, End: i + size}
		for {
			next, size := classAt(text, w.End)
			if next != mark && (next != letter || kind != letter) {
				break
			}
			w.End += size
		}
		if i = w.End; kind == ideograph {
			if visit(w); previous.End == w.Start {
				visit(Word{Start: previous.Start, End: w.End, Compound: true})
			}
			previous = w
			continue
		}
		w.End += suffix(text, w)
		if w.End-w.Start <= maxWord {
			visit(w)
		}
		i = w.End + clitic(text, w.End)
		if next, _ := classAt(text, i+1); next == letter && (text[i] == '.' || text[i] == '_') {
			if chain < 0 {
				chain = w.Start
			}
			continue
		}
		if chain >= 0 && w.End-chain <= maxWord {
			visit(Word{Start: chain, End: w.End, Compound: true})
		}
		chain = -1
	}
}

// suffix measures the "++" of C++ and the "#" of C#.
func suffix(text string, w Word) int {
	rest, size := text[w.End:], 0
	switch {
	case strings.HasPrefix(rest, "++") && w.End-w.Start <= 8:
		return 2
	case strings.HasPrefix(rest, "#") && w.End-w.Start == 1:
		size = 1
	default:
		return 0
	}
	if next, _ := classAt(rest, size); next == letter {
		return 0
	}
	return size
}

// clitic measures an English "'s", which is no word of its own.
func clitic(text string, at int) int {
	if at >= len(text) || text[at] != '\'' && text[at] != "’"[0] {
		return 0
	}
	for _, ending := range []string{"'s", "’s", "'S", "’S"} {
		if strings.HasPrefix(text[at:], ending) {
			if next, _ := classAt(text, at+len(ending)); next != letter {
				return len(ending)
			}
		}
	}
	return 0
}

// Letters that Unicode does not take apart into a base and an accent.
var unaccent = map[rune]string{'ё': "е", 'й': "й", 'ß': "ss", 'ø': "o", 'ł': "l", 'đ': "d", 'æ': "ae", 'œ': "oe", 'ı': "i", 'ς': "σ", '\u00ad': ""}

// Fold returns a word in lower case, without accents, and with ё as е.
func Fold(word string) string {
	if !strings.ContainsFunc(word, func(r rune) bool { return r >= utf8.RuneSelf && (r < 'А' || r > 'я') }) {
		return strings.ToLower(word)
	}
	var out strings.Builder
	for _, r := range strings.ToLower(norm.NFKC.String(word)) {
		if plain, ok := unaccent[r]; ok {
			out.WriteString(plain)
			continue
		}
		for _, part := range norm.NFD.String(string(r)) {
			if part < 0x300 || part > 0x36F {
				out.WriteRune(part)
			}
		}
	}
	return norm.NFC.String(out.String())
}

// Russian reports whether a folded word is wholly in Russian letters.
func Russian(word string) bool {
	return word != "" && !strings.ContainsFunc(word, func(r rune) bool { return r < 'а' || r > 'я' })
}

// English reports whether a folded word is wholly in English letters.
func English(word string) bool {
	return word != "" && !strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' })
}

// CJK reports whether a word is in a script that is written without spaces.
func CJK(word string) bool {
	kind, _ := classAt(word, 0)
	return kind == ideograph
}

// Stem returns the term for a folded word.
func Stem(word string) string {
	stem := english.Stem
	if Russian(word) {
		stem = russian.Stem
	} else if !English(word) {
		return word
	}
	env := snowballstem.NewEnv(word)
	stem(env)
	return env.Current()
}

// Term folds and stems a word.
func Term(word string) string { return Stem(Fold(word)) }

// Terms returns the terms of the plain words of text.
func Terms(text string) []string {
	var terms []string
	Scan(text, func(w Word) {
		if !w.Compound {
			terms = append(terms, Term(text[w.Start:w.End]))
		}
	})
	return terms
}

// Initial returns the first letter of a word's term, without the cost of stemming.
func Initial(word string) rune {
	r, _ := utf8.DecodeRuneInString(word)
	switch {
	case r >= 'A' && r <= 'Z', r >= 'А' && r <= 'Я':
		r += 'a' - 'A'
	case r >= utf8.RuneSelf && (r < 'а' || r > 'я'):
		r, _ = utf8.DecodeRuneInString(Fold(word))
	}
	if r == 'й' { // which may be stored as и and a breve
		return 'и'
	}
	return r
}
