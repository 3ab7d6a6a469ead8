package search

import (
	"slices"
	"strings"

	"nexus/internal/text/note"
	"nexus/internal/text/words"
	"nexus/vault"
)

const (
	// passageWords is about a paragraph, and passageShare its part in the score.
	passageWords = 60
	passageShare = 0.35
	// Neighbours in the query earn adjacentWeight of their idf for standing side
	// by side, and nearWeight for standing within nearWords. These are the usual
	// proportions of the sequential dependence model.
	adjacentWeight = 0.12
	nearWeight     = 0.06
	nearWords      = 8
	// quotedBoost is for having a sentence's quotation word for word.
	quotedBoost = 1.5
	// A note that was found by its gist or its date has no score from the postings, and takes this of its passage's.
	unlistedShare = 0.8
)

// hit is a note on its way to being a result.
type hit struct {
	file                      *vault.File
	score, prior, lengthRatio float64
	// item is set for a hit of one part of the file.
	item  *item
	crowd crowd
	// timeliness is 1 unless it was written outside the period that the query names.
	timeliness float64
	// rejected ones are no result by themselves, and banned ones not even as a successor.
	rejected, isBanned bool

	// text is the note without its generated part; its body starts at body.
	text    string
	body    int
	matches []match
	// passage is the best run of them, and quotation the word's position at which the query's first phrase stands.
	passage   []match
	quotation int
}

// match is a word of the note that counts for a term.
type match struct {
	use
	position, start, end int
}

// read is the second pass over one note. It leaves the score of its words alone.
func (h *hit) read(snap *vault.Snapshot, p *parsed) {
	if err := h.load(snap); err != nil {
		h.rejected, h.isBanned = true, true
		return
	}
	terms := h.scan(p)
	quoted := p.hasEveryPhrase(terms)
	h.isBanned = p.bans(terms)
	if p.strict && !quoted || h.isBanned {
		h.rejected = true
		return
	}
	var passageScore float64
	passageScore, h.passage = bestPassage(p, h.matches)
	if h.score == 0 {
		h.score = passageScore * unlistedShare
		h.lengthRatio = 1
	}
	h.score = (1-passageShare)*h.score + passageShare*passageScore + h.proximity(p)
	h.quotation = -1
	if quoted && len(p.phrases) > 0 {
		h.score *= quotedBoost
		h.quotation = findRun(terms, p.phrases[0])
	}
	h.timeliness = h.timelinessIn(p.period)
}

func (h *hit) load(snap *vault.Snapshot) error {
	if h.item != nil {
		h.text = h.item.text
		return nil
	}
	data, err := h.file.Read()
	data = withoutParts(snap, h.file, note.WithoutRegion(data))
	body, _ := note.Body(data)
	h.text = string(data)
	h.body = len(data) - len(body)
	return err
}

func (h *hit) size() int64 {
	if h.item != nil {
		return int64(len(h.item.text))
	}
	return h.file.Size
}

func (p *parsed) hasEveryPhrase(terms []string) bool {
	for _, run := range p.phrases {
		if findRun(terms, run) < 0 {
			return false
		}
	}
	return true
}

// bans reports whether a note has something that the query excludes.
func (p *parsed) bans(terms []string) bool {
	return slices.ContainsFunc(p.banned, func(run []string) bool { return findRun(terms, run) >= 0 })
}

// scan finds the matches. For a query with phrases it also returns the term of
// each word, or "" where no term of the query can be.
func (h *hit) scan(p *parsed) (terms []string) {
	known := map[string]string{}
	hasRuns := len(p.phrases)+len(p.banned) > 0
	position := -1
	h.matches = nil
	words.Scan(h.text, func(w words.Word) {
		word := h.text[w.Start:w.End]
		form := p.formOf(word, known)
		if !w.Compound {
			position++
			if hasRuns {
				terms = append(terms, form)
			}
		}
		for _, u := range p.uses[form] {
			h.matches = append(h.matches, match{u, position, w.Start, w.End})
		}
	})
	return terms
}

// formOf returns a word's index term, or "" if its first letters show that the
// query has no use for it. known remembers the words that were stemmed.
func (p *parsed) formOf(word string, known map[string]string) string {
	openings := p.openings[words.Initial(word)]
	if len(openings) == 0 {
		return ""
	}
	folded := words.Fold(word)
	if !slices.ContainsFunc(openings, func(opening string) bool { return strings.HasPrefix(folded, opening) }) {
		return ""
	}
	form, ok := known[word]
	if !ok {
		form = words.Stem(folded)
		known[word] = form
	}
	return form
}

func findRun(terms, run []string) int {
	for i := 0; i+len(run) <= len(terms); i++ {
		if slices.Equal(terms[i:i+len(run)], run) {
			return i
		}
	}
	return -1
}

// bestPassage slides a window over the matches, and scores each as a note of average length.
func bestPassage(p *parsed, matches []match) (best float64, passage []match) {
	frequencies := make([][]float64, len(p.terms)) // of each variant
	earned := make([]float64, len(p.terms))
	score := 0.0
	shift := func(m match, by float64) {
		variants := p.terms[m.term].variants
		if frequencies[m.term] == nil {
			frequencies[m.term] = make([]float64, len(variants))
		}
		frequencies[m.term][m.variant] += by * m.share
		most := 0.0
		for i, frequency := range frequencies[m.term] {
			most = max(most, variants[i].idf*saturate(frequency, 1))
		}
		score += most - earned[m.term]
		earned[m.term] = most
	}
	from := 0
	for to, m := range matches {
		shift(m, 1)
		for m.position-matches[from].position >= passageWords {
			shift(matches[from], -1)
			from++
		}
		if score > best+1e-9 || passage == nil {
			best = score
			passage = matches[from : to+1]
		}
	}
	return best, passage
}

// proximity rewards words that stand together in the note as they do in the query.
func (h *hit) proximity(p *parsed) (score float64) {
	for i := 1; i < min(len(p.sequence), 64); i++ {
		first, second := p.sequence[i-1], p.sequence[i]
		if first == second {
			continue
		}
		adjacent, near := countPairs(p, h.matches, first, second)
		idf := p.terms[first].idf + p.terms[second].idf
		closeness := adjacentWeight*saturate(adjacent, h.lengthRatio) + nearWeight*saturate(near, h.lengthRatio)
		score += idf * closeness / 2
	}
	return score
}

// countPairs counts how often two terms stand side by side in their order, and how often near each other in any.
func countPairs(p *parsed, matches []match, first, second int) (adjacent, near float64) {
	last := match{use: use{term: -1}}
	for _, m := range matches {
		if m.term != first && m.term != second {
			continue
		}
		followsTheOther := last.term >= 0 && last.term != m.term
		gap := m.position - last.position
		if followsTheOther && gap > 0 && gap <= nearWords {
			worth := p.worth(m.use) * p.worth(last.use)
			near += worth
			if gap == 1 && m.term == second {
				adjacent += worth
			}
		}
		last = m
	}
	return adjacent, near
}
