package search

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"nexus/internal/model/chatnote"
	"nexus/internal/team/decision"
	"nexus/internal/text/excerpt"
	"nexus/internal/text/lazy"
	"nexus/internal/text/moment"
	"nexus/internal/text/note"
	"nexus/internal/text/words"
)

// An answer has usualLetters for each snippet.
// One may take more for a whole sentence, while the others keep fewestLetters.
const usualLetters, fewestLetters, mostLetters = 220, 160, 400

func (ix *Index) answer(hits []*hit, p *parsed) Answer {
	answer := Answer{Results: []Result{}, Corrections: []Correction{}, Period: (*Period)(p.period)}
	others := otherWordsIn(hits, p)
	answer.Also = others.list
	spare := (usualLetters - fewestLetters) * max(len(hits), 5)
	for _, h := range hits {
		r := ix.result(h, p, min(fewestLetters+spare, mostLetters))
		spare = max(0, spare+fewestLetters-utf8.RuneCountInString(r.Snippet))
		r.Snippet = others.mark(r.Snippet)
		answer.Results = append(answer.Results, r)
	}
	for i, t := range p.terms {
		if t.typo != "" {
			answer.Corrections = append(answer.Corrections, Correction{From: t.typo, To: spelled(hits, i, t.word)})
		}
	}
	return answer
}

// spelled returns a corrected word as the notes spell it.
func spelled(hits []*hit, term int, guess string) string {
	var found []string
	for _, h := range hits {
		for _, m := range h.matches {
			if m.use == (use{term: term, share: 1}) {
				found = append(found, strings.ToLower(h.text[m.start:m.end]))
			}
		}
	}
	isGuess := func(word string) bool { return words.Fold(word) == guess }
	return append(found, guess)[max(0, slices.IndexFunc(found, isGuess))]
}

// result takes the most letters that its snippet may have.
func (ix *Index) result(h *hit, p *parsed, letters int) Result {
	r := Result{Path: h.file.Path, Title: h.file.Title(), Score: math.Round(h.score*1000) / 1000}
	if h.item != nil {
		h.tellOfItem(&r, p, letters)
		return r
	}
	heading := h.tellOfPassage(&r, p, letters)
	r.Date = h.date().Format(time.DateOnly)
	if chatnote.Is(h.file) {
		r.Date = cmp.Or(chatnote.DateIn(heading), r.Date)
		r.Project, r.Chat = h.file.Text("project"), true
		return r
	}
	fate := ix.succession.FateAsWritten(h.file)
	r.Status, r.Ended = note.Clip(note.OneLine(fate.Status), 40), fate.HasEnded
	if !fate.HasEnded {
		r.SelfAcceptedBy = note.OneLine(decision.SelfAcceptor(h.file))
	}
	if len(fate.Successors) > 0 {
		r.ReplacedBy = fate.Successors[0].Path
	}
	return r
}

var dateLine = lazy.Regexp(`(?im)^[-*>| ]*(?:date|дата)\** *[:|][*| ]*([\d./-]{8,10})`)

// date also takes what decisions and posts often have in place of the standard fields: a date field, or such a line.
func (h *hit) date() time.Time {
	const top = 1 << 10
	if day, isUpdated := h.file.Date("updated"); isUpdated {
		return day
	}
	if day, isDated := h.file.Date("date"); isDated {
		return day
	}
	if m := dateLine.FindStringSubmatch(h.text[:min(len(h.text), top)]); m != nil {
		if day, err := moment.Date(m[1]); err == nil {
			return day
		}
	}
	return h.file.Updated()
}

func (h *hit) tellOfItem(r *Result, p *parsed, letters int) {
	it := h.item
	r.Heading, r.Line = it.anchor, it.line
	r.Date, r.Project, r.Entry = it.date, it.project, it.entry
	r.Snippet = note.OneLine(note.Flatten(it.text))
	if utf8.RuneCountInString(r.Snippet) > itemLength {
		r.Snippet = excerpt.At(h.text, h.focus(p), letters)
	}
	r.Snippet = note.OneLine(it.label) + ": " + r.Snippet
	if it.record != nil {
		r.ID, r.ReplacedBy = it.record.ID, it.record.ReplacedBy
		r.Status, r.Ended = it.status(), !it.record.Stands()
	}
}

// itemLength is the longest record or message that is shown whole.
const itemLength = 300

// tellOfPassage returns the heading that it stands under, as written.
func (h *hit) tellOfPassage(r *Result, p *parsed, letters int) (under string) {
	at := h.focus(p)
	r.Line = 1 + strings.Count(h.text[:at], "\n")
	n := h.file.Outline()
	for i, heading := range slices.Backward(n.Headings) {
		if heading.Line <= r.Line {
			r.Heading, under = n.AnchorOf(i), heading.Text
			break
		}
	}
	if summary := h.file.Summary(); summary != "" && (at < h.body || len(h.passage) == 0) {
		r.Snippet = excerpt.At(summary, 0, letters)
	} else {
		r.Snippet = excerpt.At(h.text, at, letters)
	}
	return under
}
