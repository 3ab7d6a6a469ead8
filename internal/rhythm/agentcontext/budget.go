package agentcontext

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Tokens estimates, on the high side, what a text costs a model. Tokenizers
// split digits, punctuation, Cyrillic and CJK far more finely than English words.
func Tokens(text string) int {
	cost := 0.0
	for _, r := range text {
		switch {
		case r == ' ':
			cost += 0.25
		case r < utf8.RuneSelf && unicode.IsLetter(r):
			cost += 0.3
		case r < utf8.RuneSelf, unicode.Is(unicode.Cyrillic, r):
			cost += 0.7
		case r > 0xFFFF:
			cost += 3
		default:
			cost += 1.6
		}
	}
	return int(math.Ceil(cost))
}

// rank says how much a line matters: the lower, the more.
type rank int

const (
	always rank = iota * 10
	urgent
	high
	medium
	low

	// step is how much less each later line of a section matters.
	step rank = 2
)

type section struct {
	title string
	// how says how to get what was dropped.
	how   string
	items []*item
}

type item struct {
	text string
	rank rank
	kept bool
}

// add adds a line, which matters a step less for each line before it.
func (s *section) add(r rank, format string, args ...any) {
	if r != always {
		r += step * rank(len(s.items))
	}
	s.addAt(r, format, args...)
}

// addAt adds a line with exactly that rank.
func (s *section) addAt(r rank, format string, args ...any) {
	s.items = append(s.items, &item{text: fmt.Sprintf(format, args...) + "\n", rank: r})
}

// Dropped tells how many lines of a section did not fit, and how to get them.
type Dropped struct {
	Section string `json:"section"`
	Lines   int    `json:"lines"`
	How     string `json:"how"`
}

// fit keeps the lines that matter most, as many as the budget holds.
func fit(sections []*section, budget int) Context {
	kept := choose(sections, budget)
	c := render(sections, budget)
	// Headings and the closing line take room too.
	for _, it := range slices.Backward(kept) {
		if c.Tokens <= budget || it.rank == always {
			break
		}
		it.kept = false
		c = render(sections, budget)
	}
	return c
}

// choose marks the lines that fit by themselves, and returns them, best first.
func choose(sections []*section, budget int) (kept []*item) {
	var items []*item
	for _, s := range sections {
		items = append(items, s.items...)
	}
	slices.SortStableFunc(items, func(a, b *item) int { return cmp.Compare(a.rank, b.rank) })
	spent := 0
	for _, it := range items {
		cost := Tokens(it.text)
		if it.rank == always || spent+cost <= budget {
			it.kept = true
			spent += cost
			kept = append(kept, it)
		}
	}
	return kept
}

func render(sections []*section, budget int) Context {
	c := Context{Dropped: []Dropped{}}
	var out strings.Builder
	for _, s := range sections {
		lines := s.keptLines()
		if len(lines) > 0 {
			out.WriteString("\n## " + s.title + "\n" + strings.Join(lines, ""))
		}
		if dropped := len(s.items) - len(lines); dropped > 0 {
			c.Dropped = append(c.Dropped, Dropped{s.title, dropped, s.how})
		}
	}
	out.WriteString(closingLine(c.Dropped, budget))
	c.Content = strings.TrimLeft(out.String(), "\n")
	c.Tokens = Tokens(c.Content)
	return c
}

func (s *section) keptLines() (lines []string) {
	for _, it := range s.items {
		if it.kept {
			lines = append(lines, it.text)
		}
	}
	return lines
}

// closingLine tells what was dropped: in full, unless that would take a quarter of the budget.
func closingLine(dropped []Dropped, budget int) string {
	if len(dropped) == 0 {
		return ""
	}
	var parts []string
	for _, d := range dropped {
		parts = append(parts, fmt.Sprintf("%d of %s (%s)", d.Lines, d.Section, d.How))
	}
	full := "\nLeft out to fit: " + strings.Join(parts, "; ") + ". Or raise --max-tokens.\n"
	if Tokens(full) < budget/4 {
		return full
	}
	return "\nMore was left out: raise --max-tokens.\n"
}
