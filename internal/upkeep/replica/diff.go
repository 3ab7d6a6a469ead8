package replica

import (
	"time"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// hunk replaces the lines from start up to end of the base. With start == end it only adds.
type hunk struct {
	start, end int
	lines      []string
}

// hunks returns what lies between the lines that a change kept.
func hunks(origin, changed []string) (all []hunk) {
	pastTheEnd := keptLine{was: len(origin), is: len(changed)}
	var next keptLine // where the next kept line would be with no change before it
	for _, kept := range append(keptLines(origin, changed), pastTheEnd) {
		if kept != next {
			all = append(all, hunk{start: next.was, end: kept.was, lines: changed[next.is:kept.is]})
		}
		next = keptLine{was: kept.was + 1, is: kept.is + 1}
	}
	return lineByLine(all)
}

// keptLine is a line's place before and after.
type keptLine struct{ was, is int }

// exactUpTo is the number of lines up to which the shortest diff is waited for.
const exactUpTo = 10_000

// keptLines compares only the lines that both texts have, which makes a rewritten page quick.
func keptLines(origin, changed []string) (kept []keptLine) {
	letters := alphabetOf(origin, changed)
	before, was := letters.spell(origin)
	after, is := letters.spell(changed)
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0
	if len(before)+len(after) > exactUpTo {
		differ.DiffTimeout = 2 * time.Second
	}
	const speedUpByLines = false // each letter is a line already
	for _, d := range differ.DiffMainRunes(before, after, speedUpByLines) {
		count := utf8.RuneCountInString(d.Text)
		switch d.Type {
		case diffmatchpatch.DiffDelete:
			was = was[count:]
		case diffmatchpatch.DiffInsert:
			is = is[count:]
		case diffmatchpatch.DiffEqual:
			for i := range count {
				kept = append(kept, keptLine{was: was[i], is: is[i]})
			}
			was, is = was[count:], is[count:]
		}
	}
	return kept
}

// alphabet has a letter for each line that two texts share, since the differ compares letters.
type alphabet map[string]rune

// firstLetter is past the surrogates, which a string cannot hold.
const firstLetter = 0xE000

func alphabetOf(origin, changed []string) alphabet {
	letters := alphabet{}
	inOrigin := setOf(origin)
	for _, line := range changed {
		next := firstLetter + rune(len(letters))
		if inOrigin[line] && letters[line] == 0 && next <= utf8.MaxRune {
			letters[line] = next
		}
	}
	return letters
}

// spell returns the letters of the lines that have one, and the place of each of those lines.
func (letters alphabet) spell(lines []string) (word []rune, places []int) {
	for i, line := range lines {
		if letter, has := letters[line]; has {
			word = append(word, letter)
			places = append(places, i)
		}
	}
	return word, places
}

// lineByLine splits a hunk that rewrites as many lines as it replaces, so that each is a change of its own.
func lineByLine(hunks []hunk) (split []hunk) {
	for _, h := range hunks {
		if len(h.lines) != h.end-h.start {
			split = append(split, h)
			continue
		}
		for i := range h.lines {
			split = append(split, hunk{start: h.start + i, end: h.start + i + 1, lines: h.lines[i : i+1]})
		}
	}
	return split
}
