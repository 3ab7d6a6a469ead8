package note

import (
	"bytes"
	"strings"

	"nexus/internal/text/lazy"
)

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

// Placement says where added text goes.
type Placement uint8

// WithContent is before what closes a section or a note, such as its footnotes. AtVeryEnd changes no earlier byte.
const (
	WithContent Placement = iota
	AtVeryEnd
)

// AppendTo adds text to a section, after its subsections, or with no anchor to the note.
// Text that starts with the section's own heading does not repeat it.
func AppendTo(data []byte, anchor, text string, placement Placement) ([]byte, error) {
	st := survey(data)
	if st.Unreadable.Text != "" && anchor == "" {
		return Append(data, text), nil
	}
	s := section{start: st.body, body: st.body, end: len(data)}
	if anchor != "" {
		var err error
		if s, err = st.sectionToEdit(anchor); err != nil {
			return nil, err
		}
		text = withoutHeading(text, data[s.start:s.body])
	}
	if strings.TrimSpace(text) == "" {
		return data, nil
	}
	text = st.keptApart(text, byteRange{})
	at := st.placeToAppend(s, text, placement)
	if anchor == "" && isBlank(data[at:]) {
		at = len(data)
	}
	if needsBlankLine(data[s.body:max(at, s.body)], text) {
		text = "\n" + text
	}
	next := st.lines.text(data, st.lines.at(at))
	if at < s.end && data[at-1] == '\n' && !isBlank(next) && !blockTail.Match(next) {
		text = strings.TrimSuffix(text, "\n") + "\n\n"
	}
	return insertLines(data, at, text), nil
}

func (st *structure) placeToAppend(s section, text string, placement Placement) int {
	if placement == AtVeryEnd {
		return s.contentEnd(st.data)
	}
	for _, closer := range st.closers(s) {
		if closer.label != "" && definitionStart.MatchString(text) { // a new one goes after the last of its kind
			break
		}
		s.end = closer.from
	}
	at := s.contentEnd(st.data)
	last := st.data[s.body:at]
	tail := blockTail.FindIndex(last)
	if tail == nil {
		return at
	}
	s.end = s.body + tail[0] // the text may go on with the block
	if above := s.contentEnd(st.data); kindOf(text) != plainLine && kindOf(text) == lastKind(st.data[s.body:above]) {
		return above
	}
	return at
}

// blockTail matches the lines that belong to the list, table or quote above them: its id, and a table's formulas.
var blockTail = lazy.Regexp(`(?m)(?:^(?:\^[A-Za-z0-9-]+|<!-- TBLFM:.*-->)\s*)+\z`)

// withoutHeading drops from a text's start the heading that it is to stand under.
func withoutHeading(text string, heading []byte) string {
	own, given := Parse(heading).Headings, survey([]byte(text))
	if len(own) == 0 || len(given.Headings) == 0 {
		return text
	}
	first := given.sectionAt(0, given.data, given.lines)
	isSame := SameHeading(given.Headings[0].Text, own[0].Text)
	if !isSame || given.Headings[0].Level > own[0].Level || !isBlank(given.data[:first.start]) {
		return text
	}
	return strings.TrimLeft(text[first.body:], "\r\n")
}

// lineKind is what a line is a part of.
type lineKind uint8

const (
	plainLine lineKind = iota
	listLine
	tableLine
	quoteLine
	definitionLine
	ruleLine
	htmlLine
	// ownLine is a heading or a fence, which joins nothing above or below it.
	ownLine
)

var (
	listStart = lazy.Regexp(`^\s*(?:[-*+]|\d+[.)])(?:\s|$)`)
	ownStart  = lazy.Regexp("^ {0,3}(?:#{1,6}(?:\\s|$)|```|~~~|\\$\\$\\s*$)")
	ruleMarks = lazy.Regexp(`^ {0,3}(?:(?:- *){3,}|(?:\* *){3,}|(?:_ *){3,}|=+)\s*$`)
	htmlStart = lazy.Regexp(`^</?(?:div|details|table|p|center|iframe|figure|[ou]l|img)\b`)
	blockID   = lazy.Regexp(`(?:^|\s)\^[A-Za-z0-9-]+\s*$`)
)

// kindOf judges the first line of a text.
func kindOf(text string) lineKind {
	line, _, _ := strings.Cut(text, "\n")
	switch {
	case ownStart.MatchString(line):
		return ownLine
	case ruleMarks.MatchString(line):
		return ruleLine
	case listStart.MatchString(line):
		return listLine
	case strings.HasPrefix(line, "|"):
		return tableLine
	case strings.HasPrefix(line, ">"):
		return quoteLine
	case definitionStart.MatchString(line):
		return definitionLine
	case htmlStart.MatchString(line):
		return htmlLine
	}
	return plainLine
}

// lastKind returns that of the block which a text ends in: of its nearest line that is not plain.
func lastKind(text []byte) lineKind {
	for text = bytes.TrimRight(text, "\r\n"); len(text) > 0; {
		start := bytes.LastIndexByte(text, '\n') + 1
		if isBlank(text[start:]) {
			break
		}
		if kind := kindOf(string(text[start:])); kind != plainLine {
			return kind
		}
		text = text[:max(start-1, 0)]
	}
	return plainLine
}

// WithoutBlockID returns a line without the ^id that ends it.
func WithoutBlockID(line string) string {
	if !strings.Contains(line, "^") {
		return line
	}
	return blockID.ReplaceAllString(line, "")
}

// needsBlankLine reports whether a text, put right under another, would become a part of that or change what that is.
func needsBlankLine(above []byte, text string) bool {
	above = bytes.TrimSuffix(above, []byte("\n"))
	lastLine := above[bytes.LastIndexByte(above, '\n')+1:]
	firstLine, _, _ := strings.Cut(text, "\n")
	if isBlank(lastLine) || strings.TrimSpace(firstLine) == "" {
		return false
	}
	last, next := lastKind(above), kindOf(text)
	isIndented := strings.ContainsAny(text[:1], " \t")
	switch {
	case last == htmlLine:
		return true
	case next == ownLine, kindOf(string(lastLine)) == ownLine, kindOf(string(lastLine)) == ruleLine:
		return false
	case last == listLine && (next == listLine || isIndented):
		return endsInLoneID(lastLine)
	case blockID.Match(lastLine):
		return true
	case last == plainLine, last == ownLine, last == ruleLine:
		return next == ruleLine || next == tableLine || next == definitionLine
	}
	return last != next || last == quoteLine && strings.HasPrefix(strings.TrimLeft(text, "> "), "[!")
}
