// Package handoffnote is the format of a note of hand-offs, and where each project's are.
//
// A note is a list of dated sections. A section's lines tell what was done, decided, rejected, found and left to do,
// and its endings which earlier lines no longer hold. Nexus only appends, so that two clones' notes merge.
package handoffnote

import (
	"nexus/internal/text/lang"
)

// Kind is what a line tells.
type Kind string

// The kinds. The last four are those of an automatic hand-off.
const (
	Did      Kind = "did"
	Decided  Kind = "decided"
	Rejected Kind = "rejected"
	Fact     Kind = "fact"
	Next     Kind = "next"

	Asked     Kind = "asked"
	Changed   Kind = "changed"
	Committed Kind = "committed"
	Answered  Kind = "answered"
)

// MakesRecord tells a kind that stands until it is ended from one that only tells what happened.
func (k Kind) MakesRecord() bool { return k == Decided || k == Rejected || k == Fact || k == Next }

var labels = map[Kind]lang.Phrase{
	Did:      {English: "Did", Russian: "Сделано"},
	Decided:  {English: "Decided", Russian: "Решено"},
	Rejected: {English: "Rejected", Russian: "Отвергнуто"},
	Fact:     {English: "Fact", Russian: "Факт"},
	Next:     {English: "Next", Russian: "Дальше"},

	Asked:     {English: "Asked", Russian: "Запрос"},
	Changed:   {English: "Changed", Russian: "Изменено"},
	Committed: {English: "Committed", Russian: "Коммиты"},
	Answered:  {English: "Answered", Russian: "Ответ"},
}

// Label returns the word that a line of this kind starts with.
func (k Kind) Label(l lang.Lang) string { return labels[k].In(l) }

// The other words of the format. A note may have either language's.
var (
	replacedLabel = lang.Phrase{English: "Replaced", Russian: "Заменено"}
	closedLabel   = lang.Phrase{English: "Closed", Russian: "Закрыто"}
	pinnedMark    = lang.Phrase{English: "pinned", Russian: "закреплено"}
	untilMark     = lang.Phrase{English: "until", Russian: "до"}
	asideMark     = lang.Phrase{English: "note", Russian: "заметка"}
	automaticMark = lang.Phrase{English: "automatic", Russian: "автоматически"}
)

// separator stands between the parts of a section's heading.
const separator = " · "

// Section is what one agent wrote at one time.
type Section struct {
	// When is in the layout moment.Minute, by the vault's clock.
	When, Agent string
	// IsAside marks one that was written in the middle of work, and so is no hand-off.
	IsAside bool
	// Conversation is set for an automatic hand-off, and tells it from those of other conversations.
	Conversation string
	Lines        []Line
	Endings      []Ending
}

// IsAutomatic reports whether a hook left it, for a conversation that gave no hand-off.
func (s *Section) IsAutomatic() bool { return s.Conversation != "" }

// IsHandoff reports whether an agent left it as one.
func (s *Section) IsHandoff() bool { return !s.IsAside && !s.IsAutomatic() }

// AnchorOf returns what leads a link to one of its lines, or for one with no block id to the section.
func (s *Section) AnchorOf(block string) string {
	if block != "" {
		return "^" + block
	}
	return s.When + separator + s.Agent
}

// Line is one labelled item of a section.
type Line struct {
	Kind Kind
	Text string
	// ID is the line's block id if Nexus gave it one, and otherwise follows from what it says.
	ID string
	// Block is the id that a link can point at, if it has any.
	Block  string
	Pinned bool
	// Until is the last day on which it holds, as YYYY-MM-DD, or empty.
	Until string
	// IsStruck is set for one that a person has struck out or ticked.
	IsStruck bool
	Place
}

// HasOwnID reports whether the id stands in the note, and so outlasts a correction of the words.
func (l Line) HasOwnID() bool { return l.ID == l.Block }

// Ending says that an earlier line no longer holds.
type Ending struct {
	// ID is that line's, and By its successor's, if it has one.
	ID, By string
	// When and Words are that line's time and start. They find one that has no id of its own, and was corrected.
	When, Words string
	Why         string
	Place
}

// Place is the lines of the note that an item takes, counted from 1.
type Place struct{ First, Last int }
