package note

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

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
		case headingKey(h.Text) == key:
			loose = append(loose, i)
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return loose
}

// HasAnchor reports whether the note has the heading or ^block that anchor names.
func (n *Note) HasAnchor(anchor string) bool {
	if id, ok := strings.CutPrefix(anchor, "^"); ok {
		for _, block := range n.Blocks {
			if strings.EqualFold(block, id) {
				return true
			}
		}
		return false
	}
	return len(n.headingsAt(anchor)) > 0
}

// AnchorOf returns the shortest anchor that leads to heading i and no earlier one.
// Where an earlier twin hides it, that is the anchor of the section around both, or "".
func (n *Note) AnchorOf(i int) string {
	anchor := n.Headings[i].Text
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
		anchor = h.Text + "#" + anchor
		level = h.Level
		around = max(around, parent)
	}
	if n.leadsTo(anchor, i) {
		return anchor
	}
	if around == noHeading {
		return ""
	}
	return n.AnchorOf(around)
}

func (n *Note) leadsTo(anchor string, heading int) bool {
	found := n.headingsAt(anchor)
	return len(found) > 0 && found[0] == heading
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

// sectionToEdit returns the only section that anchor names. One of people's text stops where Nexus's begins.
func sectionToEdit(data []byte, anchor string) (section, error) {
	n := Parse(data)
	found := n.headingsAt(anchor)
	if len(found) == 0 {
		return section{}, n.noSuchHeading(anchor)
	}
	if len(found) > 1 {
		first, second := n.Headings[found[0]], n.Headings[found[1]]
		err := fault.New(fault.Invalid, "the heading %q stands on lines %d and %d", anchor, first.Line, second.Line)
		return section{}, err.WithHint("If their parents differ, name that too, as in \"Parent#%s\". Otherwise use %s.",
			first.Text, message.Flag("replace"))
	}
	lines := indexLines(data)
	s := n.sectionAt(found[0], data, lines)
	if r := findRegion(data); r.found && s.body < r.start && r.start <= s.end {
		markerLine := lines.at(r.start - 1)
		s.end = lines[markerLine-1]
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

var itemStart = lazy.Regexp(`(?m)^[ \t]*(?:[-*+]|\d+[.)])[ \t]`)

func endsInLoneID(block []byte) bool {
	block = bytes.TrimSpace(block)
	return block[bytes.LastIndexByte(block, '\n')+1] == '^'
}

// blockAt returns the paragraph or the list item that a ^block id ends. An id may also stand alone, after a blank line.
func blockAt(data []byte, anchor string) (text []byte, line int, err error) {
	const linesBefore, lineEnd = `(?im)(?:^[^\r\n]+\r?\n)*?(?:^\r?\n)?^.*`, `[ \t]*(?:\r?\n|\z)`
	body, _ := Body(data)
	m := regexp.MustCompile(linesBefore + regexp.QuoteMeta(anchor) + lineEnd).FindIndex(body)
	if m == nil || !Parse(data).HasAnchor(anchor) {
		return nil, 0, fault.New(fault.NotFound, "there is no block %q", anchor)
	}
	text = bytes.TrimLeft(body[m[0]:m[1]], "\r\n")
	if i := bytes.LastIndex(text, []byte("\n\n")); i >= 0 && !bytes.HasPrefix(text[i+2:], []byte("^")) {
		text = text[i+2:]
	}
	if items := itemStart.FindAllIndex(text, -1); len(items) > 0 && !endsInLoneID(text) {
		text = text[items[len(items)-1][0]:]
	}
	end := len(data) - len(body) + m[1]
	return text, indexLines(data).at(end - len(text)), nil
}

// Append adds text at the very end, on a line of its own.
func Append(data []byte, text string) []byte {
	return insertLines(data, len(data), text)
}

// AppendBlock adds text at the very end, after a blank line.
func AppendBlock(data []byte, text string) []byte {
	if len(data) > 0 && !bytes.HasSuffix(data, []byte("\n\n")) && !bytes.HasSuffix(data, []byte("\n\r\n")) {
		text = "\n" + text
	}
	return Append(data, text)
}

func insertLines(data []byte, at int, text string) []byte {
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	if at > 0 && data[at-1] != '\n' {
		text = "\n" + text
	}
	return splice(data, at, at, inStyleOf(data, text))
}

// contentEnd returns the end of the last line of s that is not blank.
func (s section) contentEnd(data []byte) int {
	end := s.body + len(bytes.TrimRight(data[s.body:s.end], " \t\r\n"))
	if end == s.body {
		return end
	}
	if i := bytes.IndexByte(data[end:s.end], '\n'); i >= 0 {
		return end + i + 1
	}
	return s.end
}

// AppendTo adds text after the last line of a section, subsections included.
func AppendTo(data []byte, anchor, text string) ([]byte, error) {
	s, err := sectionToEdit(data, anchor)
	if err != nil {
		return nil, err
	}
	at := s.contentEnd(data)
	if s.end == len(data) {
		at = max(at, len(bytes.TrimRight(data, " \t\r\n")))
	}
	return insertLines(data, at, text), nil
}

// ReplaceSection replaces what stands under a heading. Text that starts with
// that same heading, as Section returns it, does not repeat it.
func ReplaceSection(data []byte, anchor, text string) ([]byte, error) {
	s, err := sectionToEdit(data, anchor)
	if err != nil {
		return nil, err
	}
	text = inStyleOf(data, text)
	heading := strings.TrimPrefix(string(data[s.start:s.body]), bom)
	text = strings.TrimPrefix(text, heading)
	text = strings.Trim(text, "\r\n")
	to := s.contentEnd(data)
	from := to - len(bytes.TrimLeft(data[s.body:to], "\r\n"))
	if string(bytes.TrimRight(data[from:to], "\r\n")) == text {
		return data, nil
	}
	if text == "" {
		return splice(data, s.body, to, ""), nil
	}
	return insertLines(splice(data, from, to, ""), from, text), nil
}

// Occurrences says how often the text to replace may stand in a note.
type Occurrences uint8

// Once refuses a text that stands there twice, and All replaces it everywhere.
const (
	Once Occurrences = iota
	All
)

// Replace puts with in the place of old, both taken literally. Line endings and Unicode composition follow the file.
func Replace(data []byte, old, with string, wanted Occurrences) ([]byte, error) {
	if old == "" {
		return nil, fault.New(fault.Usage, "the text to replace is empty").
			WithHint("Quote some text from the page, or use %s.", message.Flag("append"))
	}
	styled := inStyleOf(data, old)
	for _, form := range []string{styled, old, norm.NFC.String(styled), norm.NFD.String(styled)} {
		count := bytes.Count(data, []byte(form))
		if count == 0 {
			continue
		}
		if count > 1 && wanted == Once {
			lines := linesOf(data, form)
			return nil, fault.New(fault.Conflict, "%q occurs %d times, on lines %s", Clip(old, 60), count, lines).
				WithHint("Quote more of the text around it, or add %s.", message.Flag("all"))
		}
		with = inStyleOf(data, with)
		if len(data)+count*(len(with)-len(form)) > MaxBytes {
			return nil, fault.New(fault.Invalid, "the note would be over the limit of 16 MiB")
		}
		return bytes.ReplaceAll(data, []byte(form), []byte(with)), nil
	}
	return nil, fault.New(fault.NotFound, "the text %q is not there", Clip(old, 60)).
		WithHint("Read the page again and quote it exactly.")
}

func linesOf(data []byte, text string) string {
	lines := indexLines(data)
	var numbers []string
	for at := 0; len(numbers) < 5; at += len(text) {
		i := bytes.Index(data[at:], []byte(text))
		if i < 0 {
			break
		}
		at += i
		numbers = append(numbers, fmt.Sprint(lines.at(at)))
	}
	return strings.Join(numbers, ", ")
}
