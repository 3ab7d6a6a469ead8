package period

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

const (
	closingMarks = ",.?!;:)"
	possessive   = "'s"
)

// word is a word, a mark of punctuation or a whole quotation. A filter, a path or a version is one word.
type word struct {
	text       string // in lower case, with е for ё
	start, end int
	capital    bool
}

func (w word) isIn(l list) bool { return l.has(w.text) }

func split(question string) []word {
	words := make([]word, 0, 16)
	for at := 0; at < len(question); {
		first, size := utf8.DecodeRuneInString(question[at:])
		if !unicode.IsSpace(first) {
			size = max(size, wordLength(question[at:]))
			text := strings.ReplaceAll(strings.ToLower(question[at:at+size]), "ё", "е")
			words = appendParts(words, word{text, at, at + size, unicode.IsUpper(first)})
		}
		at += size
	}
	return words
}

// wordLength measures the word that text starts with, without the marks after it. It is 0 for a mark.
func wordLength(text string) int {
	for at, letter := range text {
		if unicode.IsSpace(letter) || letter == '(' && at == 0 {
			text = text[:at]
			break
		}
		if closers := closingQuotes(letter, at == 0); closers != "" {
			inside := at + utf8.RuneLen(letter)
			if length := strings.IndexAny(text[inside:], closers); length >= 0 {
				_, size := utf8.DecodeRuneInString(text[inside+length:])
				return inside + length + size
			}
		}
	}
	bare := strings.TrimRight(text, closingMarks)
	if strings.HasPrefix(text[len(bare):], ".") && abbreviations.has(strings.ToLower(bare)) {
		return len(bare) + 1
	}
	return len(bare)
}

func closingQuotes(opener rune, startsWord bool) string {
	switch {
	case opener == '"' || opener == '“' || opener == '„':
		return `"”“`
	case opener == '«':
		return "»"
	case opener == '`':
		return "`"
	case startsWord && (opener == '\'' || opener == '‘'):
		return "'’"
	}
	return ""
}

// appendParts adds a word, or the parts of one such as "mid-March", "3-10", "Monday's" or "вчерашний".
func appendParts(words []word, w word) []word {
	parts := []string{w.text}
	left, right, dashed := strings.Cut(strings.ReplaceAll(w.text, "–", "-"), "-")
	if owner, owns := strings.CutSuffix(strings.ReplaceAll(w.text, "’", "'"), possessive); owns {
		parts = []string{owner, possessive}
	} else if stem, _, found := strings.Cut(w.text, "шн"); found && list("вчера позавчера сегодня").has(stem) {
		parts = []string{stem, possessive}
	} else if w.text == "полгода" {
		parts = []string{"6", "месяцев"}
	} else if dashed && (left == "mid" || dayNumber(left) > 0 && dayNumber(right) > 0) {
		parts = []string{left, "-", right}
	}
	for _, part := range parts {
		w.text = strings.TrimSuffix(part, ".")
		words = append(words, w)
	}
	return words
}

// number returns what a word's digits say, or 0 if they are followed by anything but one of the endings.
func number(text string, endings list) int {
	ending := strings.TrimLeft(text, "0123456789")
	digits := text[:len(text)-len(ending)]
	if digits == "" || len(digits) > 4 || ending != "" && !endings.has(ending) {
		return 0
	}
	n, _ := strconv.Atoi(digits)
	return n
}

func dayNumber(text string) int {
	if n := number(text, "st nd rd th -го го -е -ое -м"); n <= 31 {
		return n
	}
	return 0
}

// list is words with spaces between them. Unlike a map, it costs nothing when the program starts.
type list string

func (l list) has(text string) bool {
	for at := 0; text != ""; at++ {
		found := strings.Index(string(l[at:]), text)
		if found < 0 {
			break
		}
		at += found
		if end := at + len(text); (at == 0 || l[at-1] == ' ') && (end == len(l) || l[end] == ' ') {
			return true
		}
	}
	return false
}

// anyIn reports whether a test such as strings.HasPrefix holds for text and one of the words.
func (l list) anyIn(text string, test func(text, part string) bool) bool {
	return slices.ContainsFunc(strings.Fields(string(l)), func(part string) bool { return test(text, part) })
}

// reader walks along a question's words.
type reader struct {
	words      []word
	at         int
	now, today time.Time
	horizon    time.Time // a time that recurs is the latest one that has begun by this day
}

// word returns the word at an index, or an empty one beyond the question. A full stop has no text either.
func (r *reader) word(at int) word {
	if at < 0 || at >= len(r.words) {
		return word{}
	}
	return r.words[at]
}

func (r *reader) next() string { return r.word(r.at).text }

// take passes one word from each list in turn, or none at all.
func (r *reader) take(lists ...list) bool {
	for i, l := range lists {
		if !l.has(r.word(r.at + i).text) {
			return false
		}
	}
	r.at += len(lists)
	return true
}

// takeRow passes a word that is in a table, and returns its row, or -1.
func (r *reader) takeRow(table []list) int {
	return slices.IndexFunc(table, func(row list) bool { return r.take(row) })
}
