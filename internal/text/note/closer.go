package note

import (
	"bytes"
	"slices"
	"strings"
)

// closer is whole lines at the end of a section that are not its own: a footnote, a link's definition,
// the rule before the next section, and at the end of a note its tags or a plugin's settings in a comment.
type closer struct {
	byteRange
	label string // of a definition
}

// closers returns those of a section, the last first.
func (st *structure) closers(s section) (found []closer) {
	endsNote := isBlank(st.data[s.end:])
	for {
		end := s.contentEnd(st.data)
		if end == s.body {
			return found
		}
		c, isCloser := st.closerEndingAt(s.body, end, endsNote, len(found) > 0)
		if !isCloser {
			return found
		}
		found = append(found, c)
		s.end = c.from
	}
}

func (st *structure) closerEndingAt(body, end int, endsNote, isFollowed bool) (closer, bool) {
	i, isDefinition := slices.BinarySearchFunc(st.definitions, end,
		func(d definition, end int) int { return d.to - end })
	if isDefinition && st.definitions[i].from >= body {
		return closer{st.definitions[i].byteRange, st.definitions[i].label}, true
	}
	start := max(body, st.lines[st.lines.at(end-1)-1])
	line := bytes.TrimSpace(st.data[start:end])
	switch {
	case st.isInFence(start):
		return closer{}, false
	case endsNote && bytes.HasSuffix(line, []byte("%%")):
		start = body + bytes.LastIndex(st.data[body:start+bytes.LastIndex(st.data[start:end], []byte("%%"))],
			[]byte("%%"))
	case endsNote && isOnlyTags(line):
	case kindOf(string(line)) == ruleLine && line[0] != '=' && (isFollowed || !endsNote):
	default:
		return closer{}, false
	}
	return closer{byteRange: byteRange{start, end}}, start > body && st.standsApart(body, start)
}

// standsApart reports whether an offset starts a line that follows a blank one.
func (st *structure) standsApart(body, offset int) bool {
	line := st.lines.at(offset)
	isAfterText := !isBlank(st.data[body:offset]) || body > st.body
	return isAfterText && st.lines[line-1] == offset && line > 1 && isBlank(st.lines.text(st.data, line-1))
}

func isOnlyTags(line []byte) bool {
	return !slices.ContainsFunc(strings.Fields(string(line)), func(word string) bool {
		return word[0] != '#' || !ValidTag(word[1:])
	})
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

// ReplaceSection replaces what stands under a heading. Text that starts with that same heading, as Section returns it,
// does not repeat it. What closes the section stays, and so does each definition in it that is still used.
func ReplaceSection(data []byte, anchor, text string) ([]byte, error) {
	st := survey(data)
	s, err := st.sectionToEdit(anchor)
	if err != nil {
		return nil, err
	}
	text = st.keptApart(withoutHeading(text, data[s.start:s.body]), byteRange{s.body, s.end})
	text = strings.Trim(inStyleOf(data, text), "\r\n")
	to := s.contentEnd(data)
	from := to - len(bytes.TrimLeft(data[s.body:to], "\r\n"))
	if string(bytes.TrimRight(data[from:to], "\r\n")) == text {
		return data, nil
	}
	replaced := func(text string) []byte {
		if text == "" {
			return splice(data, s.body, to, "")
		}
		return insertLines(splice(data, from, to, ""), from, text)
	}
	staying := st.staying(s, text, replaced(text))
	if text == "" {
		staying = strings.TrimPrefix(staying, "\n")
	}
	return replaced(text + staying), nil
}

// staying returns the lines of a section that its new text does not replace. bare is the note without them.
func (st *structure) staying(s section, text string, bare []byte) (lines string) {
	pieces := st.closers(s)
	atEnd := s.end
	if len(pieces) > 0 {
		atEnd = pieces[len(pieces)-1].from
	}
	for _, d := range slices.Backward(st.definitions) {
		if s.body <= d.from && d.from < atEnd {
			pieces = append(pieces, closer{d.byteRange, d.label})
		}
	}
	if len(pieces) == 0 {
		return ""
	}
	isNeeded := st.neededLabels(pieces, bare)
	last := -1
	for _, c := range slices.Backward(pieces) {
		written := strings.TrimRight(string(st.data[c.from:c.to]), "\r\n")
		isGiven := slices.Contains(strings.Split(text, eol(st.data)+eol(st.data)), written)
		if c.label == "" && isGiven || c.label != "" && !isNeeded[c.label] {
			continue
		}
		if c.from != last {
			lines += "\n"
		}
		lines += "\n" + written
		last = c.to
	}
	return lines
}

// neededLabels drops a definition that the new text has itself, or that only the old text used.
func (st *structure) neededLabels(pieces []closer, bare []byte) map[string]bool {
	wasUsed, needed := labelsIn(st.data), labelsIn(bare)
	for _, c := range slices.Backward(pieces) {
		if c.label != "" && (needed[c.label] || !wasUsed[c.label]) {
			needed[c.label] = true
			for inner := range labelsIn(st.data[c.from:c.to]) { // a footnote may have a link by reference
				needed[inner] = true
			}
		}
	}
	for _, d := range survey(bare).definitions {
		delete(needed, d.label)
	}
	return needed
}
