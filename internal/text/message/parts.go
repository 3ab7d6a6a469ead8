package message

import (
	"strings"

	"nexus/internal/text/lang"
)

// Counted is a number with its noun.
type Counted struct {
	number int
	noun   lang.Noun
}

// Count returns "1 page" or "2 pages".
func Count(number int, noun lang.Noun) Counted { return Counted{number, noun} }

// In implements Part.
func (c Counted) In(v Voice) string { return v.Language.Count(c.number, c.noun) }

func (c Counted) String() string { return c.In(Voice{}) }

// Listed is the start of a list.
type Listed struct {
	items []string
	limit int
}

// List joins at most limit items with commas, and counts the rest.
func List(items []string, limit int) Listed { return Listed{items, limit} }

// In implements Part.
func (l Listed) In(v Voice) string {
	if len(l.items) <= l.limit {
		return strings.Join(l.items, ", ")
	}
	shown := strings.Join(l.items[:l.limit], ", ")
	return v.Language.Say("%s and %d more", "%s и ещё %d", shown, len(l.items)-l.limit)
}

func (l Listed) String() string { return l.In(Voice{}) }

// Lines is several parts, each indented on a line of its own.
type Lines []Part

// In implements Part.
func (l Lines) In(v Voice) string {
	var out strings.Builder
	for _, line := range l {
		out.WriteString("\n  " + line.In(v))
	}
	return out.String()
}

func (l Lines) String() string { return l.In(Voice{}) }
