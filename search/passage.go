package search

import (
	"slices"
	"strings"
	"unicode/utf8"

	"nexus/internal/text/lazy"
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

	snippetLength = 200
)

// hit is a note on its way to being a result.
type hit struct {
	file                      *vault.File
	score, prior, lengthRatio float64
	// item is set for a hit of one part of the file.
	item   *item
	isChat bool
	// rejected ones are no result by themselves, and banned ones not even as a successor.
	rejected, isBanned bool

	// text is the note without its generated part; its body starts at body.
	text    string
	body    int
	passage []match
	// spelling holds, by term, a word of this note that matched it.
	spelling map[int]string
}

// match is a word of the note that counts for a term.
type match struct {
	term, position, start int
	share                 float64
}

// read is the second pass over one note.
func (h *hit) read(snap *vault.Snapshot, p *parsed) {
	if err := h.load(snap); err != nil {
		h.rejected, h.isBanned = true, true
		return
	}
	matches, terms := h.scan(p)
	quoted := p.hasEveryPhrase(terms)
	h.isBanned = p.bans(terms)
	if p.strict && !quoted || h.isBanned {
		h.rejected = true
		return
	}
	passageScore := h.choosePassage(p, matches)
	h.score = (1-passageShare)*h.score + passageShare*passageScore + h.proximity(p, matches)
	if quoted && len(p.phrases) > 0 {
		h.score *= quotedBoost
		h.pointAt(findRun(terms, p.phrases[0]), matches)
	}
	h.score *= h.prior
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

// choosePassage returns the score of the best passage. If that starts in the
// frontmatter, the one to show is the best in the body.
func (h *hit) choosePassage(p *parsed, matches []match) (score float64) {
	score, h.passage = bestPassage(p, matches)
	firstInBody := slices.IndexFunc(matches, func(m match) bool { return m.start >= h.body })
	if firstInBody > 0 && h.passage[0].start < h.body {
		_, h.passage = bestPassage(p, matches[firstInBody:])
	}
	return score
}

// pointAt narrows the passage to the first match at or after a word's position.
func (h *hit) pointAt(position int, matches []match) {
	if i := slices.IndexFunc(matches, func(m match) bool { return m.position >= position }); i >= 0 {
		h.passage = matches[i : i+1]
	}
}

// scan finds the matches. For a query with phrases it also returns the term of
// each word, or "" where no term of the query can be.
func (h *hit) scan(p *parsed) (matches []match, terms []string) {
	known := map[string]string{}
	hasRuns := len(p.phrases)+len(p.banned) > 0
	position := -1
	h.spelling = map[int]string{}
	words.Scan(h.text, func(w words.Word) {
		word := h.text[w.Start:w.End]
		form := p.formOf(word, known)
		if !w.Compound {
			position++
			if hasRuns {
				terms = append(terms, form)
			}
		}
		if form == "" {
			return
		}
		for _, i := range p.byForm[form] {
			t := p.terms[i]
			share := t.forms[form]
			matches = append(matches, match{term: i, position: position, start: w.Start, share: share})
			if t.typo != "" && share == 1 && words.Fold(h.spelling[i]) != t.word {
				h.spelling[i] = word
			}
		}
	})
	return matches, terms
}

// formOf returns a word's index term, or "" if its first letter shows that the
// query has no use for it. known remembers the words that were stemmed.
func (p *parsed) formOf(word string, known map[string]string) string {
	if !p.initials[words.Initial(word)] {
		return ""
	}
	form, ok := known[word]
	if !ok {
		form = words.Term(word)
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
	frequencies := make([]float64, len(p.terms))
	score := 0.0
	shift := func(m match, by float64) {
		before := saturate(frequencies[m.term], 1)
		frequencies[m.term] = max(0, frequencies[m.term]+by*m.share)
		score += p.terms[m.term].idf * (saturate(frequencies[m.term], 1) - before)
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
func (h *hit) proximity(p *parsed, matches []match) (score float64) {
	for i := 1; i < min(len(p.sequence), 64); i++ {
		first, second := p.sequence[i-1], p.sequence[i]
		if first == second {
			continue
		}
		adjacent, near := countPairs(matches, first, second)
		idf := p.terms[first].idf + p.terms[second].idf
		closeness := adjacentWeight*saturate(adjacent, h.lengthRatio) + nearWeight*saturate(near, h.lengthRatio)
		score += idf * closeness / 2
	}
	return score
}

// countPairs counts how often two terms stand side by side in their order, and how often near each other in any.
func countPairs(matches []match, first, second int) (adjacent, near float64) {
	last := match{term: -1}
	for _, m := range matches {
		if m.term != first && m.term != second {
			continue
		}
		followsTheOther := last.term >= 0 && last.term != m.term
		gap := m.position - last.position
		if followsTheOther && gap > 0 && gap <= nearWords {
			near += m.share * last.share
			if gap == 1 && m.term == second {
				adjacent += m.share * last.share
			}
		}
		last = m
	}
	return adjacent, near
}

// spelled returns a corrected word as the notes spell it.
func spelled(hits []*hit, term int, fallback string) string {
	for _, h := range hits {
		if word := h.spelling[term]; word != "" {
			return strings.ToLower(word)
		}
	}
	return fallback
}

// focus returns the offset of the match from which a snippet on one line shows most.
func (h *hit) focus(p *parsed) int {
	at := len(h.text) - len(strings.TrimLeft(h.text[h.body:], " \t\r\n"))
	best := 0.0
	for i, first := range h.passage {
		if score := h.shownScore(p, h.passage[i:]); score > best {
			at = first.start
			best = score
		}
	}
	return at
}

// shownScore weighs the terms that a snippet would show if it started at the first of matches.
func (h *hit) shownScore(p *parsed, matches []match) (score float64) {
	first := matches[0]
	seen := map[int]bool{}
	for _, m := range matches {
		between := h.text[min(first.start, m.start):m.start]
		if strings.Contains(between, "\n") || utf8.RuneCountInString(between) > snippetLength*2/3 {
			break
		}
		if !seen[m.term] {
			seen[m.term] = true
			score += m.share * p.terms[m.term].idf
		}
	}
	// Of a heading and the text under it, the text says more.
	if h.text[lineStart(h.text, first.start)] == '#' {
		score *= 0.9
	}
	return score
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

// snippet returns the text around an offset, from a little before it.
func snippet(text string, at int) string {
	from, lead := snippetStart(text, at)
	rest := strings.ToValidUTF8(text[from:min(len(text), from+8*snippetLength)], "")
	line, after, _ := strings.Cut(rest, "\n")
	if strings.HasPrefix(line, "#") && strings.TrimSpace(after) != "" {
		rest = strings.TrimSpace(line) + ": " + strings.TrimLeft(after, "# \r\n")
	}
	rest, _, _ = strings.Cut(rest, "\n#")
	rest, _, _ = strings.Cut(rest, "\n---")
	rest, _, _ = strings.Cut(rest, "\n<!-- nexus:")
	rest = note.Flatten(strings.TrimLeft(rest, "#>- \uFEFF"))
	rest = decoration.ReplaceAllString(rest, "$1")
	return lead + note.Clip(note.OneLine(rest), snippetLength)
}

// snippetStart returns the start of the line. Where that is far, it returns a word nearer by, and an ellipsis.
func snippetStart(text string, at int) (from int, lead string) {
	from = lineStart(text, at)
	before := []rune(text[max(from, at-400):at])
	if len(before) <= snippetLength/3 {
		return from, ""
	}
	kept := string(before[len(before)-snippetLength/4:])
	if _, rest, ok := strings.Cut(kept, " "); ok {
		kept = rest
	}
	return at - len(kept), "…"
}

// decoration is bold and a table's rule, which cost tokens and say nothing.
var decoration = lazy.Regexp(`\*\*([^*\s][^*\n]*)\*\*|(?m)^\|[-:| ]+\|\s*$`)
