// Package change is the one way into a vault. A feature describes what it wants
// as a Plan; a Writer judges it against the zones, fills in fields, runs the
// guards and generators, and has the store apply it as one entry.
//
// Start at Writer.Make, which takes the lock and has a feature fill a Plan through Put, Update and Move.
// Writer.Check lists the stages that the plan then passes. Nothing is written until all of them have passed.
package change

import (
	"slices"
	"time"

	"nexus/internal/fault"
	"nexus/internal/storage/action"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/vault"
)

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

	// EndedProjects are those whose open tasks end with this change.
	EndedProjects []string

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
		Agent:   agent,
		Project: project,
		Now:     now.In(before.Schema.Location).Truncate(time.Second),
		Before:  before,
		After:   before.Draft(),
		byPath:  map[string]*Step{},
		moving:  moving{carriedTo: map[string]*carried{}, carriedFrom: map[string]*carried{}},
		inGit:   inGit{private: map[string]bool{}},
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
	p.addStep(s)
	return s, nil
}

func (p *Plan) addStep(s *Step) {
	p.steps = append(p.steps, s)
	p.byPath[s.Path] = s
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
	if err != nil {
		return err
	}
	if same(s.New, data) {
		return nil
	}
	if data == nil && s.From != "" { // a file that is moved and then removed is removed where it was
		p.byPath[s.From].To = ""
		s.From = ""
	}
	s.New = data
	s.Role = max(s.Role, role)
	p.After.Put(file, data)
	return nil
}

// Rewrite is Put for a page that was written anew, and so need not repeat the fields that Nexus filled in.
func (p *Plan) Rewrite(file string, data []byte) error {
	if err := p.Put(file, data, Asked); err != nil {
		return err
	}
	p.byPath[file].rewritten = true
	return nil
}

// MakeExecutable marks a file that the plan has put.
func (p *Plan) MakeExecutable(file string) { p.byPath[file].executable = true }

// AddWritten tells of a change that is on disk already, so that it can be put as if it were still to be made.
// The plan's Before must hold the recorded bytes.
func (p *Plan) AddWritten(file string, recorded, onDisk []byte) {
	p.addStep(&Step{Path: file, Old: recorded, New: recorded, written: true, onDisk: onDisk})
}

// Update changes a file through edit, which gets nil if there is none yet.
func (p *Plan) Update(file string, role Role, edit func([]byte) ([]byte, error)) error {
	f := p.After.File(file)
	isLeftOut := f != nil && f.Absent
	if isLeftOut && role == Generated { // a clone that has it draws it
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
	if p.byPath[file] == nil && p.Before.File(file) == nil {
		p.addStep(&Step{Path: file})
	}
}

// Steps returns the files that the plan changes, in the order first touched.
func (p *Plan) Steps() []*Step {
	return slices.DeleteFunc(slices.Clone(p.steps), (*Step).doesNothing)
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
func (p *Plan) Warn(rule, file, format string, parts ...any) {
	p.Warnings = append(p.Warnings, fault.Warning(rule, file, format, parts...))
}

// Name gives the entry a message, unless it has one or is more than this action.
func (p *Plan) Name(a action.Action, text string) {
	if p.Message == "" && p.Action == a {
		p.Message = note.OneLine(text)
	}
}

// Tell adds a line to the answer in words, for what its list of files does not say.
func (p *Plan) Tell(format string, args ...any) {
	p.notes = append(p.notes, message.New(format, args...))
}
