package search

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/analysis/lang/en"
	"github.com/blevesearch/bleve/v2/analysis/lang/ru"

	"nexus/internal/text/moment"
	"nexus/internal/text/note"
	"nexus/internal/text/words"
	"nexus/vault"
)

// term is one thing that a query looks for.
type term struct {
	word string // folded
	// forms maps each index term that counts to how much it does.
	forms  map[string]float64
	weight float64
	// idf includes weight. It is 0 for a term that no note has.
	idf float64
	// typo is the word as typed, if word is a correction.
	typo string
	// exact terms stand in a phrase or come from a note, so they are not second-guessed.
	exact, stop bool
}

// parsed is a query taken apart.
type parsed struct {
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

	// byForm finds the terms that an index term counts for, and initials holds
	// the first letter of every index term of interest.
	byForm   map[string][]int
	initials map[rune]bool
}

// A query with this many words outside its quotes is a sentence, in which a
// quotation is a strong hint and no longer a condition.
const sentenceWords = 4

var stopWords = sync.OnceValue(func() analysis.TokenMap {
	list := analysis.NewTokenMap()
	_ = list.LoadBytes(en.EnglishStopWords) // reading from memory does not fail
	_ = list.LoadBytes(ru.RussianStopWords)
	// The Russian list has few question words, and questions are what agents ask.
	for word := range strings.FieldsSeq("какие каким каких каком какого какое какую какими каков какова каково каковы " +
		"сколько скольких почему откуда кого кому кем ком чему чей чья чье чьи который которая которое которые " +
		"которого которой котором которому которую которых которым которыми это ли") {
		list.AddToken(word)
	}
	return list
})

// piece matches, in order of preference: a filter, a quotation that stands
// between spaces or punctuation, and a word.
var piece = regexp.MustCompile(`(?i)(tag|type|status|by|in|since):(?:"([^"]+)"|([^\s"]+))|(-?)[(\[]?["“«„]([^"“”«»„\s][^"“”«»„]*)["”»“](?:[^\s\pL\pN]*(?:\s|$))|\S+`)

// parse reads a query. In a sentence, a filter that none of files passes is only a word with a colon.
func parse(text string, filter Filter, files []*vault.File) *parsed {
	p := &parsed{filter: filter}
	pieces := piece.FindAllStringSubmatch(note.OneLine(text), -1)
	prose := slices.ContainsFunc(pieces, func(m []string) bool { return stopWords()[words.Fold(m[0])] })
	filters := func(m []string) bool {
		var alone parsed
		return !prose || alone.addFilter(strings.ToLower(m[1]), m[2]+m[3]) && (!alone.filter.Since.IsZero() || slices.ContainsFunc(files, alone.filter.Match))
	}
	for i, m := range pieces {
		switch {
		case m[1] != "" && filters(m) && p.addFilter(strings.ToLower(m[1]), m[2]+m[3]):
		case m[5] != "" && m[4] == "-":
			p.banned = appendRun(p.banned, m[5])
		case m[5] != "":
			p.phrases = appendRun(p.phrases, m[5])
			p.addWords(m[5], true)
		// In the middle of a sentence a dash starts a command's flag, not an exclusion.
		case isExclusion(m[0]) && (!prose || i+1 == len(pieces) || isExclusion(pieces[i+1][0]) || pieces[i+1][1] != ""):
			p.banned = appendRun(p.banned, m[0])
		default:
			p.loose += p.addWords(m[0], false)
		}
	}
	p.strict = len(p.phrases) > 0 && p.loose < sentenceWords
	return p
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

func (p *parsed) addFilter(key, value string) bool {
	f := &p.filter
	if key == "since" {
		day, err := moment.Date(value)
		if err == nil {
			f.Since = day
		}
		return err == nil
	}
	list := map[string]*[]string{"tag": &f.Tags, "type": &f.Types, "status": &f.Statuses, "by": &f.By, "in": &f.In}[key]
	*list = slices.Concat(*list, strings.FieldsFunc(strings.TrimRight(value, "?!;"), func(r rune) bool { return r == ',' }))
	return true
}

// addWords adds the words of text, and counts the plain ones.
func (p *parsed) addWords(text string, exact bool) (count int) {
	words.Scan(text, func(w words.Word) {
		typed := text[w.Start:w.End]
		t := &term{word: words.Fold(typed), weight: 1, exact: exact || w.Compound}
		// "US" and "IT" are not "us" and "it".
		t.stop = stopWords()[t.word] && (utf8.RuneCountInString(typed) < 2 || typed != strings.ToUpper(typed))
		if words.CJK(typed) && !w.Compound {
			t.weight = 0.3 // a character says less than the pair that it is part of
		}
		i := p.add(t)
		if !w.Compound {
			if count++; !t.stop {
				p.sequence = append(p.sequence, i)
			}
		}
	})
	return count
}

// add returns the index of a term, which is new unless the query had it already.
func (p *parsed) add(t *term) int {
	stem := words.Stem(t.word)
	if i := slices.IndexFunc(p.terms, func(have *term) bool { return have.forms[stem] == 1 }); i >= 0 {
		p.terms[i].stop = p.terms[i].stop && t.stop
		return i
	}
	t.forms = map[string]float64{stem: 1}
	p.terms = append(p.terms, t)
	return len(p.terms) - 1
}

// seal builds the look-ups, once the forms of every term are known.
func (p *parsed) seal() {
	p.byForm, p.initials = map[string][]int{}, map[rune]bool{}
	for i, t := range p.terms {
		for form := range t.forms {
			if t.idf > 0 {
				p.byForm[form], p.initials[words.Initial(form)] = append(p.byForm[form], i), true
			}
		}
	}
	for _, form := range slices.Concat(slices.Concat(p.phrases...), slices.Concat(p.banned...)) {
		p.initials[words.Initial(form)] = true
	}
}
