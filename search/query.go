package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nexus/internal/meaning/vectors"
	"nexus/internal/text/lazy"
	"nexus/internal/text/moment"
	"nexus/internal/text/note"
	"nexus/internal/text/period"
	"nexus/internal/text/words"
	"nexus/vault"
)

// parsed is a query taken apart.
type parsed struct {
	text  string
	terms []*term
	// sequence lists the terms as they follow each other, stop words aside.
	sequence []int
	// phrases and banned hold runs of index terms.
	phrases, banned [][]string
	// strict says that a note without every phrase is no result.
	strict bool
	// loose counts the words outside phrases.
	loose  int
	filter Filter
	// like is the note whose like is looked for, among whole notes only.
	like      *vault.File
	usesModel bool

	// period is the time that the query names, or nil.
	period *period.Period
	// asksOnlyWhen is set if it names nothing else, as "what happened yesterday?".
	asksOnlyWhen, isBareDate, asksForDecisions bool
	// prose is its words without filters and exclusions, and meaning what the model makes of them, or nil.
	prose   []string
	meaning *vectors.Question

	// uses finds the terms that an index term counts for, and openings holds,
	// by their first letter, how the words of every index term of interest start.
	uses     map[string][]use
	openings map[rune][]string
}

// A query with this many words outside its quotes is a sentence, in which a
// quotation is a strong hint and no longer a condition.
const sentenceWords = 4

// pieces matches, in order of preference: a filter, a quotation that stands
// between spaces or punctuation, and a word.
var pieces = lazy.Regexp(`(?i)` +
	`(tag|type|status|by|in|since):(?:"([^"]+)"|([^\s"]+))` +
	`|(-?)[(\[]?["“«„]([^"“”«»„\s][^"“”«»„]*)["”»“](?:[^\s\pL\pN]*(?:\s|$))` +
	`|\S+`)

// piece is one match of pieces, with its groups.
type piece []string

func (m piece) text() string        { return m[0] }
func (m piece) isFilter() bool      { return m[1] != "" }
func (m piece) filterKey() string   { return strings.ToLower(m[1]) }
func (m piece) filterValue() string { return m[2] + m[3] } // in quotes, or bare
func (m piece) isNegated() bool     { return m[4] == "-" }
func (m piece) quotation() string   { return m[5] }

// ticket matches a name such as ERR-42, whose parts say little apart.
var ticket = lazy.Regexp(`\pL-\d`)

// parse reads a query. In a sentence, a filter that none of files passes is only a word with a colon.
func parse(text string, filter Filter, files []*vault.File) *parsed {
	p := &parsed{text: text, filter: filter}
	all := pieces.FindAllStringSubmatch(note.OneLine(text), -1)
	isSentence := slices.ContainsFunc(all, func(m []string) bool { return words.IsStop(words.Fold(piece(m).text())) })
	var tickets [][]string
	for i := range all {
		m := piece(all[i])
		meantAsFilter := m.isFilter() && (!isSentence || m.passesAny(files))
		if meantAsFilter && p.filter.add(m.filterKey(), m.filterValue()) {
			continue
		}
		switch {
		case m.quotation() != "" && m.isNegated():
			p.banned = appendRun(p.banned, m.quotation())
		case m.quotation() != "":
			p.phrases = appendRun(p.phrases, m.quotation())
			p.addWords(m.quotation(), inQuotes)
		// In the middle of a sentence a dash starts a command's flag, not an exclusion.
		case isExclusion(m.text()) && (!isSentence || endsSentence(all[i+1:])):
			p.banned = appendRun(p.banned, m.text())
		default:
			p.loose += p.addWords(m.text(), outsideQuotes)
			if run := words.Terms(m.text()); len(run) > 1 && ticket.MatchString(m.text()) {
				tickets = append(tickets, run)
			}
		}
	}
	p.weighRepeats()
	p.strict = len(p.phrases) > 0 && p.loose < sentenceWords
	if len(p.phrases) == 0 && len(p.sequence) <= 2*sentenceWords { // they are quotations that are only a hint
		p.phrases = tickets
	}
	return p
}

// passesAny reports whether a filter lets some file through. A date is always taken to.
func (m piece) passesAny(files []*vault.File) bool {
	var alone Filter
	if !alone.add(m.filterKey(), m.filterValue()) {
		return false
	}
	return !alone.Since.IsZero() || slices.ContainsFunc(files, alone.Match)
}

// endsSentence reports whether what follows a piece is nothing, an exclusion or a filter.
func endsSentence(following [][]string) bool {
	if len(following) == 0 {
		return true
	}
	next := piece(following[0])
	return isExclusion(next.text()) || next.isFilter()
}

func isExclusion(word string) bool {
	rest, dashed := strings.CutPrefix(word, "-")
	first, _ := utf8.DecodeRuneInString(rest)
	return dashed && unicode.IsLetter(first) && len(rest) > 2
}

func appendRun(runs [][]string, text string) [][]string {
	if run := words.Terms(text); len(run) > 0 {
		return append(runs, run)
	}
	return runs
}

// add narrows the filter by a key:value of a query, and reports whether the value could be read.
func (f *Filter) add(key, value string) bool {
	if key == "since" {
		day, err := moment.Date(value)
		if err != nil {
			return false
		}
		f.Since = day
		return true
	}
	lists := map[string]*[]string{"tag": &f.Tags, "type": &f.Types, "status": &f.Statuses, "by": &f.By, "in": &f.In}
	values := strings.FieldsFunc(strings.TrimRight(value, "?!;"), func(r rune) bool { return r == ',' })
	list := lists[key]
	*list = slices.Concat(*list, values) // a copy, since the list may be the caller's
	return true
}

// quoting is where in a query some words stand.
type quoting uint8

const (
	outsideQuotes quoting = iota
	inQuotes
)

// addWords adds the words of text, and counts the plain ones.
func (p *parsed) addWords(text string, where quoting) (count int) {
	p.prose = append(p.prose, text)
	isCode := words.IsCode(text)
	words.Scan(text, func(w words.Word) {
		typed := text[w.Start:w.End]
		t := newTerm(typed, words.Term(typed))
		t.exact = where == inQuotes || isCode || w.Compound || words.IsIdentifier(typed)
		t.stop = words.IsStop(t.word) && !words.IsAbbreviation(typed)
		if words.Unspaced(typed) && !w.Compound {
			t.weight = 0.3 // a character says less than the pair that it is part of
		}
		i := p.add(t)
		if w.Compound {
			return
		}
		count++
		if !t.stop {
			p.sequence = append(p.sequence, i)
		}
	})
	return count
}

// add returns the index of a term, which is new unless the query had it already.
func (p *parsed) add(t *term) int {
	stem := words.Stem(t.word)
	i := slices.IndexFunc(p.terms, func(have *term) bool { return have.own()[stem] == 1 })
	if i < 0 {
		p.terms = append(p.terms, t)
		return len(p.terms) - 1
	}
	p.terms[i].stop = p.terms[i].stop && t.stop
	p.terms[i].repeats++
	return i
}

// isUnspaced reports whether the query has loose text in a script whose words cannot be told apart.
func (p *parsed) isUnspaced() bool {
	return p.loose > 1 && slices.ContainsFunc(p.terms, func(t *term) bool { return words.Unspaced(t.typed) })
}
