package record

import (
	"hash/maphash"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	policy "nexus/agents-policy"
	"nexus/internal/memory/handoffnote"
	"nexus/internal/text/filename"
)

// replay is what must be kept in mind while the sections are played in their order.
type replay struct {
	// lastSaid finds the record that a line says again.
	lastSaid map[statement]*Record
	// early holds the endings that came before their lines, as they do when two clones' clocks differ.
	early []ending
	// unnumbered holds, for each note that has had no id yet, the next steps of its last hand-off.
	unnumbered map[string][]*Record
	numbered   map[string]bool
}

func newReplay(size int) replay {
	return replay{
		lastSaid:   make(map[statement]*Record, size),
		unnumbered: map[string][]*Record{},
		numbered:   map[string]bool{},
	}
}

// statement is a hash that is the same for two lines that say the same thing.
type statement uint64

var statementSeed = maphash.MakeSeed()

func statementOf(project string, l handoffnote.Line) statement {
	said := [...]string{project, string(l.Kind), filename.Fold(strings.TrimRight(l.Text, ".!"))}
	return statement(maphash.Comparable(statementSeed, said))
}

type ending struct {
	handoffnote.Ending
	in *Section
}

// play takes a section in. Its endings come first, so that it can replace a record with the same words.
func (b *Book) play(s *Section) {
	s.order = len(b.Sections)
	b.Sections = append(b.Sections, s)
	for _, e := range s.Endings {
		if r := b.endedBy(e); r != nil {
			r.end(ending{e, s})
		} else {
			b.early = append(b.early, ending{e, s})
		}
	}
	isUnnumbered := b.closeOutdatedSteps(s)
	for i := range s.Lines {
		if !s.Lines[i].Kind.MakesRecord() {
			continue
		}
		if r := b.say(s, i); isUnnumbered && r.IsStep() {
			b.unnumbered[s.Path] = append(b.unnumbered[s.Path], r)
		}
	}
}

// closeOutdatedSteps is for hand-offs with no ids, whose steps nobody could close: each ends those of the one before.
func (b *Book) closeOutdatedSteps(s *Section) (isUnnumbered bool) {
	if s.IsAside || slices.ContainsFunc(s.Lines, handoffnote.Line.HasOwnID) || len(s.Endings) > 0 {
		b.numbered[s.Path] = true
	}
	if b.numbered[s.Path] {
		return false
	}
	for _, step := range b.unnumbered[s.Path] {
		step.end(ending{in: s})
	}
	delete(b.unnumbered, s.Path)
	return true
}

// say adds a line's record, or brings up to date the standing one that has the same words.
func (b *Book) say(s *Section, line int) *Record {
	l, said := &s.Lines[line], s.statements[line]
	r := b.lastSaid[said]
	if other := b.byID[l.ID]; other != nil && other != r { // a person has copied a line, and changed it
		l.ID = s.DerivedID(*l)
	}
	isRepeated := r != nil && (r.Stands() && !r.hasRunOut(s.Date()) || b.byID[l.ID] == r)
	if !isRepeated {
		place := len(b.Records)
		r = &Record{ID: l.ID, Kind: l.Kind, Project: s.Project, Status: Standing, First: s}
		r.place, r.seniority = place, place
		r.hasOwnID = l.HasOwnID()
		b.Records = append(b.Records, r)
		b.lastSaid[said] = r
	}
	b.byID[l.ID] = r
	r.restate(s, *l)
	return r
}

func (r *Record) restate(s *Section, l handoffnote.Line) {
	r.Last = s
	r.Text = l.Text
	r.Date = s.Date()
	if first := r.First.Date(); first != r.Date {
		r.Since = first
	}
	r.Agent = s.Agent
	r.Path = s.Path
	r.Line = l.First
	r.block = l.Block
	if !r.isPinnedByOwner || s.Agent == policy.Owner {
		r.Until = l.Until
	}
	r.Pinned = r.Pinned || l.Pinned
	r.isPinnedByOwner = r.isPinnedByOwner || l.Pinned && s.Agent == policy.Owner
	if l.IsStruck {
		r.Status = Closed
	}
}

// end keeps the first ending, but for a successor that a later one names.
func (r *Record) end(e ending) {
	namesSuccessor := r.ReplacedBy == "" && e.By != ""
	if !r.Stands() && !namesSuccessor {
		return
	}
	r.Status = Closed
	if e.By != "" {
		r.Status = Replaced
	}
	r.ReplacedBy = e.By
	r.End = e.in
	r.Ended = e.in.Date()
	r.EndedBy = e.in.Agent
	r.Why = e.Why
}

// endedBy returns the record that an ending names, or nil.
func (b *Book) endedBy(e handoffnote.Ending) *Record {
	if r := b.byID[e.ID]; r != nil {
		return r
	}
	// A line with no id of its own has another once a person corrects it. It is still nearly the one that was quoted.
	var nearest *Record
	leastSlips := utf8.RuneCountInString(e.Words)/3 + 1
	for _, r := range b.Records {
		if r.hasOwnID || r.First.When != e.When || r.ID == e.By {
			continue
		}
		if slips := levenshtein.ComputeDistance(handoffnote.Quote(r.Text), e.Words); slips < leastSlips {
			nearest, leastSlips = r, slips
		}
	}
	return nearest
}

// settle ties up what only the whole book tells.
func (b *Book) settle(today string) {
	for _, e := range b.early {
		if r := b.endedBy(e.Ending); r != nil {
			r.end(e)
		}
	}
	b.early = nil
	for _, r := range b.Records {
		r.predecessors = nil
	}
	for _, r := range b.Records {
		if r.Stands() && r.hasRunOut(today) {
			r.Status = Expired
			r.Ended = r.Until
		}
		if successor := b.byID[r.ReplacedBy]; successor != nil {
			r.successor = successor
			successor.predecessors = append(successor.predecessors, r)
			r.ReplacedBy = successor.ID
			successor.seniority = min(successor.seniority, r.seniority)
		}
	}
	b.subjects = map[string]*subjects{}
}

func (r *Record) hasRunOut(today string) bool { return r.Until != "" && r.Until < today }
