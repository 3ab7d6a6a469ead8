package lesson

import (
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
	// ends are the phrases that have no more words.
	ends []int
}

// after returns the node that one more word leads to, which it makes if there is none.
func (n *phraseNode) after(term string) *phraseNode {
	if n.next == nil {
		n.next = map[string]*phraseNode{}
	}
	if n.next[term] == nil {
		n.next[term] = &phraseNode{}
	}
	return n.next[term]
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
			node = node.after(term)
		}
		node.ends = append(node.ends, i)
	}
	return all
}

// Occurrence is where a text has a phrase, which is known by its place in the list.
type Occurrence struct{ Phrase, Offset int }

// Find returns each place where a text has a phrase within one sentence, in the order of the phrases.
func (all *Phrases) Find(text string) []Occurrence {
	s := search{phrases: all, text: text}
	words.Scan(text, s.read)
	slices.SortStableFunc(s.found, func(a, b Occurrence) int { return a.Phrase - b.Phrase })
	return s.found
}

// search is one pass over a text.
type search struct {
	phrases *Phrases
	text    string
	// open are the attempts that fit the text up to previousEnd.
	open        []attempt
	previousEnd int
	found       []Occurrence
}

// attempt is some words from start on, with which a phrase begins.
type attempt struct {
	node  *phraseNode
	start int
}

func (s *search) read(w words.Word) {
	if w.Compound { // its parts come by themselves
		return
	}
	gap := s.text[s.previousEnd:max(w.Start, s.previousEnd)]
	s.previousEnd = w.End
	if len(s.open) > 0 && endsThought(gap) {
		s.open = s.open[:0]
	}
	word := s.text[w.Start:w.End]
	if s.phrases.initials[words.Initial(word)] {
		s.open = append(s.open, attempt{node: &s.phrases.root, start: w.Start})
	}
	if len(s.open) > 0 {
		s.advance(s.phrases.term(word))
	}
}

// advance keeps the attempts that go on with a term, and notes the phrases that it completes.
func (s *search) advance(term string) {
	going := s.open[:0]
	for _, a := range s.open {
		node := a.node.next[term]
		if node == nil {
			continue
		}
		going = append(going, attempt{node: node, start: a.start})
		for _, phrase := range node.ends {
			s.found = append(s.found, Occurrence{Phrase: phrase, Offset: a.start})
		}
	}
	s.open = going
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
