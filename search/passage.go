package search

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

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
	adjacentWeight, nearWeight, nearWords = 0.12, 0.06, 8
	// quotedBoost is for having a sentence's quotation word for word.
	quotedBoost = 1.5

	snippetLength = 200
)

// hit is a note on its way to being a result.
type hit struct {
	file                      *vault.File
	score, prior, lengthRatio float64
	rejected                  bool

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
func (h *hit) read(p *parsed) {
	data, err := h.file.Read()
	if h.rejected = err != nil; h.rejected {
		return
	}
	data = note.WithoutRegion(data)
	body, _ := note.Body(data)
	h.text, h.body = string(data), len(data)-len(body)
	matches, terms := h.scan(p)
	has := func(run []string) bool { return findRun(terms, run) >= 0 }
	quoted := !slices.ContainsFunc(p.phrases, func(run []string) bool { return !has(run) })
	if p.strict && !quoted || slices.ContainsFunc(p.banned, func(run []string) bool { return (len(run) > 1 || len(p.terms) == 0) && has(run) }) {
		h.rejected = true
		return
	}
	inBody := slices.IndexFunc(matches, func(m match) bool { return m.start >= h.body })
	score, passage := bestPassage(p, matches)
	if h.passage = passage; inBody > 0 && passage[0].start < h.body {
		_, h.passage = bestPassage(p, matches[inBody:])
	}
	if h.score = (1-passageShare)*h.score + passageShare*score + h.proximity(p, matches); quoted && len(p.phrases) > 0 {
		h.score *= quotedBoost
		at := findRun(terms, p.phrases[0])
		if from := slices.IndexFunc(matches, func(m match) bool { return m.position >= at }); from >= 0 {
			h.passage = matches[from : from+1]
		}
	}
	h.score *= h.prior
}

// scan finds the matches. For a query with phrases it also returns the term of
// each word, or "" where no term of the query can be.
func (h *hit) scan(p *parsed) (matches []match, terms []string) {
	known := map[string]string{}
	runs, position := len(p.phrases)+len(p.banned) > 0, -1
	h.spelling = map[int]string{}
	words.Scan(h.text, func(w words.Word) {
		word, form := h.text[w.Start:w.End], ""
		if p.initials[words.Initial(word)] {
			var ok bool
			if form, ok = known[word]; !ok {
				form = words.Term(word)
				known[word] = form
			}
		}
		if !w.Compound {
			if position++; runs {
				terms = append(terms, form)
			}
		}
		if form == "" {
			return
		}
		for _, i := range p.byForm[form] {
			matches = append(matches, match{term: i, position: position, start: w.Start, share: p.terms[i].forms[form]})
			if t := p.terms[i]; t.typo != "" && t.forms[form] == 1 && words.Fold(h.spelling[i]) != t.word {
				h.spelling[i] = word
			}
		}
	})
	return matches, terms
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
	score, from := 0.0, 0
	shift := func(m match, by float64) {
		before := saturate(frequencies[m.term], 1)
		frequencies[m.term] = max(0, frequencies[m.term]+by*m.share)
		score += p.terms[m.term].idf * (saturate(frequencies[m.term], 1) - before)
	}
	for to, m := range matches {
		for shift(m, 1); m.position-matches[from].position >= passageWords; from++ {
			shift(matches[from], -1)
		}
		if score > best+1e-9 || passage == nil {
			best, passage = score, matches[from:to+1]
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
		adjacent, near, last := 0.0, 0.0, match{term: -1}
		for _, m := range matches {
			if m.term != first && m.term != second {
				continue
			}
			if gap := m.position - last.position; last.term >= 0 && last.term != m.term && gap > 0 && gap <= nearWords {
				if near += m.share * last.share; gap == 1 && m.term == second {
					adjacent += m.share * last.share
				}
			}
			last = m
		}
		idf := p.terms[first].idf + p.terms[second].idf
		score += idf * (adjacentWeight*saturate(adjacent, h.lengthRatio) + nearWeight*saturate(near, h.lengthRatio)) / 2
	}
	return score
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

func (h *hit) result(p *parsed) Result {
	r := Result{Path: h.file.Path, Title: h.file.Title(), Score: math.Round(h.score*1000) / 1000}
	at := h.focus(p)
	r.Line = 1 + strings.Count(h.text[:at], "\n")
	n := h.file.Note()
	for i, heading := range slices.Backward(n.Headings) {
		if heading.Line <= r.Line {
			r.Heading = n.AnchorOf(i)
			break
		}
	}
	if summary := h.file.Summary(); summary != "" && (at < h.body || len(h.passage) == 0) {
		r.Snippet = note.Clip(note.Flatten(summary), snippetLength)
	} else {
		r.Snippet = snippet(h.text, at)
	}
	return r
}

// focus returns the offset of the match from which a snippet on one line shows most.
func (h *hit) focus(p *parsed) int {
	at, best := len(h.text)-len(strings.TrimLeft(h.text[h.body:], " \t\r\n")), 0.0
	for i, first := range h.passage {
		score, seen := 0.0, map[int]bool{}
		for _, m := range h.passage[i:] {
			between := h.text[min(first.start, m.start):m.start]
			if strings.Contains(between, "\n") || utf8.RuneCountInString(between) > snippetLength*2/3 {
				break
			}
			if !seen[m.term] {
				score, seen[m.term] = score+m.share*p.terms[m.term].idf, true
			}
		}
		// Of a heading and the text under it, the text says more.
		if h.text[strings.LastIndexByte(h.text[:first.start], '\n')+1] == '#' {
			score *= 0.9
		}
		if score > best {
			at, best = first.start, score
		}
	}
	return at
}

// snippet returns the text around an offset, from a little before it.
func snippet(text string, at int) string {
	from, lead := strings.LastIndexByte(text[:at], '\n')+1, ""
	if before := []rune(text[max(from, at-400):at]); len(before) > snippetLength/3 {
		kept := string(before[len(before)-snippetLength/4:])
		if _, rest, ok := strings.Cut(kept, " "); ok {
			kept = rest
		}
		from, lead = at-len(kept), "…"
	}
	rest := strings.ToValidUTF8(text[from:min(len(text), from+8*snippetLength)], "")
	if heading, after, _ := strings.Cut(rest, "\n"); strings.HasPrefix(heading, "#") && strings.TrimSpace(after) != "" {
		rest = strings.TrimSpace(heading) + ": " + strings.TrimLeft(after, "# \r\n")
	}
	rest, _, _ = strings.Cut(rest, "\n#")
	rest, _, _ = strings.Cut(rest, "\n---")
	rest, _, _ = strings.Cut(rest, "\n<!-- nexus:")
	return lead + note.Clip(note.OneLine(decoration.ReplaceAllString(note.Flatten(strings.TrimLeft(rest, "#>- \uFEFF")), "$1")), snippetLength)
}

// decoration is bold and a table's rule, which cost tokens and say nothing.
var decoration = regexp.MustCompile(`\*\*([^*\s][^*\n]*)\*\*|(?m)^\|[-:| ]+\|\s*$`)
