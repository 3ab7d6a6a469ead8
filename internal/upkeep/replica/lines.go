package replica

import (
	"cmp"
	"slices"
)

// lineMerge is two sides' changes to one text. Git also takes changes that only
// touch for a clash, and so would every second pair of appended notes.
type lineMerge struct {
	text []byte
	// clashed is set when both changed one line. The text then has ours, and after it theirs.
	clashed bool
	// bothAdded is set when both added lines at one place, which are all kept.
	bothAdded bool
}

// mergeLines keeps the line endings and the byte-order mark of ours.
func mergeLines(base, ours, theirs []byte) (m lineMerge) {
	origin := splitLines(base)
	left := changes{ours: hunks(origin, splitLines(ours)), theirs: hunks(origin, splitLines(theirs))}
	var out []string
	at := 0
	for len(left.ours)+len(left.theirs) > 0 {
		g := left.takeGroup()
		out = append(out, origin[at:g.start]...)
		out = append(out, m.join(origin, g)...)
		at = g.end
	}
	out = append(out, origin[at:]...)
	m.text = joinLines(out, ours)
	return m
}

// changes are each side's hunks, in the order of the base.
type changes struct{ ours, theirs []hunk }

// group is the hunks that have to be joined, with the lines of the base that they cover.
type group struct {
	changes
	start, end int
}

// takeGroup takes from both sides the first hunk and all that share a line with it, or add at the same place.
func (c *changes) takeGroup() group {
	first := c.first()
	g := group{start: first.start, end: first.end}
	for {
		var next hunk
		switch {
		case len(c.ours) > 0 && g.reaches(c.ours[0]):
			next, c.ours = c.ours[0], c.ours[1:]
			g.ours = append(g.ours, next)
		case len(c.theirs) > 0 && g.reaches(c.theirs[0]):
			next, c.theirs = c.theirs[0], c.theirs[1:]
			g.theirs = append(g.theirs, next)
		default:
			return g
		}
		g.end = max(g.end, next.end)
	}
}

func (c *changes) first() hunk {
	switch {
	case len(c.ours) == 0:
		return c.theirs[0]
	case len(c.theirs) == 0:
		return c.ours[0]
	}
	ours, theirs := c.ours[0], c.theirs[0]
	if cmp.Or(ours.start-theirs.start, ours.end-theirs.end) <= 0 {
		return ours
	}
	return theirs
}

func (g group) reaches(h hunk) bool {
	isAtSamePlace := h.start == g.start && h.end == g.end
	return h.start < g.end || isAtSamePlace
}

// join returns what the lines of a group become.
func (m *lineMerge) join(origin []string, g group) []string {
	ours := applied(origin, g.ours, g.start, g.end)
	theirs := applied(origin, g.theirs, g.start, g.end)
	replaced := origin[g.start:g.end]
	switch {
	case len(g.theirs) == 0, slices.Equal(ours, theirs):
		return ours
	case len(g.ours) == 0:
		return theirs
	case len(replaced) == 0:
		return m.joinAdditions(ours, theirs)
	case onlyAdds(g.theirs):
		return slices.Concat(ours, added(g.theirs))
	case onlyAdds(g.ours):
		return slices.Concat(theirs, added(g.ours))
	case extends(ours, theirs, replaced):
		return ours
	case extends(theirs, ours, replaced):
		return theirs
	}
	m.clashed = true
	inOurs := setOf(ours)
	onlyTheirs := slices.DeleteFunc(theirs, func(line string) bool { return inOurs[line] })
	return slices.Concat(ours, onlyTheirs)
}

func (m *lineMerge) joinAdditions(ours, theirs []string) []string {
	switch {
	case startsOrEndsWith(ours, theirs):
		return ours
	case startsOrEndsWith(theirs, ours):
		return theirs
	}
	m.bothAdded = true
	return slices.Concat(ours, theirs)
}

// extends reports whether the longer side made the shorter one's change, and added lines beside it.
func extends(longer, shorter, origin []string) bool {
	if len(shorter) == 0 || !startsOrEndsWith(longer, shorter) {
		return false
	}
	inLonger, inShorter := setOf(longer), setOf(shorter)
	isKeptByLongerOnly := func(line string) bool { return inLonger[line] && !inShorter[line] }
	return !slices.ContainsFunc(origin, isKeptByLongerOnly)
}

func startsOrEndsWith(lines, run []string) bool {
	if len(run) > len(lines) {
		return false
	}
	return slices.Equal(lines[:len(run)], run) || slices.Equal(lines[len(lines)-len(run):], run)
}

func onlyAdds(hunks []hunk) bool {
	return !slices.ContainsFunc(hunks, func(h hunk) bool { return h.start != h.end })
}

func added(hunks []hunk) (lines []string) {
	for _, h := range hunks {
		lines = append(lines, h.lines...)
	}
	return lines
}

// applied returns the lines of the base from at up to end, as some hunks leave them.
func applied(origin []string, hunks []hunk, at, end int) (lines []string) {
	for _, h := range hunks {
		lines = append(lines, origin[at:h.start]...)
		lines = append(lines, h.lines...)
		at = h.end
	}
	return append(lines, origin[at:end]...)
}

func setOf(lines []string) map[string]bool {
	set := make(map[string]bool, len(lines))
	for _, line := range lines {
		set[line] = true
	}
	return set
}
