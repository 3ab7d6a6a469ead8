package search

import (
	"slices"
	"strings"

	"nexus/internal/text/excerpt"
	"nexus/internal/text/words"
)

// focus returns the offset in a hit's text that a reader should be led to.
func (h *hit) focus(p *parsed) int {
	isQuoted := func(m match) bool { return h.quotation >= 0 && m.position >= h.quotation }
	if i := slices.IndexFunc(h.matches, isQuoted); i >= 0 {
		return h.matches[i].start
	}
	if len(h.matches) == 0 || h.isNamedBy(p) {
		return h.opening()
	}
	telling := h.tellingMatches()
	if at, isDefined := h.definition(p, telling); isDefined {
		return at
	}
	_, passage := bestPassage(p, telling)
	return h.bestSentence(p, passage)
}

// opening returns the first match in a note's first paragraph of prose, or else the start of that.
func (h *hit) opening() int {
	start := h.body + excerpt.Opening(h.text[h.body:])
	i := slices.IndexFunc(h.matches, func(m match) bool { return m.start >= start })
	if i < 0 || strings.Contains(h.text[start:h.matches[i].start], "\n") {
		return start
	}
	return h.matches[i].start
}

// isNamedBy reports whether the query asks for nothing but what the note's title or an alias says.
// Such a note is about the thing, and opens by saying what that is.
func (h *hit) isNamedBy(p *parsed) bool {
	if h.item != nil || h.crowd == chats || len(p.sequence) == 0 {
		return false
	}
	return slices.ContainsFunc(names(h.file), func(name string) bool {
		isNamed := map[int]bool{}
		for _, form := range words.Terms(name) {
			for _, u := range p.uses[form] {
				isNamed[u.term] = true
			}
		}
		return !slices.ContainsFunc(p.sequence, func(term int) bool { return !isNamed[term] && !p.isAsking(term) })
	})
}

var askingWords = []string{"такое", "такая", "такие", "значит", "означает", "mean", "means", "define", "definition"}

// isAsking reports whether a term only asks what something is.
func (p *parsed) isAsking(term int) bool { return slices.Contains(askingWords, p.terms[term].word) }

// tellingMatches leaves out those in the frontmatter and in lists of links, as far as others make up for them.
func (h *hit) tellingMatches() []match {
	matches := h.matches
	if first := slices.IndexFunc(matches, func(m match) bool { return m.start >= h.body }); first > 0 {
		matches = matches[first:]
	}
	isInProse := map[int]bool{} // by term
	prose := slices.DeleteFunc(slices.Clone(matches), func(m match) bool { return excerpt.IsPointer(h.text, m.start) })
	for _, m := range prose {
		isInProse[m.term] = true
	}
	if slices.ContainsFunc(matches, func(m match) bool { return !isInProse[m.term] }) {
		return matches
	}
	return prose
}

// definition finds the first heading or paragraph that starts with a short query's words, as a glossary's does.
func (h *hit) definition(p *parsed, matches []match) (at int, found bool) {
	const longestName = 3
	name := slices.DeleteFunc(slices.Clone(p.sequence), p.isAsking)
	if len(name) == 0 || len(name) > longestName {
		return 0, false
	}
	for i := 0; i+len(name) <= len(matches); i++ {
		run := matches[i : i+len(name)]
		isName := slices.EqualFunc(run, name, func(m match, term int) bool {
			return m.term == term && p.worth(m.use) > 0.5 && m.position-run[0].position <= longestName
		})
		before := h.text[max(0, run[0].start-8):run[0].start]
		if isName && strings.HasSuffix(strings.TrimRight(before, "#*_ "), "\n") {
			return run[0].start, true
		}
	}
	return 0, false
}

// bestSentence returns the offset of a match in that sentence of the passage which has most of the query.
func (h *hit) bestSentence(p *parsed, passage []match) (at int) {
	best := -1.0
	for len(passage) > 0 {
		start, end := excerpt.Sentence(h.text, passage[0].start)
		earned := make([]float64, len(p.terms))
		first, score := passage[0], 0.0
		for len(passage) > 0 && passage[0].start < max(end, first.end) {
			m := passage[0]
			more := max(0, m.share*p.variantOf(m.use).idf-earned[m.term])
			earned[m.term] += more
			score += more
			passage = passage[1:]
		}
		if h.text[start] == '#' { // of a heading and the text under it, the text says more
			score *= 0.9
		}
		if score > best {
			at, best = first.start, score
		}
	}
	return at
}
