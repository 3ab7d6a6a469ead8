// Package checklist reads the checkboxes of a note as objectives, and carries the open ones forward.
package checklist

import (
	"slices"
	"strings"

	"nexus/internal/text/lang"
	"nexus/internal/text/note"
	"nexus/internal/text/words"
)

// Objective is one checkbox of a plan.
type Objective struct {
	// Text is Markdown, without the note of how long it has been carried.
	Text string
	// Done is ticked. Dropped is struck out, as "- [-]".
	Done, Dropped bool
	// Carried counts the days since it was first planned.
	Carried int

	line int
	// indent and parentKey place a sub-item below its parent.
	indent, parentKey string
}

// place tells apart two sub-items with one text.
func (o Objective) place() string { return o.parentKey + "\n" + o.Key() }

// Open reports whether the objective is still to be done.
func (o Objective) Open() bool { return !o.Done && !o.Dropped }

// Key is the same for two objectives that differ in case or spacing.
func (o Objective) Key() string {
	folded := words.Fold(note.Unescape(o.Text))
	spaced := strings.Join(strings.Fields(folded), " ")
	return strings.TrimRight(spaced, ".")
}

// Label returns the text with how long it has been carried.
func (o Objective) Label(l lang.Lang) string {
	if o.Carried == 0 {
		return o.Text
	}
	return l.Say("%s (carried %s)", "%s (переносится %s)", o.Text, l.Count(o.Carried, lang.Days))
}

// Carry returns the open objectives as they stand some days later. One whose parent is settled stands alone.
func Carry(objectives []Objective, days int) []Objective {
	var open []Objective
	isCarried := map[string]bool{}
	for _, o := range objectives {
		if !o.Open() {
			continue
		}
		o.Carried += days
		if !isCarried[o.parentKey] {
			o.indent, o.parentKey = "", ""
		}
		open = append(open, o)
		isCarried[o.Key()] = true
	}
	return open
}

// Once keeps one checkbox for each objective of a merged plan, the ticked one if there is one.
func Once(data []byte) []byte {
	lines := slices.Collect(strings.Lines(string(data)))
	first := map[string]Objective{}
	for _, o := range Parse(data) {
		kept, isRepeat := first[o.place()]
		if !isRepeat {
			first[o.place()] = o
			continue
		}
		if kept.Open() && !o.Open() {
			lines[kept.line-1] = strings.TrimSuffix(lines[o.line-1], "\n") + "\n"
		}
		lines[o.line-1] = ""
	}
	return []byte(strings.Join(lines, ""))
}

// Add puts objectives into a plan, once each. It takes out the carried copies,
// still unticked, of those that were settled after all.
func Add(data []byte, l lang.Lang, objectives, settled []Objective) []byte {
	lines := slices.Collect(strings.Lines(string(data)))
	present := Parse(data)
	isSettled := placesOf(settled)
	for _, o := range present {
		if o.Open() && o.Carried > 0 && isSettled[o.place()] {
			lines[o.line-1] = ""
		}
	}
	end := endOfList(lines, present)
	data = []byte(strings.Join(lines[:end], ""))
	if added := newCheckboxes(l, objectives, present); added != "" {
		data = note.Append(data, added)
	}
	return append(data, strings.Join(lines[end:], "")...)
}

func placesOf(objectives []Objective) map[string]bool {
	places := map[string]bool{}
	for _, o := range objectives {
		places[o.place()] = true
	}
	return places
}

// endOfList returns how many lines come before a new checkbox: all that belong to the last one, or else all.
func endOfList(lines []string, present []Objective) int {
	if len(present) == 0 {
		return len(lines)
	}
	end := present[len(present)-1].line
	for end < len(lines) && continuesItem(lines[end]) {
		end++
	}
	return end
}

func continuesItem(line string) bool {
	return strings.TrimSpace(line) != "" && strings.ContainsAny(line[:1], " \t>")
}

func newCheckboxes(l lang.Lang, objectives, present []Objective) string {
	var added strings.Builder
	have := placesOf(present)
	for _, o := range objectives {
		if !have[o.place()] {
			added.WriteString(o.indent + "- [ ] " + o.Label(l) + "\n")
			have[o.place()] = true
		}
	}
	return added.String()
}
