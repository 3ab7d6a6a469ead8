package agentcontext

import (
	"fmt"
	"slices"

	"nexus/internal/memory/record"
	"nexus/internal/text/cost"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
	"nexus/internal/text/subject"
)

// recordLine is a record in words.
type recordLine struct{ lead, text, id string }

// lineIn leaves out the date where the heading gives it.
func (l layout) lineIn(s *section, r *record.Record) recordLine {
	lead := "- " + r.Kind.Label(lang.English)
	switch {
	case r.Last == l.last && s == l.handoff:
	case r.IsStep():
		lead += fmt.Sprintf(", from %s, %s", short(r.Agent), r.Last.When)
	default:
		lead += ", " + r.Date
	}
	if r.Pinned {
		lead += ", pinned"
	}
	if r.Until != "" {
		lead += ", until " + r.Until
	}
	return recordLine{lead, r.Text, r.ID}
}

func (line recordLine) item(r rank) *item {
	const format = "%s: %s (%s)\n"
	return &item{
		text:  fmt.Sprintf(format, line.lead, quoted(line.text, "nexus recall "+line.id), line.id),
		brief: fmt.Sprintf(format, line.lead, shortened(line.text), line.id),
		rank:  r,
		mark:  line.id,
	}
}

func (s *section) addRecord(line recordLine, r rank) *item {
	it := line.item(r)
	it.in = s
	s.items = append(s.items, it)
	return it
}

// addUnder adds a line that needs this one, after those that are under it already.
func (above *item) addUnder(line recordLine, r rank) *item {
	it := line.item(r)
	it.in, it.needs = above.in, above
	for needed := above; needed != nil; needed = needed.needs {
		needed.rank = min(needed.rank, r)
	}
	items := above.in.items
	at := slices.Index(items, above) + 1
	for at < len(items) && items[at].needs != nil {
		at++
	}
	above.in.items = slices.Insert(items, at, it)
	return it
}

// briefLetters is as much of a record as a crowded context shows.
const briefLetters = 100

// shortened leaves out the reason of a long line, and then the end.
func shortened(text string) string {
	text = note.OneLine(text)
	clipped := note.Clip(text, briefLetters)
	claim := subject.Claim(text)
	if claim == text || len(claim) >= len(clipped) || len(claim) < len(text)/4 && len(claim) < briefLetters/3 {
		return clipped
	}
	return claim + "…"
}

// Outgrows reports whether a project's standing records are more than the usual context can hold, even in brief.
func Outgrows(records []*record.Record) bool {
	room := DefaultTokens * 3 / 4 // the rest is for the rules, the lessons and the day
	for _, r := range records {
		room -= cost.Tokens(layout{}.lineIn(nil, r).item(low).brief)
		if room < 0 {
			return true
		}
	}
	return false
}
