// Package life says what a page's status means: whether the page is still worked on, and whether it still holds.
package life

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"nexus/internal/text/filename"
	"nexus/internal/text/lazy"
)

// Stage is how far a page has come.
type Stage uint8

// The stages.
const (
	Open      Stage = iota // any status that is not listed, and none
	Accepted               // agreed on, and still worked from
	Finished               // its work is done, and what it says holds
	Withdrawn              // kept for the record, and no longer true
)

// The words for a page that never came into force: one that waits, and one that was turned down.
var (
	proposed   = strings.Fields("draft proposed черновик предложено")
	turnedDown = strings.Fields("rejected withdrawn cancelled canceled отклонено отклонён отклонен отклонена " +
		"отменено отменён отменен отменена")
)

// outlived are the words for one that was in force, and no longer is.
var outlived = strings.Fields("superseded superceded replaced deprecated obsolete archived " +
	"заменено заменён заменен заменена устарело устарел устарела архив")

var stages = func() map[string]Stage {
	all := map[string]Stage{}
	for stage, statuses := range map[Stage][]string{
		Open:      proposed,
		Accepted:  {"accepted", "принято"},
		Finished:  {"done", "completed"},
		Withdrawn: slices.Concat(turnedDown, outlived),
	} {
		for _, status := range statuses {
			all[filename.Fold(status)] = stage
		}
	}
	return all
}()

// Of returns the stage that a status stands for, in any case.
func Of(status string) Stage {
	word, _ := Split(status)
	return stages[word]
}

// IsKnown reports whether a status is one of those that are listed.
func IsKnown(status string) bool {
	word, _ := Split(status)
	_, isKnown := stages[word]
	return isKnown
}

// NeverHeld reports whether a status says that the page is only proposed, or was turned down.
func NeverHeld(status string) bool {
	word, _ := Split(status)
	return slices.Contains(proposed, word) || slices.Contains(turnedDown, word)
}

// replacedBy matches a status that names a successor, at its start or after what it was before.
var replacedBy = lazy.Regexp(`(?i)(?:^|[,;] *)` +
	`(?:(?:super[sc]eded|replaced) by|(замен[её]н[оа]?)(?: на)?):? +(.+)`)

// Split returns the word that a status comes down to, folded, and the name of the successor that it gives, if any.
// "Superseded by ADR-7", "Deprecated since May" and "[[Archived]]" are all statuses that people write.
func Split(status string) (word, successor string) {
	if linked, isLink := strings.CutPrefix(status, "[["); isLink {
		status = strings.Replace(linked, "]]", "", 1)
	}
	if !strings.Contains(status, " ") {
		return filename.Fold(strings.TrimRight(status, ".")), ""
	}
	if m := replacedBy.FindStringSubmatch(status); m != nil {
		return cmp.Or(filename.Fold(m[1]), "superseded"), m[2]
	}
	whole := filename.Fold(status)
	first := whole[:strings.IndexFunc(whole+" ", func(r rune) bool { return !unicode.IsLetter(r) })]
	if stage := stages[first]; stage == Withdrawn || stage == Accepted {
		return first, ""
	}
	return whole, ""
}

// IsSettled reports whether the page's question is closed, one way or another.
func (s Stage) IsSettled() bool { return s != Open }

// IsWorkedFrom reports whether the page still tells anyone what to do.
func (s Stage) IsWorkedFrom() bool { return s == Open || s == Accepted }

// Holds reports whether what the page says is still taken to be true.
func (s Stage) Holds() bool { return s != Withdrawn }
