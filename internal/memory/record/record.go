// Package record knows what still holds of the decisions, dead ends, facts and next steps in the notes of hand-offs.
//
// [Read] plays the notes back into a [Book]. A record ends only when someone says so, or when its date passes.
// Records that merely look alike are shown together, newest first, and none is taken to end another.
package record

import (
	"time"

	"nexus/internal/memory/handoffnote"
	"nexus/internal/model/notekind"
)

// Status says whether a record still holds.
type Status string

// The statuses.
const (
	Standing Status = "standing"
	Replaced Status = "replaced"
	Closed   Status = "closed"
	Expired  Status = "expired"
)

// Record is one thing that was settled, found or left to do.
type Record struct {
	ID   string           `json:"id"`
	Kind handoffnote.Kind `json:"kind"`
	Text string           `json:"text"`
	// Date, Agent and Path are those of the last time that it was said.
	Date       string `json:"date"`
	Agent      string `json:"agent"`
	Project    string `json:"project"`
	Status     Status `json:"status"`
	ReplacedBy string `json:"replaced_by"`
	Path       string `json:"path"`
	Pinned     bool   `json:"pinned,omitempty"`
	// Since is the day on which it was first said, if that was an earlier one.
	Since string `json:"since,omitempty"`
	Until string `json:"until,omitempty"`
	// Ended is the day of its end, EndedBy who said so, and Why their reason, if they gave one.
	Ended   string `json:"ended,omitempty"`
	EndedBy string `json:"ended_by,omitempty"`
	Why     string `json:"why,omitempty"`

	// First and Last are where it was said, and End where it was ended, if a section did that.
	First, Last, End *Section `json:"-"`
	// Line is where it stands in its note.
	Line int `json:"-"`

	// place is its index in the book, and seniority the least place among it and all that it has replaced.
	place, seniority int
	block            string
	hasOwnID         bool
	isPinnedByOwner  bool
	successor        *Record
	predecessors     []*Record
}

// Section is one of a note, with its place among those of all notes.
type Section struct {
	handoffnote.Section
	Path, Project string
	order         int
	// statements has that of each line.
	statements []statement
}

func newSection(s handoffnote.Section, path, project string) *Section {
	statements := make([]statement, len(s.Lines))
	for i, l := range s.Lines {
		statements[i] = statementOf(project, l)
	}
	return &Section{Section: s, Path: path, Project: project, statements: statements}
}

// Date returns the day on which it was written.
func (s *Section) Date() string { return s.When[:len(time.DateOnly)] }

// Anchor leads a link to its line, or else to its section.
func (r *Record) Anchor() string { return r.Last.AnchorOf(r.block) }

// Stands reports whether the record still holds.
func (r *Record) Stands() bool { return r.Status == Standing }

// IsStep reports whether it is something to do, and not something that is known.
func (r *Record) IsStep() bool { return r.Kind == handoffnote.Next }

// Successor returns the record that replaced it, or nil.
func (r *Record) Successor() *Record { return r.successor }

// Predecessors returns the records that it replaced, oldest first.
func (r *Record) Predecessors() []*Record { return r.predecessors }

// Heir returns the standing record that has its place, which may be itself, or nil.
func (r *Record) Heir() *Record {
	seen := map[*Record]bool{} // two clones may have replaced two records with each other
	for r != nil && !r.Stands() {
		if seen[r] {
			return nil
		}
		seen[r] = true
		r = r.successor
	}
	return r
}

// IsNewerThan reports whether it was last said in a later section.
func (r *Record) IsNewerThan(other *Record) bool { return NewestFirst(r, other) < 0 }

// NewestFirst orders records by when they were last said. Those of one section are equal.
func NewestFirst(a, b *Record) int { return b.Last.order - a.Last.order }

// EldestFirst puts a project's foundations first. A record has the place of the first that it replaced.
func EldestFirst(a, b *Record) int { return a.seniority - b.seniority }

// Reaches reports whether the record concerns those who work on a project.
func (r *Record) Reaches(project string) bool { return notekind.Concerns(r.Project, project) }

// IsDecision reports whether it says what to do, or what not to.
func (r *Record) IsDecision() bool {
	return r.Kind == handoffnote.Decided || r.Kind == handoffnote.Rejected
}
