package agentcontext

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nexus/internal/text/cost"
)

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
	// unlisted counts the lines that had no chance to fit, and so were never worded.
	unlisted int
}

type item struct {
	text string
	// brief, if set, stands in for text where that leaves room for more lines.
	brief string
	rank  rank
	// needs is a line without which this one would mislead. It comes earlier, and has no lesser rank.
	needs *item
	in    *section
	// shown is text, brief or nothing.
	shown string
	// mark is set where less than the whole line tells it from others.
	mark string
}

func (it *item) markOrText() string { return cmp.Or(it.mark, strings.TrimSpace(it.shown)) }

// add adds a line, which matters a step less for each line before it.
func (s *section) add(r rank, format string, args ...any) *item {
	if r != always {
		r += step * rank(len(s.items))
	}
	return s.addAt(r, format, args...)
}

// addAt adds a line with exactly that rank.
func (s *section) addAt(r rank, format string, args ...any) *item {
	it := &item{text: fmt.Sprintf(format, args...) + "\n", rank: r}
	s.items = append(s.items, it)
	return it
}

// Dropped tells how many lines of a section did not fit, and how to get them.
type Dropped struct {
	Section string `json:"section"`
	Lines   int    `json:"lines"`
	How     string `json:"how"`
}

// fit keeps the lines that matter most, as many as the budget holds. It shortens lines before it drops any.
func fit(sections []*section, budget int) Context {
	kept := choose(sections, budget)
	c := render(sections, budget)
	// Headings and the closing line take room too.
	for len(kept) > 0 && c.Tokens > budget && kept[len(kept)-1].rank != always {
		kept[len(kept)-1].shown = ""
		kept = kept[:len(kept)-1]
		c = render(sections, budget)
	}
	lengthen(kept, budget-c.Tokens)
	return render(sections, budget)
}

// choose marks the lines that fit by themselves, and returns them, best first.
func choose(sections []*section, budget int) (kept []*item) {
	var items []*item
	for _, s := range sections {
		items = append(items, s.items...)
	}
	slices.SortStableFunc(items, func(a, b *item) int { return cmp.Compare(a.rank, b.rank) })
	room := budget
	for _, it := range items {
		it.shown = it.formFor(room)
		if it.shown != "" {
			room -= cost.Tokens(it.shown)
			kept = append(kept, it)
		}
	}
	return kept
}

// formFor returns what to show of a line in so much room. One of the first rank stays whole unless it would take most.
func (it *item) formFor(room int) string {
	shortest := cmp.Or(it.brief, it.text)
	switch {
	case it.rank == always:
		return it.text
	case it.needs != nil && it.needs.shown == "", cost.Tokens(shortest) > room:
		return ""
	case it.rank <= urgent+step && cost.Tokens(it.text) <= room/2:
		return it.text
	}
	return shortest
}

// lengthen spends the room that is left on making lines whole, the best first.
func lengthen(kept []*item, room int) {
	for _, it := range kept {
		extra := cost.Tokens(it.text) - cost.Tokens(it.shown) + 1 // each count is rounded
		if it.shown != it.text && extra <= room {
			it.shown = it.text
			room -= extra
		}
	}
}

func render(sections []*section, budget int) Context {
	c := Context{Dropped: []Dropped{}}
	var out strings.Builder
	for _, s := range sections {
		var lines []string
		for _, it := range s.items {
			if it.shown != "" {
				lines = append(lines, it.shown)
				c.Marks = append(c.Marks, it.markOrText())
			}
		}
		if len(lines) > 0 {
			out.WriteString("\n## " + s.title + "\n" + strings.Join(lines, ""))
		}
		if dropped := len(s.items) + s.unlisted - len(lines); dropped > 0 {
			c.Dropped = append(c.Dropped, Dropped{s.title, dropped, s.how})
		}
	}
	out.WriteString(closingLine(c.Dropped, budget))
	c.Content = strings.TrimLeft(out.String(), "\n")
	c.Tokens = cost.Tokens(c.Content)
	return c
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
	if cost.Tokens(full) < budget/4 {
		return full
	}
	return "\nMore was left out: raise --max-tokens.\n"
}
