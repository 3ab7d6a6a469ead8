// Package nudge finds what deserves attention, with its evidence and the command
// that would settle it. It changes nothing.
package nudge

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"nexus/internal/memory/record"
	"nexus/internal/model/notekind"
	"nexus/internal/model/succession"
	"nexus/internal/storage/action"
	"nexus/internal/text/checklist"
	"nexus/internal/text/lang"
	"nexus/vault"
)

// Kind says what a nudge is about.
type Kind string

// The kinds, the most pressing first.
const (
	Due         Kind = "due"
	Unblocked   Kind = "unblocked"
	Carried     Kind = "carried"
	Next        Kind = "next"
	Stalled     Kind = "stalled"
	Dependency  Kind = "dependency"
	Condense    Kind = "condense"
	Uncompiled  Kind = "uncompiled"
	Undistilled Kind = "undistilled"
	Wanted      Kind = "wanted"
	Link        Kind = "link"
)

// Nudge is one thing that deserves attention.
type Nudge struct {
	// ID stays the same for as long as the nudge is about the same thing.
	ID       string   `json:"id"`
	Kind     Kind     `json:"kind"`
	Path     string   `json:"path"`
	Message  string   `json:"message"`
	Evidence []string `json:"evidence"`
	Command  string   `json:"command"`
	// Resting is set for one that the briefings have shown enough for now.
	Resting bool `json:"resting,omitempty"`
	// Markdown is the message with links.
	Markdown string `json:"-"`

	// facts is a digest of what must change before a dismissed nudge returns. A higher rank matters more.
	facts string
	rank  int
	// since is the day from which those facts hold, if that is known.
	since time.Time
	// isGuess marks one that goes by a name alone.
	isGuess bool
}

// mark starts the message of the entry that dismisses the nudge.
func (n Nudge) mark() string { return n.ID + "/" + n.facts }

// Input is what nudges are drawn from.
type Input struct {
	*vault.Snapshot
	// History is the whole log, and Objectives are those of Day.
	History    []vault.Entry
	Records    *record.Book
	Objectives []checklist.Objective
	Day        time.Time
}

// finder holds what the rules share, and what they have found.
type finder struct {
	Input
	language lang.Lang
	// pages are the wiki's, without the notes of hand-offs and the pages of projects that have ended.
	pages []*vault.File
	// stalls are by the project's folded name.
	stalls        map[string]stall
	endedProjects map[string]bool
	succession    succession.Table
	found         []Nudge
}

var rules = []func(*finder){
	(*finder).due,
	(*finder).unblocked,
	(*finder).carried,
	(*finder).openSteps,
	(*finder).stalled,
	(*finder).stalledDependencies,
	(*finder).outgrown,
	(*finder).uncompiled,
	(*finder).undistilled,
	(*finder).wanted,
	(*finder).missingLinks,
}

// guessesADay bounds the nudges that go by a name alone.
const guessesADay = 2

// Find returns the nudges that are not dismissed, best first.
func Find(in Input) []Nudge {
	past := readBriefings(in)
	nudges := []Nudge{}
	guesses := 0
	for _, n := range findAll(in) {
		n.Resting = past.haveWornOut(n)
		if n.isGuess && (n.Resting || guesses == guessesADay) {
			continue
		}
		if n.isGuess {
			guesses++
		}
		nudges = append(nudges, n)
	}
	return nudges
}

func findAll(in Input) []Nudge {
	f := &finder{Input: in, language: lang.Lang(in.Schema.Language), succession: succession.Of(in.Snapshot)}
	f.endedProjects = map[string]bool{}
	for page := range in.Pages() {
		if !notekind.IsHandoffs(in.Snapshot, page.Path) && !f.hasEnded(page.Project()) {
			f.pages = append(f.pages, page)
		}
	}
	f.stalls = f.findStalls()
	for _, rule := range rules {
		rule(f)
	}
	dismissed := dismissedMarks(in.History)
	nudges := slices.DeleteFunc(f.found, func(n Nudge) bool { return dismissed[n.mark()] })
	slices.SortFunc(nudges, func(a, b Nudge) int {
		return cmp.Or(b.rank-a.rank, cmp.Compare(a.Path, b.Path), cmp.Compare(a.ID, b.ID))
	})
	return nudges
}

func dismissedMarks(history []vault.Entry) map[string]bool {
	dismissed := map[string]bool{}
	for i := range history {
		if action.Dismiss.Is(history[i].Action) {
			mark, _, _ := strings.Cut(history[i].Message, " ")
			dismissed[mark] = true
		}
	}
	return dismissed
}

// fairShare is how many nudges of one kind are taken before the other kinds have had theirs.
const fairShare = 3

// Best returns up to n nudges that do not rest, among which no kind crowds out the others. Links fill no spare place.
func Best(all []Nudge, n int) []Nudge {
	var fair, surplus []Nudge
	counts := map[Kind]int{}
	for _, nudge := range all {
		if nudge.Resting {
			continue
		}
		counts[nudge.Kind]++
		if counts[nudge.Kind] <= fairShare {
			fair = append(fair, nudge)
		} else if nudge.Kind != Link {
			surplus = append(surplus, nudge)
		}
	}
	best := slices.Concat(fair, surplus)[:min(n, len(fair)+len(surplus))]
	slices.SortStableFunc(best, func(a, b Nudge) int { return b.rank - a.rank })
	return best
}
