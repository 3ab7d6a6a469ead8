package briefing

import (
	"fmt"
	"strings"
	"time"

	"nexus/internal/memory/record"
	"nexus/internal/rhythm/activity"
	"nexus/internal/rhythm/agenda"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/vault"
)

// page gathers the sections of a note, and leaves out the empty ones.
type page struct {
	lang.Lang
	day  Day
	snap *vault.Snapshot
	book *record.Book
	out  strings.Builder
	// heading waits for the first line of its section.
	heading string
}

func newPage(d Day) *page {
	return &page{Lang: lang.Lang(d.Snapshot.Schema.Language), day: d, snap: d.Snapshot}
}

// entriesSince returns the entries from the start of a day to the end of the page's own.
func (p *page) entriesSince(first time.Time) []*vault.Entry {
	return p.entriesOfDays(first, p.day.Date)
}

func (p *page) entriesOfDays(first, last time.Time) []*vault.Entry {
	rules := p.snap.Schema
	return activity.Between(p.day.History, rules.Start(first), rules.Start(last.AddDate(0, 0, 1)))
}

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

// some joins up to most items with commas, and counts the others.
func (p *page) some(items []string, most int) string {
	return message.List(items, most).In(message.Voice{Language: p.Lang})
}

func (p *page) isEmpty() bool { return p.out.Len() == 0 }

func (p *page) text() string { return strings.TrimSpace(p.out.String()) + "\n" }

// link links to a file by its title, or names one that is gone.
func (p *page) link(file string) string {
	f := p.snap.File(file)
	if f == nil || filename.Hidden(file) {
		return note.Code(file)
	}
	return note.LinkTo(file, note.Clip(f.Title(), 70))
}

func (p *page) planLink(day time.Time) string { return p.planAs(day, p.Say("plan", "план")) }

// planAs links to a day's plan, if it has one.
func (p *page) planAs(day time.Time, label string) string {
	f := agenda.NoteOf(p.snap, day)
	if f == nil {
		return label
	}
	return note.LinkTo(f.Path, label)
}

// planLinkInHeading has a capital in Russian, where the word comes first.
func (p *page) planLinkInHeading(day time.Time) string {
	return p.planAs(day, p.Say("plan", "План"))
}

// quote makes what someone wrote short, and safe to stand in a note.
func quote(text string) string { return note.Plain(text, 160) }
