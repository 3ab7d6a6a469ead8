package note

import (
	"bytes"
	"slices"
	"strings"

	"nexus/internal/text/filename"
	"nexus/internal/text/lazy"
)

// This file reads what a note defines in one place and uses in another: footnotes, and reference-style links.
// A label is what stands between the brackets, folded, and so a footnote's starts with "^".

func labelOf(written []byte) string { return filename.Fold(OneLine(string(written))) }

// labelUse is the text between a pair of brackets that may refer to a definition.
type labelUse struct {
	byteRange
	label string
	// isShown is set where the label is also the link's text.
	isShown, isPicture bool
}

// definition is the whole lines of one.
type definition struct {
	byteRange
	label   string
	written byteRange // of the label
}

func (s *scanner) useLabel(open, closer int) {
	if !s.tracksLabels || closer-open > maxLink || closer == open+1 {
		return
	}
	use := labelUse{byteRange: byteRange{open + 1, closer}, label: labelOf(s.data[open+1 : closer])}
	rest := s.line(closer + 1)
	isFootnote := strings.HasPrefix(use.label, "^")
	isText := bytes.HasPrefix(rest, []byte("[")) && len(rest) > 1 && rest[1] != ']' && rest[1] != '^'
	if isText && !isFootnote {
		return
	}
	text := open
	if open > 0 && s.data[open-1] == ']' && !isFootnote {
		earliest := max(0, open-maxLink)
		text = earliest + max(0, bytes.LastIndexByte(s.data[earliest:open], '['))
	}
	use.isShown = text == open && !isFootnote
	use.isPicture = text > 0 && s.data[text-1] == '!'
	s.uses = append(s.uses, use)
}

var (
	definitionStart = lazy.Regexp(`^\[([^\[\]]+)\]:`)
	titleOrNothing  = lazy.Regexp(`^(?:\s+(?:".*"|'.*'|\(.*\)))?\s*$`)
)

// linkDefinition reads one that starts a line at i, in the block at from. It returns 0 if there is none.
func (s *scanner) linkDefinition(i, from int) int {
	if !s.tracksLabels {
		return 0
	}
	lineStart := s.lines[s.lines.at(i)-1]
	if i != from && len(bytes.TrimLeft(s.data[lineStart:i], " \t>")) > 0 {
		return 0
	}
	m := definitionStart.FindSubmatch(s.line(i))
	if m == nil || m[1][0] == '^' {
		return 0
	}
	at := i + len(m[0])
	if rest := s.line(at); len(bytes.TrimSpace(rest)) == 0 && at+len(rest) < s.end {
		at += len(rest) + 1 // the destination is on the next line
	}
	d, rest := s.destination(at)
	if d.from == d.to || !titleOrNothing.Match(rest) {
		return 0
	}
	s.addDestination(i, d)
	lines := byteRange{lineStart, s.lines.start(s.lines.at(d.from)+1, len(s.data))}
	s.definitions = append(s.definitions, definition{lines, labelOf(m[1]), byteRange{i + 1, i + 1 + len(m[1])}})
	return d.to
}

// settleLabels finds the footnotes, and quietens the link of a definition that nothing uses, which may be plain words.
func (st *structure) settleLabels(links []Link) {
	uses := map[string]labelUse{}
	for _, use := range st.uses {
		uses[use.label] = use
	}
	for _, d := range st.definitions {
		i, _ := slices.BinarySearchFunc(links, d.from, func(l Link, offset int) int { return int(l.start) - offset })
		if i < len(links) && int(links[i].start) < d.to {
			use, isUsed := uses[d.label]
			links[i].Quiet = links[i].Quiet || !isUsed
			links[i].Embed = use.isPicture
		}
	}
	st.findFootnotes()
	slices.SortFunc(st.definitions, func(a, b definition) int { return a.from - b.from })
}

var (
	footnoteStart = lazy.Regexp(`^( {0,3})\[(\^[^\[\]\s]+)\]:`)
	// endsParagraph matches a line that does not go on with the paragraph above it.
	endsParagraph = lazy.Regexp("^ {0,3}(?:#{1,6}(?:\\s|$)|>|[-*+]\\s|\\d+[.)]\\s|```|~~~|" +
		"---|\\*\\*\\*|___|%%|<|\\||\\$\\$|" +
		`\[[^\[\]]+\]:|\^[\w-]+\s*$)`)
)

// EndsParagraph reports whether a line starts something else than more of the paragraph above it.
func EndsParagraph(line string) bool { return endsParagraph.MatchString(line) }

func (st *structure) findFootnotes() {
	for number, start := range st.lines {
		line := st.lines.text(st.data, number+1)
		if start < st.body || !bytes.Contains(line[:min(len(line), 5)], []byte("[^")) || st.isInFence(start) {
			continue
		}
		if m := footnoteStart.FindSubmatch(line); m != nil {
			label := byteRange{start + len(m[1]) + 1, start + len(m[1]) + 1 + len(m[2])}
			st.definitions = append(st.definitions,
				definition{byteRange{start, st.footnoteEnd(number + 1)}, labelOf(m[2]), label})
		}
	}
}

// footnoteEnd takes in the lines that follow one directly, and the paragraphs that are indented under it.
func (st *structure) footnoteEnd(first int) int {
	last := first
	for number := first + 1; number <= len(st.lines); number++ {
		line := st.lines.text(st.data, number)
		isIndented := bytes.HasPrefix(line, []byte("\t")) || bytes.HasPrefix(line, []byte("    "))
		switch {
		case isBlank(line):
		case isIndented, number == last+1 && !endsParagraph.Match(line):
			last = number
		default:
			return st.lines.start(last+1, len(st.data))
		}
	}
	return st.lines.start(last+1, len(st.data))
}

func isBlank(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }

func (st *structure) defines(label string) bool {
	return slices.ContainsFunc(st.definitions, func(d definition) bool { return d.label == label })
}

// usesIn returns the labels that a text uses, whether or not it defines them.
func usesIn(text []byte) []labelUse {
	return survey(slices.Concat(text, []byte("\n\n]:\n"))).uses // which has the scanner track them
}

func labelsIn(text []byte) map[string]bool {
	labels := map[string]bool{}
	for _, use := range usesIn(text) {
		labels[use.label] = true
	}
	return labels
}

// RepeatedDefinitions returns the labels that a note defines twice, and did not before an edit.
func RepeatedDefinitions(before, after []byte) (labels []string) {
	if !bytes.Contains(after, []byte("]:")) {
		return nil
	}
	had, has := map[string]int{}, map[string]int{}
	for _, d := range survey(before).definitions {
		had[d.label]++
	}
	for _, d := range survey(after).definitions {
		has[d.label]++
		if has[d.label] == max(had[d.label], 1)+1 {
			labels = append(labels, string(after[d.written.from-1:d.written.to+1]))
		}
	}
	return labels
}

// LostDefinitions returns the labels that a note used and defined before an edit, and now only uses.
func LostDefinitions(before, after []byte) (labels []string) {
	if !bytes.Contains(before, []byte("]:")) {
		return nil
	}
	var used map[string]bool
	defined := map[string]bool{}
	for _, d := range survey(after).definitions {
		defined[d.label] = true
	}
	for _, d := range survey(before).definitions {
		if !defined[d.label] && used == nil {
			used = labelsIn(after)
		}
		if !defined[d.label] && used[d.label] {
			labels = append(labels, string(before[d.written.from-1:d.written.to+1]))
		}
	}
	return labels
}
