// Package checklist reads the checkboxes of a note as objectives, and carries the open ones forward.
package checklist

import (
	"regexp"
	"slices"
	"strconv"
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
	// indent and under place a sub-item below its parent.
	indent, under string
}

// place tells apart two sub-items with one text.
func (o Objective) place() string { return o.under + "\n" + o.Key() }

// Open reports whether the objective is still to be done.
func (o Objective) Open() bool { return !o.Done && !o.Dropped }

// Key is the same for two objectives that differ in case or spacing.
func (o Objective) Key() string {
	return strings.TrimRight(strings.Join(strings.Fields(words.Fold(note.Unescape(o.Text))), " "), ".")
}

// Label returns the text with how long it has been carried.
func (o Objective) Label(l lang.Lang) string {
	if o.Carried == 0 {
		return o.Text
	}
	return l.Say("%s (carried %s)", "%s (переносится %s)", o.Text, l.Count(o.Carried, lang.Days))
}

var (
	checkbox = regexp.MustCompile(`^(?:> ?)*([ \t]*)(?:[-*+]|\d+[.)])[ \t]+\[(.)\][ \t]+(\S.*)`)
	comment  = regexp.MustCompile(`(?ms)^[ \t]*(?:%%.*?%%|<!--.*?-->)`)
	carried  = regexp.MustCompile(` *\((?:carried (\d{1,5}) days?|переносится (\d{1,5}) (?:день|дня|дней))\)`)
	fence    = regexp.MustCompile("^[ \t]*(```|~~~)")
)

// Parse returns a plan's objectives.
func Parse(data []byte) []Objective {
	var all []Objective
	body, number := note.Body(data)
	inCode, parents := false, []Objective{}
	visible := comment.ReplaceAllStringFunc(strings.TrimPrefix(string(body), "\uFEFF"), func(text string) string { return strings.Repeat("\n", strings.Count(text, "\n")) })
	for line := range strings.Lines(visible) {
		inCode = inCode != fence.MatchString(line)
		if m := checkbox.FindStringSubmatch(line); m != nil && !inCode {
			o := Objective{Text: strings.TrimSpace(m[3]), Done: strings.EqualFold(m[2], "x") || strings.EqualFold(m[2], "х"), Dropped: m[2] == "-", line: number, indent: m[1]}
			if days := carried.FindStringSubmatch(o.Text); days != nil {
				o.Carried, _ = strconv.Atoi(days[1] + days[2])
				o.Text = carried.ReplaceAllString(o.Text, "")
			}
			if parents = slices.DeleteFunc(parents, func(p Objective) bool { return len(p.indent) >= len(o.indent) }); len(parents) > 0 {
				o.under = parents[len(parents)-1].Key()
			}
			all, parents = append(all, o), append(parents, o)
		}
		number++
	}
	return all
}

// Carry returns the open objectives as they stand some days later.
func Carry(objectives []Objective, days int) []Objective {
	var open []Objective
	for _, o := range objectives {
		if o.Open() {
			if o.Carried += days; !slices.ContainsFunc(open, func(parent Objective) bool { return parent.Key() == o.under }) {
				o.indent, o.under = "", ""
			}
			open = append(open, o)
		}
	}
	return open
}

// Once keeps one checkbox for each objective of a merged plan, the ticked one if there is one.
func Once(data []byte) []byte {
	lines, first := slices.Collect(strings.Lines(string(data))), map[string]Objective{}
	for _, o := range Parse(data) {
		kept, twice := first[o.place()]
		if !twice {
			first[o.place()] = o
			continue
		} else if !o.Open() && kept.Open() {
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
	have := map[string]bool{}
	end := len(lines)
	for _, o := range Parse(data) {
		have[o.place()] = true
		end = o.line
		isSame := func(other Objective) bool { return other.place() == o.place() }
		if o.Open() && o.Carried > 0 && slices.ContainsFunc(settled, isSame) {
			lines[o.line-1] = ""
		}
	}
	for end < len(lines) && continuesItem(lines[end]) {
		end++
	}
	var added string
	for _, o := range objectives {
		if !have[o.place()] {
			added += o.indent + "- [ ] " + o.Label(l) + "\n"
			have[o.place()] = true
		}
	}
	data = []byte(strings.Join(lines[:end], ""))
	if added != "" {
		data = note.Append(data, added)
	}
	return append(data, strings.Join(lines[end:], "")...)
}

func continuesItem(line string) bool {
	return strings.TrimSpace(line) != "" && strings.ContainsAny(line[:1], " \t>")
}
