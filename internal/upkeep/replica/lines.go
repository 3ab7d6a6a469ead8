package replica

import (
	"bytes"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// hunk replaces the lines from start up to end of the base. With start == end it only adds.
type hunk struct {
	start, end int
	lines      []string
}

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
	mine, others := hunks(origin, splitLines(ours)), hunks(origin, splitLines(theirs))
	var out []string
	at := 0
	for len(mine)+len(others) > 0 {
		var here, there []hunk
		start, end := nextGroup(&mine, &others, &here, &there)
		out = append(out, origin[at:start]...)
		out = append(out, m.join(origin, here, there, start, end)...)
		at = end
	}
	m.text = joinLines(append(out, origin[at:]...), ours)
	return m
}

// nextGroup takes from both sides the first hunk and all that share a line with
// it, or add at the same place. It returns the lines of the base that they cover.
func nextGroup(mine, others, here, there *[]hunk) (start, end int) {
	first := slices.MinFunc(slices.Concat((*mine)[:min(1, len(*mine))], (*others)[:min(1, len(*others))]), func(a, b hunk) int {
		if a.start != b.start {
			return a.start - b.start
		}
		return a.end - b.end
	})
	start, end = first.start, first.end
	take := func(from, into *[]hunk) bool {
		if len(*from) == 0 {
			return false
		}
		h := (*from)[0]
		if h.start >= end && (h.start != start || h.end != end) {
			return false
		}
		*from, *into, end = (*from)[1:], append(*into, h), max(end, h.end)
		return true
	}
	for take(mine, here) || take(others, there) {
		continue
	}
	return start, end
}

func (m *lineMerge) join(origin []string, here, there []hunk, start, end int) []string {
	ours, theirs := applied(origin, here, start, end), applied(origin, there, start, end)
	switch {
	case len(there) == 0, slices.Equal(ours, theirs):
		return ours
	case len(here) == 0:
		return theirs
	case start == end && holdsRun(ours, theirs):
		return ours
	case start == end && holdsRun(theirs, ours):
		return theirs
	case start == end:
		m.bothAdded = true
		return slices.Concat(ours, theirs)
	case onlyAdds(there):
		return slices.Concat(ours, added(there))
	case onlyAdds(here):
		return slices.Concat(theirs, added(here))
	}
	if extends(ours, theirs, origin[start:end]) {
		return ours
	}
	if extends(theirs, ours, origin[start:end]) {
		return theirs
	}
	m.clashed = true
	inOurs := setOf(ours)
	return slices.Concat(ours, slices.DeleteFunc(theirs, func(line string) bool { return inOurs[line] }))
}

// extends reports whether the longer side made the shorter one's change, and added lines beside it.
func extends(longer, shorter, origin []string) bool {
	inLonger, inShorter := setOf(longer), setOf(shorter)
	return len(shorter) > 0 && holdsRun(longer, shorter) &&
		!slices.ContainsFunc(origin, func(line string) bool { return inLonger[line] && !inShorter[line] })
}

func holdsRun(lines, run []string) bool {
	return len(run) <= len(lines) && (slices.Equal(lines[:len(run)], run) || slices.Equal(lines[len(lines)-len(run):], run))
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

func applied(origin []string, hunks []hunk, at, end int) (lines []string) {
	for _, h := range hunks {
		lines = append(append(lines, origin[at:h.start]...), h.lines...)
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

func hunks(origin, changed []string) (all []hunk) {
	from, to := 0, 0
	for _, kept := range append(keptLines(origin, changed), keptLine{len(origin), len(changed)}) {
		if kept.was > from || kept.is > to {
			all = append(all, hunk{from, kept.was, changed[to:kept.is]})
		}
		from, to = kept.was+1, kept.is+1
	}
	return lineByLine(all)
}

// keptLine is a line's place before and after.
type keptLine struct{ was, is int }

// exactUpTo is the number of lines up to which the shortest diff is waited for.
const exactUpTo = 10_000

// keptLines compares only the lines that both texts have, which makes a rewritten page quick.
func keptLines(origin, changed []string) (kept []keptLine) {
	symbols, inOrigin := map[string]rune{}, setOf(origin)
	for _, line := range changed {
		if next := 0xE000 + rune(len(symbols)); inOrigin[line] && symbols[line] == 0 && next <= utf8.MaxRune { // past the surrogates
			symbols[line] = next
		}
	}
	spell := func(lines []string) (word []rune, places []int) {
		for i, line := range lines {
			if symbol := symbols[line]; symbol != 0 {
				word, places = append(word, symbol), append(places, i)
			}
		}
		return word, places
	}
	before, was := spell(origin)
	after, is := spell(changed)
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0
	if len(before)+len(after) > exactUpTo {
		differ.DiffTimeout = 2 * time.Second
	}
	for _, d := range differ.DiffMainRunes(before, after, false) {
		count := utf8.RuneCountInString(d.Text)
		for i := 0; i < count && d.Type == diffmatchpatch.DiffEqual; i++ {
			kept = append(kept, keptLine{was[i], is[i]})
		}
		if d.Type != diffmatchpatch.DiffInsert {
			was = was[count:]
		}
		if d.Type != diffmatchpatch.DiffDelete {
			is = is[count:]
		}
	}
	return kept
}

// lineByLine splits a hunk that rewrites as many lines as it replaces, so that each is a change of its own.
func lineByLine(hunks []hunk) (split []hunk) {
	for _, h := range hunks {
		if len(h.lines) != h.end-h.start {
			split = append(split, h)
			continue
		}
		for i := range h.lines {
			split = append(split, hunk{h.start + i, h.start + i + 1, h.lines[i : i+1]})
		}
	}
	return split
}

const byteOrderMark = "\uFEFF"

func splitLines(text []byte) (lines []string) {
	for line := range strings.Lines(strings.TrimPrefix(string(text), byteOrderMark)) {
		lines = append(lines, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
	}
	return lines
}

// joinLines gives each line the ending that it has in model, and a new one the ending of model's first.
func joinLines(lines []string, model []byte) []byte {
	var out bytes.Buffer
	text, marked := strings.CutPrefix(string(model), byteOrderMark)
	if marked {
		out.WriteString(byteOrderMark)
	}
	usual, endings := "\n", map[string][]string{}
	if first, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(first, "\r") {
		usual = "\r\n"
	}
	for line := range strings.Lines(text) {
		content := strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		endings[content] = append(endings[content], line[len(content):])
	}
	for i, line := range lines {
		ending := usual
		if own := endings[line]; len(own) > 0 {
			endings[line] = own[1:]
			if strings.HasSuffix(own[0], "\n") || i == len(lines)-1 {
				ending = own[0]
			}
		}
		out.WriteString(line + ending)
	}
	return append([]byte{}, out.Bytes()...)
}
