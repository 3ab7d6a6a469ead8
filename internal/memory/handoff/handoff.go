// Package handoff is what one conversation leaves for the next: sections of a note, one note for each project.
package handoff

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"nexus/internal/text/arguments"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
)

// Lines are what a hand-off says, one item each.
type Lines struct {
	Did      arguments.Texts `json:"did,omitempty"`
	Decided  arguments.Texts `json:"decided,omitempty"`
	Rejected arguments.Texts `json:"rejected,omitempty"`
	Next     arguments.Texts `json:"next,omitempty"`
}

// Kind is what a line of a hand-off tells, by its label in the note.
type Kind struct{ lang.Phrase }

// The kinds.
var (
	Did      = Kind{lang.Phrase{English: "Did", Russian: "Сделано"}}
	Decided  = Kind{lang.Phrase{English: "Decided", Russian: "Решено"}}
	Rejected = Kind{lang.Phrase{English: "Rejected", Russian: "Отвергнуто"}}
	Next     = Kind{lang.Phrase{English: "Next", Russian: "Дальше"}}
	// Kinds lists them in the order written.
	Kinds = []Kind{Did, Decided, Rejected, Next}
)

// Of returns the lines of one kind.
func (l Lines) Of(kind Kind) []string { return *l.place(kind) }

func (l *Lines) place(kind Kind) *arguments.Texts {
	switch kind {
	case Did:
		return &l.Did
	case Decided:
		return &l.Decided
	case Rejected:
		return &l.Rejected
	}
	return &l.Next
}

// Handoff is one that was read back from its note.
type Handoff struct {
	// When is in the layout moment.Minute.
	When, Agent string
	Lines
}

var (
	sectionHeading = regexp.MustCompile(`^## (\d{4}-\d\d-\d\d \d\d:\d\d) · (\S+)`)
	labelledLine   = regexp.MustCompile(`^[-*] \*\*(\pL+):\*\* (.+)`)
)

// Parse reads a note of hand-offs, oldest first.
func Parse(data []byte) []Handoff {
	var all []Handoff
	for line := range strings.Lines(string(data)) {
		line = strings.TrimSpace(line)
		if m := sectionHeading.FindStringSubmatch(line); m != nil {
			all = append(all, Handoff{When: m[1], Agent: m[2]})
		}
		if m := labelledLine.FindStringSubmatch(line); m != nil && len(all) > 0 {
			all[len(all)-1].add(m[1], note.Unescape(m[2]))
		}
	}
	// Two clones' hand-offs can come to stand in any order.
	slices.SortStableFunc(all, func(a, b Handoff) int { return cmp.Compare(a.When, b.When) })
	return all
}

func (l *Lines) add(label, text string) {
	for _, kind := range Kinds {
		if label == kind.English || label == kind.Russian {
			*l.place(kind) = append(l.Of(kind), text)
		}
	}
}
