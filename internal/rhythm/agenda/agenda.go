// Package agenda reads and plans the objectives of a day, which are the owner's
// ordinary checkboxes in plans/DATE.md.
package agenda

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"nexus/internal/change"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
	"nexus/internal/text/words"
	"nexus/vault"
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

// NotePath returns the note of a day in a folder of dated notes.
func NotePath(folder string, day time.Time) string {
	return path.Join(folder, day.Format(time.DateOnly)+".md")
}

// Previous returns the last day before day that has a note in a folder.
func Previous(snap *vault.Snapshot, folder string, day time.Time) (last time.Time, found bool) {
	for _, f := range snap.Under(folder) {
		if date, err := time.Parse(time.DateOnly, filename.Stem(f.Path)); err == nil && date.Before(day) && date.After(last) && f.Path == NotePath(folder, date) {
			last, found = date, true
		}
	}
	return last, found
}

// Days counts the days from one working day to another.
func Days(from, to time.Time) int { return int(to.Sub(from).Hours() / 24) }

// Reader returns a file's bytes, or nil if there is no file.
type Reader func(file string) ([]byte, error)

// Of returns a day's objectives. Where it has no plan, they are what the last plan left open.
func Of(snap *vault.Snapshot, read Reader, day time.Time) ([]Objective, error) {
	folder, planned := snap.Schema.Layout.Plans, day
	if snap.File(NotePath(folder, day)) == nil {
		var found bool
		if planned, found = Previous(snap, folder, day); !found {
			return nil, nil
		}
	}
	data, err := read(NotePath(folder, planned))
	if planned.Equal(day) {
		return Parse(data), err
	}
	return Carry(Parse(data), Days(planned, day)), err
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

// Add plans objectives into a day's plan, once each. It takes out the carried
// copies, still unticked, of those that were settled after all.
func Add(p *change.Plan, day time.Time, add, settled []Objective) error {
	l := lang.Lang(p.Before.Schema.Language)
	return p.Update(NotePath(p.Before.Schema.Layout.Plans, day), change.Generated, func(data []byte) ([]byte, error) {
		if data == nil {
			data = []byte(l.Say("# Plan: %s\n\n", "# План: %s\n\n", l.LongDate(day)))
		}
		have, lines := map[string]bool{}, slices.Collect(strings.Lines(string(data)))
		end := len(lines)
		for _, o := range Parse(data) {
			if have[o.place()], end = true, o.line; o.Open() && o.Carried > 0 && slices.ContainsFunc(settled, func(s Objective) bool { return s.place() == o.place() }) {
				lines[o.line-1] = ""
			}
		}
		for end < len(lines) && strings.TrimSpace(lines[end]) != "" && strings.ContainsAny(lines[end][:1], " \t>") { // the last one's own lines
			end++
		}
		var added string
		for _, o := range add {
			if !have[o.place()] {
				added, have[o.place()] = added+o.indent+"- [ ] "+o.Label(l)+"\n", true
			}
		}
		if data = []byte(strings.Join(lines[:end], "")); added != "" {
			data = note.Append(data, added)
		}
		return append(data, strings.Join(lines[end:], "")...), nil
	})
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
