package lesson

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"nexus/internal/text/words"
)

// Phrase is the stems of some words, which stand for them in any case or inflection.
type Phrase []string

// PhraseOf returns the phrase that a text makes.
func PhraseOf(text string) Phrase { return words.Terms(text) }

// Phrases finds any number of phrases in one pass over a text. It is safe for concurrent use.
type Phrases struct {
	root     phraseNode
	initials map[rune]bool
	terms    sync.Map // by the word as written, since stemming is most of the cost
}

// phraseNode is where some first words lead.
type phraseNode struct {
	next map[string]*phraseNode
	ends []int
}

// NewPhrases prepares the search.
func NewPhrases(phrases []Phrase) *Phrases {
	all := &Phrases{initials: map[rune]bool{}}
	for i, phrase := range phrases {
		if len(phrase) == 0 {
			continue
		}
		all.initials[words.Initial(phrase[0])] = true
		node := &all.root
		for _, term := range phrase {
			if node.next == nil {
				node.next = map[string]*phraseNode{}
			}
			node.next[term] = cmp.Or(node.next[term], &phraseNode{})
			node = node.next[term]
		}
		node.ends = append(node.ends, i)
	}
	return all
}

// Occurrence is where a text has a phrase, which is known by its place in the list.
type Occurrence struct{ Phrase, Offset int }

// Find returns each place where a text has a phrase within one sentence, in the order of the phrases.
func (all *Phrases) Find(text string) (found []Occurrence) {
	type attempt struct {
		node  *phraseNode
		start int
	}
	var open []attempt
	previousEnd := 0
	words.Scan(text, func(w words.Word) {
		if w.Compound {
			return
		}
		if len(open) > 0 && endsThought(text[previousEnd:max(w.Start, previousEnd)]) {
			open = open[:0]
		}
		previousEnd = w.End
		word := text[w.Start:w.End]
		if all.initials[words.Initial(word)] {
			open = append(open, attempt{&all.root, w.Start})
		}
		if len(open) == 0 {
			return
		}
		term, going := all.term(word), open[:0]
		for _, a := range open {
			if node := a.node.next[term]; node != nil {
				going = append(going, attempt{node, a.start})
				for _, phrase := range node.ends {
					found = append(found, Occurrence{phrase, a.start})
				}
			}
		}
		open = going
	})
	slices.SortStableFunc(found, func(a, b Occurrence) int { return a.Phrase - b.Phrase })
	return found
}

func (all *Phrases) term(word string) string {
	if term, known := all.terms.Load(word); known {
		return term.(string)
	}
	word = strings.Clone(word) // or it would keep the whole text alive
	term := words.Term(word)
	all.terms.Store(word, term)
	return term
}

func endsThought(gap string) bool {
	return strings.Count(gap, "\n") > 1 || strings.ContainsAny(gap, "!?")
}
