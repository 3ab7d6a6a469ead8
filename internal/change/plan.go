// Package change is the one way into a vault. A feature describes what it wants
// as a Plan; a Writer judges it against the zones, fills in fields, runs the
// guards and generators, and has the store apply it as one entry.
package change

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"nexus/internal/fault"
	"nexus/internal/storage/action"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/vault"
)

// Role says on whose account a file changes. A file that is changed twice in
// one plan takes the later role of this list.
type Role uint8

// The roles.
const (
	Generated Role = iota // Nexus's own text
	Mended                // link targets that follow a move
	Granted               // by a verb open to every agent: no zone is needed
	Exact                 // needs a zone; the bytes stay as given
	Asked                 // needs a zone; a wiki page has its fields filled in
)

// Step is the change to one file. Nil bytes mean no file.
type Step struct {
	Path     string
	Old, New []byte
	Role     Role
	// From is where the file was moved from, and To where it was moved to.
	From, To string

	// written is set when an agent's own tool has made the change, and left onDisk.
	written bool
	onDisk  []byte

	executable bool // it is to be made so
	whole      bool // the page was written anew, not edited
	filled     int  // lines that were added to its frontmatter
}

// Plan is a change that has not happened yet.
type Plan struct {
	// Agent acts, on Project, at Now in the vault's time zone.
	Agent, Project string
	Now            time.Time
	// These go into the entry. An empty ID becomes a random one.
	Action                       action.Action
	ID, Message, For, ApprovedBy string
	// Lines go into the entry beside those of the steps, and change no file.
	Lines []logfile.Change
	// Found files are on disk already, and go into the commit as they are.
	Found []store.Found
	// Merge brings in another clone's commit, in place of any steps.
	Merge *Merge
	// Undoes marks a plan that brings back what was there, with whatever faults it had.
	Undoes bool
	// LogsAnyway logs the entry even if no file changes.
	LogsAnyway bool
	// Proposing plans go to the owner, so the zones of Agent do not hold.
	Proposing bool

	Before   *vault.Snapshot
	After    *vault.Draft
	Warnings []fault.Finding

	// Checks run with the guards, once the whole plan is known.
	Checks []Stage

	notes  []message.Message
	steps  []*Step
	byPath map[string]*Step
	moving
	inGit
}

// NewPlan starts a plan that changes nothing.
func NewPlan(before *vault.Snapshot, agent, project string, now time.Time) *Plan {
	return &Plan{
		Agent: agent, Project: project, Now: now.In(before.Schema.Location).Truncate(time.Second),
		Before: before, After: before.Draft(), byPath: map[string]*Step{},
		moving: moving{carriedTo: map[string]*carried{}, carriedFrom: map[string]*carried{}},
		inGit:  inGit{private: map[string]bool{}},
	}
}

// Trial starts another plan by the same agent on the same snapshot.
func (p *Plan) Trial() *Plan {
	trial := NewPlan(p.Before, p.Agent, p.Project, p.Now)
	trial.tx = p.tx
	return trial
}

// Today returns the date that goes into fields and file names.
func (p *Plan) Today() string { return p.Now.Format(time.DateOnly) }

// step reads a file once. Everything in the plan then rests on those bytes, and
// the store checks that they are still there.
func (p *Plan) step(file string) (*Step, error) {
	if err := p.unload(file); err != nil {
		return nil, err
	}
	if s, ok := p.byPath[file]; ok {
		return s, nil
	}
	data, err := p.Before.Read(file)
	if fault.Is(err, fault.NotFound) && !p.Before.IsFolder(file) {
		err = nil
	}
	if err != nil {
		return nil, err
	}
	s := &Step{Path: file, Old: data, New: data}
	p.steps, p.byPath[file] = append(p.steps, s), s
	return s, nil
}

// Read returns a file as the plan has it so far, or nil if there is none.
func (p *Plan) Read(file string) ([]byte, error) {
	s, err := p.step(file)
	if err != nil {
		return nil, err
	}
	return s.New, nil
}

// Put sets a file's bytes. Nil removes it.
func (p *Plan) Put(file string, data []byte, role Role) error {
	s, err := p.step(file)
	if err != nil || same(s.New, data) {
		return err
	}
	if data == nil && s.From != "" {
		p.byPath[s.From].To, s.From = "", ""
	}
	s.New, s.Role = data, max(s.Role, role)
	p.After.Put(file, data)
	return nil
}

// Rewrite is Put for a page that was written anew, and so need not repeat the fields that Nexus filled in.
func (p *Plan) Rewrite(file string, data []byte) error {
	if err := p.Put(file, data, Asked); err != nil {
		return err
	}
	p.byPath[file].whole = true
	return nil
}

// MakeExecutable marks a file that the plan has put.
func (p *Plan) MakeExecutable(file string) { p.byPath[file].executable = true }

// AddWritten adds a change that is on disk already, as if it were still to be made.
// The plan's Before must hold the recorded bytes.
func (p *Plan) AddWritten(file string, recorded, onDisk []byte) error {
	s := &Step{Path: file, Old: recorded, New: recorded, written: true, onDisk: onDisk}
	p.steps, p.byPath[file] = append(p.steps, s), s
	return p.Put(file, onDisk, Asked)
}

// Update changes a file through edit, which gets nil if there is none yet.
func (p *Plan) Update(file string, role Role, edit func([]byte) ([]byte, error)) error {
	if f := p.After.File(file); f != nil && f.Absent && role == Generated { // a clone that has it draws it
		return nil
	}
	data, err := p.Read(file)
	if err != nil {
		return err
	}
	if data, err = edit(data); err != nil {
		return fault.Within(err, "%s", file)
	}
	return p.Put(file, data, role)
}

// SetRegion sets Nexus's own part of a note, which it makes with a title if there is none.
func (p *Plan) SetRegion(file, title, text string) error {
	return p.Update(file, Generated, func(data []byte) ([]byte, error) {
		if data == nil {
			data = []byte("# " + title + "\n")
		}
		return note.SetRegion(data, text), nil
	})
}

// AssumeAbsent takes the snapshot's word that there is no such file, whatever the disk would show under that name.
func (p *Plan) AssumeAbsent(file string) {
	if _, known := p.byPath[file]; !known && p.Before.File(file) == nil {
		p.byPath[file] = &Step{Path: file}
		p.steps = append(p.steps, p.byPath[file])
	}
}

func same(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

// Steps returns the files that the plan changes, in the order first touched.
func (p *Plan) Steps() []*Step {
	return slices.DeleteFunc(slices.Clone(p.steps), func(s *Step) bool { return same(s.Old, s.New) && s.From == "" && s.To == "" })
}

// Origin returns the step that holds the earlier bytes of s: itself, unless the
// file was moved. A file made where another moved away has no earlier bytes.
func (p *Plan) Origin(s *Step) *Step {
	switch {
	case s.From != "":
		return p.byPath[s.From]
	case s.To != "":
		return &Step{Path: s.Path}
	}
	return s
}

// Warn adds a warning to the answer.
func (p *Plan) Warn(rule, file, format string, args ...any) {
	p.Warnings = append(p.Warnings, fault.Warning(rule, file, format, args...))
}

// Tell adds a line to the answer in words, for what its list of files does not say.
func (p *Plan) Tell(format string, args ...any) {
	p.notes = append(p.notes, message.New(format, args...))
}

// CheckBase refuses a change that was made from another version of a file than
// the one that the plan started from. An empty base allows any.
func (p *Plan) CheckBase(file, base string) error {
	base = strings.ToLower(strings.TrimSpace(base))
	if base == "" {
		return nil
	}
	s, err := p.step(file)
	if err != nil {
		return err
	}
	switch data := p.Origin(s).Old; {
	case len(base) < 7 || len(base) > 40 || strings.Trim(base, "0123456789abcdef") != "":
		return fault.New(fault.Usage, "%q is not a rev", base).
			WithHint("Pass the rev that %s gave, or its first 7 characters or more.", message.Verb("read"))
	case data == nil:
		return fault.New(fault.Conflict, "%s is gone since you read it", file).
			WithHint("See %s.", message.Verb("log").With("in", file)).
			WithHint("To create it anew, leave out %s.", message.Flag("base"))
	case !note.SameRev(note.Rev(data), base):
		return fault.New(fault.Conflict, "%s has changed since you read it at rev %s", file, note.ShortRev(base)).
			WithHint("Read it again, and make your change to what it says now.")
	}
	return nil
}
