// Package nudge finds what deserves attention, with its evidence and the command
// that would settle it. It changes nothing.
package nudge

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"nexus/internal/model/notekind"
	"nexus/internal/storage/action"
	"nexus/internal/text/checklist"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
	"nexus/internal/text/shortid"
	"nexus/vault"
)

// Nudge is one thing that deserves attention.
type Nudge struct {
	// ID stays the same for as long as the nudge is about the same thing.
	ID       string   `json:"id"`
	Kind     string   `json:"kind"`
	Path     string   `json:"path"`
	Message  string   `json:"message"`
	Evidence []string `json:"evidence"`
	Command  string   `json:"command"`
	// Markdown is the message with links.
	Markdown string `json:"-"`

	facts string
	rank  int
}

// Input is what nudges are drawn from.
type Input struct {
	*vault.Snapshot
	// History is the whole log, and Objectives are those of Day.
	History    []vault.Entry
	Objectives []checklist.Objective
	Day        time.Time
}

type finder struct {
	Input
	l     lang.Lang
	pages []*vault.File
	found []Nudge
}

// draft is a nudge before it is worded. about tells it from others of its kind
// and path; facts are what must change before a dismissed one returns.
type draft struct {
	kind, path, about, facts string
	rank                     int
	command                  []string
}

// add words a nudge twice, with titles and with links. An argument is a file,
// a list of files, or text.
func (f *finder) add(d draft, english, russian string, args ...any) {
	n := Nudge{ID: shortid.Of(d.kind, d.path, d.about), Kind: d.kind, Path: d.path, Evidence: []string{d.path}, facts: shortid.Of(d.facts),
		rank: d.rank, Command: shellquote.Join(append([]string{"nexus"}, d.command...)...)}
	plain, linked := make([]any, len(args)), make([]any, len(args))
	for i, arg := range args {
		if file, is := arg.(*vault.File); is {
			arg = []*vault.File{file}
		}
		switch arg := arg.(type) {
		case []*vault.File:
			var titles, links []string
			for _, file := range arg[:min(3, len(arg))] {
				title := note.Clip(file.Title(), 80)
				titles, links = append(titles, title), append(links, note.LinkTo(file.Path, title))
				if !slices.Contains(n.Evidence, file.Path) {
					n.Evidence = append(n.Evidence, file.Path)
				}
			}
			plain[i], linked[i] = strings.Join(titles, ", "), strings.Join(links, ", ")
		case string:
			plain[i], linked[i] = arg, note.Plain(arg, 120)
		}
	}
	n.Message, n.Markdown = f.l.Say(english, russian, plain...), f.l.Say(english, russian, linked...)
	f.found = append(f.found, n)
}

func (n Nudge) mark() string { return n.ID + "/" + n.facts }

// Find returns the nudges that are not dismissed, best first.
func Find(in Input) []Nudge {
	f := &finder{Input: in, l: lang.Lang(in.Schema.Language), found: []Nudge{}}
	for page := range in.Pages() {
		if !notekind.IsHandoffs(in.Snapshot, page.Path) {
			f.pages = append(f.pages, page)
		}
	}
	f.dependencies(f.stalled())
	f.due()
	f.carried()
	f.uncompiled()
	f.wanted()
	f.links()
	dismissed := map[string]bool{}
	for i := range in.History {
		if e := &in.History[i]; action.Dismiss.Is(e.Action) {
			mark, _, _ := strings.Cut(e.Message, " ")
			dismissed[mark] = true
		}
	}
	f.found = slices.DeleteFunc(f.found, func(n Nudge) bool { return dismissed[n.mark()] })
	slices.SortFunc(f.found, func(a, b Nudge) int {
		return cmp.Or(b.rank-a.rank, cmp.Compare(a.Path, b.Path), cmp.Compare(a.ID, b.ID))
	})
	return f.found
}

// Best returns n nudges, among which no kind crowds out the others.
func Best(all []Nudge, n int) []Nudge {
	var best, rest []Nudge
	kinds := map[string]int{}
	for _, nudge := range all {
		if kinds[nudge.Kind]++; kinds[nudge.Kind] <= 3 {
			best = append(best, nudge)
		} else {
			rest = append(rest, nudge)
		}
	}
	best = append(best, rest...)[:min(n, len(all))]
	slices.SortStableFunc(best, func(a, b Nudge) int { return b.rank - a.rank })
	return best
}
