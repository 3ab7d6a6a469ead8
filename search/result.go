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
	"nexus/internal/text/lazy"
	"nexus/internal/text/moment"
	"nexus/internal/text/note"
)

func (ix *Index) result(h *hit, p *parsed) Result {
	r := Result{Path: h.file.Path, Title: h.file.Title(), Score: math.Round(h.score*1000) / 1000}
	if h.item != nil {
		h.tellOfItem(&r, p)
		return r
	}
	heading := h.tellOfPassage(&r, p)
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
	_, isUpdated := h.file.Date("updated")
	if day, isDated := h.file.Date("date"); isDated && !isUpdated {
		return day
	}
	if m := dateLine.FindStringSubmatch(h.text[:min(len(h.text), top)]); m != nil && !isUpdated {
		if day, err := moment.Date(m[1]); err == nil {
			return day
		}
	}
	return h.file.Updated()
}

func (h *hit) tellOfItem(r *Result, p *parsed) {
	it := h.item
	r.Heading, r.Line = it.anchor, it.line
	r.Date, r.Project, r.Entry = it.date, it.project, it.entry
	r.Snippet = note.OneLine(note.Flatten(it.text))
	if utf8.RuneCountInString(r.Snippet) > itemLength {
		r.Snippet = snippet(h.text, h.focus(p))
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
func (h *hit) tellOfPassage(r *Result, p *parsed) (under string) {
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
		r.Snippet = note.Clip(note.Flatten(summary), snippetLength)
	} else {
		r.Snippet = snippet(h.text, at)
	}
	return under
}
