// Package words splits mixed Russian, English and unspaced text into words, and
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

	"nexus/internal/text/lazy"
)

// Version changes whenever the same text gives other terms.
const Version = 2

// maxWord is the longest word, in bytes. Anything longer is data.
const maxWord = 80

// Word is text[Start:End].
type Word struct {
	Start, End int
	// Compound words overlap the plain ones before them: "go.mod" after "go" and
	// "mod", or a pair of characters of an unspaced script after each of the two.
	Compound bool
}

type class uint8

const (
	space class = iota
	letter
	mark      // continues a word, and starts none
	ideograph // or any letter of a script that has no spaces between its words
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
	case r >= firstUnspaced && (isIdeograph(r) || isUnspacedLetter(r)):
		return ideograph
	case unicode.IsLetter(r) || unicode.IsDigit(r):
		return letter
	case unicode.IsMark(r) || r == softHyphen:
		return mark
	}
	return space
}

const (
	softHyphen    = '\u00ad'
	firstUnspaced = 0xE00
)

func isIdeograph(r rune) bool {
	return r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}

func isUnspacedLetter(r rune) bool {
	scripts := []*unicode.RangeTable{
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan, unicode.Javanese, unicode.Balinese,
	}
	return unicode.In(r, scripts...) && unicode.IsLetter(r)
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
	const none = -1
	identifier := none // where the words began that dots or underscores have joined so far
	lastIdeograph := Word{End: none}
	for i := 0; i < len(text); {
		kind, size := classAt(text, i)
		if kind == space || kind == mark {
			i += size
			continue
		}
		w := Word{Start: i, End: wordEnd(text, i+size, kind)}
		if kind == ideograph {
			visit(w)
			if lastIdeograph.End == w.Start {
				visit(Word{Start: lastIdeograph.Start, End: w.End, Compound: true})
			}
			lastIdeograph = w
			i = w.End
			continue
		}
		w.End += suffixLength(text, w)
		if w.End-w.Start <= maxWord {
			visit(w)
		}
		i = w.End + cliticLength(text, w.End)
		if next, _ := classAt(text, i+1); next == letter && isJoiner(text[i]) {
			if identifier == none {
				identifier = w.Start
			}
			continue
		}
		if identifier != none && w.End-identifier <= maxWord {
			visit(Word{Start: identifier, End: w.End, Compound: true})
		}
		identifier = none
	}
}

// wordEnd returns the end of a word whose first character, of the given class, ends at i.
func wordEnd(text string, i int, first class) int {
	for {
		next, size := classAt(text, i)
		continues := next == mark || next == letter && first == letter
		if !continues {
			return i
		}
		i += size
	}
}

func isJoiner(c byte) bool { return c == '.' || c == '_' }

// suffixLength measures the "++" of C++ and the "#" of C#.
func suffixLength(text string, w Word) int {
	rest := text[w.End:]
	length := w.End - w.Start
	if strings.HasPrefix(rest, "++") && length <= 8 {
		return len("++")
	}
	if strings.HasPrefix(rest, "#") && length == 1 {
		if next, _ := classAt(rest, len("#")); next != letter {
			return len("#")
		}
	}
	return 0
}

// cliticLength measures an English "'s", which is no word of its own.
func cliticLength(text string, at int) int {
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
var unaccent = map[rune]string{
	'ё': "е",
	'й': "й", // a letter of its own, which keeps its breve
	'ß': "ss", 'ø': "o", 'ł': "l", 'đ': "d", 'æ': "ae", 'œ': "oe", 'ı': "i", 'ς': "σ",

	softHyphen: "",
}

func isAccent(r rune) bool { return r >= 0x300 && r <= 0x36F }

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
			if !isAccent(part) {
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

// Cyrillic reports whether a text has such a letter.
func Cyrillic(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r >= 0x400 && r <= 0x4FF })
}

// IsIdentifier tells parseConfig from GitHub and iPhone.
func IsIdentifier(typed string) bool { return strings.IndexFunc(typed, unicode.IsUpper) > 1 }

var code = lazy.Regexp("^(?:--\\S*|\\PL*\\d\\PL*|\\S*(?:`|[\\pL\\d][._][\\pL\\d]|\\pL-\\d)\\S*)$")

// IsCode reports whether a text is one thing that is meant letter for letter: a number, a --flag, go.mod,
// snake_case, ERR-42, or what backticks hold.
func IsCode(text string) bool { return code.MatchString(text) }

// Unspaced reports whether a word is in a script that is written without spaces.
func Unspaced(word string) bool {
	kind, _ := classAt(word, 0)
	return kind == ideograph
}

// Stem returns the term for a folded word.
func Stem(word string) string {
	var stem func(*snowballstem.Env) bool
	switch {
	case Russian(word):
		stem = russian.Stem
	case English(word):
		stem = english.Stem
	default:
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

// Neighbour is a stem that may stand for a word, since it means much the same.
type Neighbour struct {
	Stem string
	// Share is how much it counts for, up to 1.
	Share float64
}
