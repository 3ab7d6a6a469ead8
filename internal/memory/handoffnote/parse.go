package handoffnote

import (
	"cmp"
	"strings"
	"time"
	"unicode"

	"nexus/internal/text/lang"
	"nexus/internal/text/lazy"
	"nexus/internal/text/moment"
	"nexus/internal/text/note"
	"nexus/internal/text/shortid"
)

// Parse reads a note's sections, in the order written. It skips what a person has added in any other form.
func Parse(data []byte) []Section {
	var sections []Section
	for _, it := range items(string(data)) {
		if heading, isHeading := strings.CutPrefix(it.text, "## "); isHeading {
			if s, isSection := parseHeading(heading); isSection {
				sections = append(sections, s)
			}
		} else if len(sections) > 0 {
			sections[len(sections)-1].add(it)
		}
	}
	return sections
}

// item is a heading or a bullet, with the lines that an editor has wrapped it onto.
type item struct {
	text string
	Place
}

func items(text string) []item {
	all := make([]item, 0, strings.Count(text, "\n"))
	number := 0
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		number++
		line = strings.TrimSpace(line)
		switch {
		case line == "":
		case line[0] == '#' || isBullet(line):
			all = append(all, item{line, Place{number, number}})
		case len(all) > 0 && all[len(all)-1].goesOnAt(number):
			last := &all[len(all)-1]
			last.text += " " + line
			last.Last = number
		}
	}
	return all
}

func isBullet(line string) bool {
	return len(line) > 2 && strings.IndexByte("-*+", line[0]) >= 0 && (line[1] == ' ' || line[1] == '\t')
}

func (it item) goesOnAt(number int) bool {
	if it.Last != number-1 || !isBullet(it.text) {
		return false
	}
	_, block := cutBlock(it.text)
	return block == ""
}

func parseHeading(heading string) (s Section, isSection bool) {
	if !strings.Contains(heading, "·") {
		return s, false
	}
	when, rest, _ := strings.Cut(note.OneLine(heading), separator)
	if _, err := time.Parse(moment.Minute, when); err != nil || rest == "" {
		return s, false
	}
	agent, _, _ := strings.Cut(rest, " ")
	_, mark, _ := strings.Cut(rest, separator)
	s = Section{When: when, Agent: agent, IsAside: says(asideMark, mark)}
	if word, conversation, _ := strings.Cut(mark, " "); says(automaticMark, word) {
		s.Conversation = cmp.Or(conversation, when)
	}
	return s, true
}

// IsHeading reports whether a heading's text is that of a section.
func IsHeading(text string) bool {
	_, isSection := parseHeading(text)
	return isSection
}

func says(p lang.Phrase, word string) bool {
	return strings.EqualFold(word, p.English) || strings.EqualFold(word, p.Russian)
}

// add reads a bullet such as "- **Fact (pinned):** text ^id".
func (s *Section) add(it item) {
	text, isTicked := cutCheckbox(strings.TrimSpace(it.text[1:]))
	text, isBold := strings.CutPrefix(text, "**")
	label, text, isClosed := strings.Cut(text, "**")
	text = note.OneLine(strings.TrimSpace(strings.TrimPrefix(text, ":")))
	if !isBullet(it.text) || !isBold || !isClosed || text == "" {
		return
	}
	label, marks, _ := strings.Cut(strings.TrimRight(label, "): "), " (")
	kind := kindOf(label)
	if kind == "" {
		if says(replacedLabel, label) || says(closedLabel, label) {
			s.addEnding(text, it.Place)
		}
		return
	}
	line := s.newLine(kind, text)
	line.IsStruck = line.IsStruck || isTicked
	line.Place = it.Place
	line.readMarks(marks)
	s.Lines = append(s.Lines, line)
}

// kindOf returns "" for a label that is no kind's.
func kindOf(label string) Kind {
	for _, kind := range [...]Kind{Decided, Did, Next, Rejected, Fact, Asked, Changed, Committed, Answered} {
		if says(labels[kind], label) {
			return kind
		}
	}
	return ""
}

func cutCheckbox(text string) (rest string, isTicked bool) {
	if len(text) < len("[ ] ") || text[0] != '[' || text[2] != ']' {
		return text, false
	}
	return strings.TrimSpace(text[len("[ ]"):]), text[1] != ' '
}

func (s *Section) newLine(kind Kind, text string) Line {
	text, block := cutBlock(text)
	line := Line{Kind: kind, ID: block, Block: block}
	if len(text) > len("~~~~") && strings.HasPrefix(text, "~~") && strings.HasSuffix(text, "~~") {
		text = text[len("~~") : len(text)-len("~~")]
		line.IsStruck = true
	}
	line.Text = note.Unescape(text)
	if !shortid.Is(block) { // Obsidian gives a line a shorter one when it is linked to
		line.ID = s.DerivedID(line)
	}
	return line
}

// DerivedID returns the id that a line has from what it says.
func (s *Section) DerivedID(l Line) string {
	return shortid.Of(s.When, s.Agent, string(l.Kind), l.Text)
}

// cutBlock takes Obsidian's " ^id" off the end of a text.
func cutBlock(text string) (rest, block string) {
	at := strings.LastIndex(text, " ^")
	if at < 0 || strings.ContainsFunc(text[at+len(" ^"):], isNotOfID) {
		return text, ""
	}
	return text[:at], text[at+len(" ^"):]
}

func isNotOfID(r rune) bool {
	return r > unicode.MaxASCII || r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

func (l *Line) readMarks(marks string) {
	for mark := range strings.SplitSeq(marks, ", ") {
		word, date, _ := strings.Cut(mark, " ")
		l.Pinned = l.Pinned || says(pinnedMark, word)
		if !says(untilMark, word) {
			continue
		}
		if day, err := moment.Date(date); err == nil {
			l.Until = day.Format(time.DateOnly)
		}
	}
}

// ending matches “words” (`id`, when) → `id`. Why. Only the first id is needed.
var ending = lazy.Regexp(
	"^(.*?)\\(?`([0-9a-f]{8})`(?:, ([-\\d]{10} [:\\d]{5}))?\\)?(?: (?:→|->) `([0-9a-f]{8})`)?[.:]? ?(.*)$")

func (s *Section) addEnding(text string, at Place) {
	m := ending.FindStringSubmatch(text)
	if m == nil {
		return
	}
	words := note.Unescape(strings.Trim(m[1], `“”"«» `))
	why, _ := cutBlock(m[5])
	e := Ending{Words: words, ID: m[2], When: m[3], By: m[4], Why: note.Unescape(why), Place: at}
	s.Endings = append(s.Endings, e)
}

// WithoutItems returns a note with its sections' headings, lines and endings left blank, so that line numbers stay.
func WithoutItems(data []byte) []byte {
	taken := map[int]bool{}
	take := func(p Place) {
		for number := p.First; number <= p.Last; number++ {
			taken[number] = true
		}
	}
	for _, s := range Parse(data) {
		for _, l := range s.Lines {
			take(l.Place)
		}
		for _, e := range s.Endings {
			take(e.Place)
		}
	}
	lines := strings.Split(string(data), "\n")
	for i, line := range lines {
		_, isSection := parseHeading(strings.TrimPrefix(line, "## "))
		if isSection || taken[i+1] {
			lines[i] = ""
		}
	}
	return []byte(strings.Join(lines, "\n"))
}
