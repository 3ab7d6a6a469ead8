// Package briefing writes the morning briefing and the evening closeout, from
// the log and the files alone, in the vault's language.
//
// [Morning] and [Evening] return Markdown for the generated part of a day's
// note. They read nothing but their input, so the same input gives the same
// text. The names here stay compatible in later releases; the wording may change.
package briefing

import (
	"fmt"
	"strings"
	"time"

	"nexus/internal/rhythm/agenda"
	"nexus/internal/text/checklist"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
	"nexus/vault"
)

// Day is what a day's notes are written from.
type Day struct {
	Snapshot *vault.Snapshot
	// History is the whole log, oldest first.
	History []vault.Entry
	// Date is the working day, as Schema.Day gives it. Now decides which claims have lapsed.
	Date, Now time.Time
	// Late holds the ids of the entries that came in after the previous briefing, as from
	// another clone. A briefing tells of them however old they are. It may be nil.
	Late map[string]bool
}

// page gathers the sections of a note, and leaves out the empty ones.
type page struct {
	Day
	lang.Lang
	snap    *vault.Snapshot
	out     strings.Builder
	heading string
}

func newPage(d Day) *page {
	return &page{Day: d, Lang: lang.Lang(d.Snapshot.Schema.Language), snap: d.Snapshot}
}

func (p *page) start(day time.Time) time.Time { return p.snap.Schema.Start(day) }

func (p *page) end() time.Time { return p.start(p.Day.Date.AddDate(0, 0, 1)) }

func (p *page) section(english, russian string, args ...any) {
	p.heading = p.Say(english, russian, args...)
}

func (p *page) line(text string) {
	if p.heading != "" {
		fmt.Fprintf(&p.out, "\n## %s\n", p.heading)
		p.heading = ""
	}
	p.out.WriteString(text + "\n")
}

func (p *page) item(english, russian string, args ...any) {
	p.line("- " + p.Say(english, russian, args...))
}

// items lists up to most lines, and says where the others are.
func (p *page) items(lines []string, most int, where string) {
	for _, line := range lines[:min(most, len(lines))] {
		p.line("- " + line)
	}
	if len(lines) > most {
		p.item("… and %d more: %s", "… и ещё %d: %s", len(lines)-most, where)
	}
}

func (p *page) text() string { return strings.TrimSpace(p.out.String()) + "\n" }

// link links to a file by its title, or names one that is gone.
func (p *page) link(file string) string {
	f := p.snap.File(file)
	if f == nil || filename.Hidden(file) {
		return note.Code(file)
	}
	return note.LinkTo(file, note.Clip(f.Title(), 70))
}

func (p *page) dated(folder string, day time.Time, label string) string {
	return note.LinkTo(agenda.NotePath(folder, day), label)
}

func (p *page) objectives(day time.Time) ([]checklist.Objective, error) {
	return agenda.Of(p.snap, func(file string) ([]byte, error) { return p.snap.File(file).Read() }, day)
}

func (p *page) labels(objectives []checklist.Objective, keep func(checklist.Objective) bool) (labels []string) {
	for _, o := range objectives {
		if keep(o) {
			labels = append(labels, p.label(o))
		}
	}
	return labels
}

// label keeps an objective's own Markdown, unless that could reach beyond its line.
func (p *page) label(o checklist.Objective) string {
	if len(o.Text) > 600 || strings.ContainsAny(o.Text, "<$") || strings.Contains(o.Text, "%%") || strings.Contains(o.Text, "![") {
		o.Text = note.Prose(note.Clip(note.Unescape(o.Text), 300))
	}
	return o.Label(p.Lang)
}

func quote(text string) string { return note.Plain(text, 160) }
