package agentcontext

import (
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

// How much a line matters. Each later line of a section matters a little less.
const (
	always = iota * 10
	urgent
	high
	medium
	low
)

type section struct {
	title string
	// how says how to get what was dropped.
	how   string
	items []*item
}

type item struct {
	text string
	rank int
	kept bool
}

func (s *section) add(rank int, format string, args ...any) {
	if rank != always {
		rank += 2 * len(s.items)
	}
	s.items = append(s.items, &item{text: fmt.Sprintf(format, args...) + "\n", rank: rank})
}

// Dropped tells how many lines of a section did not fit, and how to get them.
type Dropped struct {
	Section string `json:"section"`
	Lines   int    `json:"lines"`
	How     string `json:"how"`
}

// fit keeps the lines that matter most, as many as the budget holds.
func fit(sections []*section, budget int) Context {
	var items []*item
	for _, s := range sections {
		items = append(items, s.items...)
	}
	slices.SortStableFunc(items, func(a, b *item) int { return a.rank - b.rank })
	spent := 0
	for _, it := range items {
		if cost := Tokens(it.text); it.rank == always || spent+cost <= budget {
			it.kept, spent = true, spent+cost
		}
	}
	// Headings and the closing line take room too.
	for last := len(items) - 1; ; last-- {
		c := render(sections, budget)
		for last >= 0 && !items[last].kept {
			last--
		}
		if c.Tokens <= budget || last < 0 || items[last].rank == always {
			return c
		}
		items[last].kept = false
	}
}

func render(sections []*section, budget int) Context {
	c := Context{Dropped: []Dropped{}}
	var out strings.Builder
	var left []string
	for _, s := range sections {
		heading, dropped := "\n## "+s.title+"\n", 0
		for _, it := range s.items {
			if !it.kept {
				dropped++
				continue
			}
			out.WriteString(heading + it.text)
			heading = ""
		}
		if dropped > 0 {
			c.Dropped = append(c.Dropped, Dropped{s.title, dropped, s.how})
			left = append(left, fmt.Sprintf("%d of %s (%s)", dropped, s.title, s.how))
		}
	}
	if more := "\nLeft out to fit: " + strings.Join(left, "; ") + ". Or raise --max-tokens.\n"; len(left) > 0 && Tokens(more) < budget/4 {
		out.WriteString(more)
	} else if len(left) > 0 {
		out.WriteString("\nMore was left out: raise --max-tokens.\n")
	}
	c.Content = strings.TrimLeft(out.String(), "\n")
	c.Tokens = Tokens(c.Content)
	return c
}
