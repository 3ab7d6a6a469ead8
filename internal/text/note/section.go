package note

import (
	"bytes"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/text/filename"
	"nexus/internal/text/lazy"
	"nexus/internal/text/message"
)

// headingKey returns the form in which Obsidian compares headings.
func headingKey(text string) string {
	unpunctuated := strings.Map(func(r rune) rune {
		if strings.ContainsRune("!\"#$%&()*+,./:;<=>?@[\\]^`{|}~", r) {
			return ' '
		}
		return r
	}, filename.Fold(text))
	return strings.Join(strings.Fields(unpunctuated), " ")
}

// SameHeading reports whether a link could not tell two headings apart.
func SameHeading(a, b string) bool {
	return headingKey(WithoutBlockID(a)) == headingKey(WithoutBlockID(b))
}

// noHeading stands for the whole note where the index of a heading is wanted.
const noHeading = -1

// headingsAt returns the index of each heading that anchor names. "A#B" is a
// heading B somewhere under a heading A.
func (n *Note) headingsAt(anchor string) []int {
	if found := n.headingsUnder(noHeading, anchor); len(found) > 0 || !strings.Contains(anchor, "#") {
		return found
	}
	found := []int{noHeading}
	for part := range strings.FieldsFuncSeq(anchor, func(r rune) bool { return r == '#' }) {
		var next []int
		for _, parent := range found {
			next = append(next, n.headingsUnder(parent, part)...)
		}
		found = next
	}
	if len(found) == 1 && found[0] == noHeading {
		return nil
	}
	return found
}

func (n *Note) headingsUnder(parent int, name string) []int {
	var exact, loose []int
	key := headingKey(name)
	for i := parent + 1; i < len(n.Headings); i++ {
		h := n.Headings[i]
		if parent != noHeading && h.Level <= n.Headings[parent].Level {
			break
		}
		switch {
		case h.Text == name:
			exact = append(exact, i)
		case headingKey(h.Text) == key, headingKey(WithoutBlockID(h.Text)) == key:
			loose = append(loose, i)
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return loose
}

// HeadingAt returns the index of the heading that a link with this anchor leads to.
func (n *Note) HeadingAt(anchor string) (i int, found bool) {
	if all := n.headingsAt(anchor); len(all) > 0 {
		return all[0], true
	}
	return 0, false
}

// HasAnchor reports whether the note has the heading or ^block that anchor names.
func (n *Note) HasAnchor(anchor string) bool { return CountPlaces(n, anchor) > 0 }

// CountPlaces returns how many headings or blocks an anchor fits.
func CountPlaces(n *Note, anchor string) (count int) {
	id, isBlock := strings.CutPrefix(anchor, "^")
	if !isBlock {
		return len(n.headingsAt(anchor))
	}
	for _, block := range n.Blocks {
		if strings.EqualFold(block, id) {
			count++
		}
	}
	return count
}

// AnchorOf returns the shortest anchor that leads to heading i and no earlier one.
// Where an earlier twin hides it, that is the anchor of the section around both, or "".
func (n *Note) AnchorOf(i int) string { return n.anchorOf(i, func(text string) string { return text }) }

// LinkableAnchorOf is AnchorOf without the characters that would end a link.
func (n *Note) LinkableAnchorOf(i int) string { return n.anchorOf(i, Linkable) }

var unlinkable = strings.NewReplacer("#", " ", "|", " ", "^", " ", "[", " ", "]", " ", `\`, " ", "%%", " ", "`", " ")

// Linkable returns a heading's text as a link has to spell it.
func Linkable(heading string) string { return OneLine(unlinkable.Replace(WithoutBlockID(heading))) }

func (n *Note) anchorOf(i int, spell func(string) string) string {
	anchor := spell(n.Headings[i].Text)
	level := n.Headings[i].Level
	around := noHeading
	for parent := i - 1; parent >= 0; parent-- {
		h := n.Headings[parent]
		if h.Level >= level {
			continue
		}
		if n.leadsTo(anchor, i) {
			return anchor
		}
		anchor = spell(h.Text) + "#" + anchor
		level = h.Level
		around = max(around, parent)
	}
	if n.leadsTo(anchor, i) {
		return anchor
	}
	if around == noHeading {
		return ""
	}
	return n.anchorOf(around, spell)
}

func (n *Note) leadsTo(anchor string, heading int) bool {
	i, found := n.HeadingAt(anchor)
	return found && i == heading
}

// section is a heading at data[start:body] and what it governs, at data[body:end].
type section struct{ start, body, end int }

var atxHeading = lazy.Regexp(`^[\s>*+\d.)-]*#{1,6}(\s|$)`)

// sectionToRead returns the first section that anchor names.
func sectionToRead(data []byte, anchor string) (section, error) {
	n := Parse(data)
	found := n.headingsAt(anchor)
	if len(found) == 0 {
		return section{}, n.noSuchHeading(anchor)
	}
	return n.sectionAt(found[0], data, indexLines(data)), nil
}

// OnlyHeading returns the index of the one heading that an anchor names.
func (n *Note) OnlyHeading(anchor string) (int, error) {
	found := n.headingsAt(anchor)
	if len(found) == 0 {
		return 0, n.noSuchHeading(anchor)
	}
	if len(found) > 1 {
		first, second := n.Headings[found[0]], n.Headings[found[1]]
		err := fault.New(fault.Invalid, "the heading %q stands on lines %d and %d", anchor, first.Line, second.Line)
		return 0, err.WithHint("If their parents differ, name that too, as in \"Parent#%s\". Otherwise use %s.",
			first.Text, message.Flag("replace"))
	}
	return found[0], nil
}

// sectionToEdit returns the only section that anchor names. One of people's text stops where Nexus's begins.
func (st *structure) sectionToEdit(anchor string) (section, error) {
	i, err := st.OnlyHeading(anchor)
	if err != nil {
		return section{}, err
	}
	s := st.sectionAt(i, st.data, st.lines)
	if r := findRegion(st.data); r.found && s.body < r.start && r.start <= s.end {
		markerLine := st.lines.at(r.start - 1)
		s.end = st.lines[markerLine-1]
	}
	return s, nil
}

func (n *Note) noSuchHeading(anchor string) error {
	err := fault.New(fault.NotFound, "there is no heading %q", anchor)
	if len(n.Headings) == 0 {
		return err.WithHint("The page has no headings.")
	}
	names := make([]string, len(n.Headings))
	for i, h := range n.Headings {
		names[i] = h.Text
	}
	return err.WithHint("Its headings are: %s.", message.List(names, 20))
}

// sectionAt returns the section of heading i. One in Nexus's text stops where that does.
func (n *Note) sectionAt(i int, data []byte, lines lineIndex) section {
	h := n.Headings[i]
	s := section{
		start: lines[h.Line-1],
		body:  lines.start(h.lastLine(data, lines)+1, len(data)),
		end:   len(data),
	}
	for _, next := range n.Headings[i+1:] {
		if next.Level <= h.Level {
			s.end = max(s.body, lines[next.Line-1])
			break
		}
	}
	if r := findRegion(data); r.holds(s.start) {
		s.end = max(s.body, min(s.end, r.end))
	}
	return s
}

// lastLine returns the heading's own line, or that of its underline if it has no "#".
func (h Heading) lastLine(data []byte, lines lineIndex) int {
	if atxHeading.Match(bytes.TrimPrefix(lines.text(data, h.Line), []byte(bom))) {
		return h.Line
	}
	last := h.Line + 1
	for last < len(lines) && !isUnderline(lines.text(data, last)) {
		last++
	}
	return last
}

func isUnderline(line []byte) bool { return len(bytes.Trim(line, "=- \t\r\n>")) == 0 }

// Section returns a heading with what it governs, or the paragraph that a
// ^block id ends, and the line on which that starts.
func Section(data []byte, anchor string) (text []byte, line int, err error) {
	if strings.HasPrefix(anchor, "^") {
		return blockAt(data, anchor)
	}
	s, err := sectionToRead(data, anchor)
	return data[s.start:s.end], indexLines(data).at(s.start), err
}
