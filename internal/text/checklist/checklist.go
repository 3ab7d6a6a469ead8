// Package checklist reads the checkboxes of a note as objectives, and carries the open ones forward.
package checklist

import (
	"slices"
	"strings"

	"nexus/internal/text/lang"
	"nexus/internal/text/lazy"
	"nexus/internal/text/note"
	"nexus/internal/text/shortid"
	"nexus/internal/text/words"
)

// Objective is one checkbox of a plan.
type Objective struct {
	// Text is Markdown on one line, without its block id and the note of how long it has been carried.
	Text string
	// Done is ticked. Dropped is struck out, as "- [-]".
	Done, Dropped bool
	// Carried counts the days since it was first planned.
	Carried int

	// File and Line are where it is written, and Opening is what follows its box there. Parse leaves File empty.
	File    string
	Line    int
	Opening string

	// lines are those of its sentence, and below those under it that are no checkbox, without its indent.
	lines, below []string
	// numbers are those of all its lines in source.
	numbers []int
	source  []byte
	// indent and parentKey place a sub-item below its parent.
	indent, parentKey string
	// twins counts those before it that have the same place.
	twins int
}

// place tells apart two sub-items with one text.
func (o Objective) place() string { return o.parentKey + "\n" + o.Key() }

// Open reports whether the objective is still to be done.
func (o Objective) Open() bool { return !o.Done && !o.Dropped }

// label matches that of a footnote or of a link, which may have to change in another note.
var label = lazy.Regexp(`\[\^[^\[\]\s]+\]|(\])\[[^\[\]]*\]`)

// Key is the same for two objectives that differ in case or spacing.
func (o Objective) Key() string {
	folded := words.Fold(label.ReplaceAllString(note.Unescape(o.Text), "$1"))
	spaced := strings.Join(strings.Fields(folded), " ")
	return strings.TrimRight(spaced, ".")
}

// Label returns the text with how long it has been carried.
func (o Objective) Label(l lang.Lang) string { return o.labelled(l, o.Text) }

// attached matches what has to stay at the end of a line: the marks of the Tasks plugin, inline fields, a block id.
var attached = lazy.Regexp(`(?:\s+(?:[📅⏳🛫➕✅❌🔁🆔⛔🏁⏫🔼🔽🔺⏬].*|[\[(][^\[\]()]+::.*|\^[A-Za-z0-9-]+))?\s*$`)

func (o Objective) labelled(l lang.Lang, line string) string {
	if o.Carried == 0 {
		return line
	}
	end := attached.FindString(line)
	words := strings.TrimSuffix(line, end)
	return l.Say("%s (carried %s)", "%s (переносится %s)", words, l.Count(o.Carried, lang.Days)) + end
}

// markdown returns it as an open checkbox, with all that stood under it.
func (o Objective) markdown(l lang.Lang) string {
	lines := slices.Clone(o.lines)
	if lines == nil {
		lines = []string{o.Text}
	}
	lines[len(lines)-1] = o.labelled(l, lines[len(lines)-1])
	return o.indent + "- [ ] " + strings.Join(lines, "\n  "+o.indent) + "\n" + o.notes(o.indent)
}

// notes returns what stands under it, for a checkbox with some indent.
func (o Objective) notes(indent string) (text string) {
	for _, line := range o.below {
		if line != "" {
			text += indent + line
		}
		text += "\n"
	}
	return text
}

// Join returns the objectives of two notes of one day. One that both have is settled if either says so.
func Join(first, second []Objective) []Objective {
	all := slices.Clone(first)
	for _, o := range second {
		place := o.place()
		isSame := func(other Objective) bool { return other.twins == o.twins && other.place() == place }
		i := slices.IndexFunc(first, isSame)
		switch {
		case i < 0:
			all = append(all, o)
		case all[i].Open() && !o.Open():
			o.Carried = all[i].Carried
			all[i] = o
		}
	}
	return all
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
	return countTwins(open)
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
			lines[kept.Line-1] = strings.TrimSuffix(lines[o.Line-1], "\n") + "\n"
		}
		if !slices.Equal(o.below, kept.below) { // which then join the list where it is
			o.numbers = o.numbers[:len(o.lines)]
		}
		o.erase(lines)
	}
	return []byte(strings.Join(lines, ""))
}

func (o Objective) erase(lines []string) {
	for _, number := range o.numbers {
		lines[number-1] = ""
	}
}

// ID names it for as long as its words and its parent's stay.
func (o Objective) ID() string { return shortid.Of(o.place() + strings.Repeat("\n", o.twins)) }

func countTwins(objectives []Objective) []Objective {
	seen := map[string]int{}
	for i, o := range objectives {
		objectives[i].twins = seen[o.place()]
		seen[o.place()]++
	}
	return objectives
}

var box = lazy.Regexp(`\[.\]`)

// Tick puts a tick into the box of the objective with an id, or takes it out. It reports whether there is one.
func Tick(data []byte, objectives []Objective, id string, isDone bool) (_ []byte, found bool) {
	lines := slices.Collect(strings.Lines(string(data)))
	mark := "[ ]"
	if isDone {
		mark = "[x]"
	}
	for _, o := range objectives {
		if o.ID() == id {
			line := &lines[o.Line-1]
			*line, found = strings.Replace(*line, box.FindString(*line), mark, 1), true
		}
	}
	return []byte(strings.Join(lines, "")), found
}
