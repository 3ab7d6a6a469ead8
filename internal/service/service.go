// Package service has each verb of Nexus once, from a typed request to a typed
// result. The command line, MCP, hooks and the dashboard all call it, and it
// only wires the packages below together.
package service

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/storage/store"
	"nexus/internal/team"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/indexpage"
	"nexus/vault"
)

// Service is one caller's view of one vault. It holds nothing open, so each
// call sees the current schema, policies and files.
type Service struct {
	Root string
	// Agent is who acts, and may be empty for verbs that need no name.
	Agent, Project string
	Now            func() time.Time
	Door           Door
	// Progress, if set, hears of long jobs. Notice, if set, hears what a reader's recovery found.
	Progress func(job string, done, total int)
	Notice   func(fault.Finding)
	// Typing, if set, tells the files that a person is still working on.
	Typing func(path string) bool
	// Warm, if set, may give a reader an earlier snapshot that still holds. A writer always takes its own.
	Warm func(take func() (*vault.Snapshot, error)) (*vault.Snapshot, error)
}

// Door is how a caller reached Nexus, which bounds what it may name.
type Door uint8

// The doors.
const (
	CommandLine Door = iota
	LocalMCP         // may not fetch private addresses
	HTTP             // nor name a file outside the vault
)

// Options are what every change takes.
type Options struct {
	Message string
	DryRun  bool
	// Propose asks for approval instead of making the change.
	Propose bool
}

// Result is the answer to a change.
type Result struct {
	change.Result
	// Proposal is set when one was made or settled.
	Proposal *team.Proposal `json:"proposal,omitempty"`
}

func (s *Service) store() store.Store { return store.Store{Root: s.Root} }

// Open opens the vault for reading.
func (s *Service) Open() (*vault.Vault, error) {
	for _, finding := range s.store().Settle(context.TODO()) {
		if s.Notice != nil {
			s.Notice(finding)
		}
	}
	return vault.Open(s.Root)
}

// Snapshot returns the vault's files as of now.
func (s *Service) Snapshot() (*vault.Snapshot, error) {
	if s.Warm != nil {
		return s.Warm(s.look)
	}
	return s.look()
}

func (s *Service) look() (*vault.Snapshot, error) {
	v, err := s.Open()
	if err != nil {
		return nil, err
	}
	return v.Snapshot(), nil
}

func (s *Service) progress(job string) func(done, total int) {
	return func(done, total int) {
		if s.Progress != nil {
			s.Progress(job, done, total)
		}
	}
}

// named checks that the caller said who it is, in words that can go into the log.
func (s *Service) named() error {
	if s.Agent == "" {
		return fault.New(fault.Usage, "a change needs a name").WithHint("Pass --agent NAME or set NEXUS_AGENT; a person is --agent owner.")
	}
	if s.Project != "" && (strings.ContainsAny(s.Project, `/\`) || s.Project[0] == '.' || note.OneLine(s.Project) != s.Project || len(s.Project) > 200) {
		return fault.New(fault.Usage, "%q is not a project's name", s.Project).
			WithHint("A project is one name with no slash, such as %s.", filename.Slug(s.Project))
	}
	return nil
}

var writer = change.Writer{
	Guards:     []func(*change.Plan) error{guardSteering, team.GuardObjections, team.GuardTasks, guardSchema},
	Generators: []func(*change.Plan) error{indexpage.Update, team.UpdateBoard},
}

// turn is one hold of the vault's lock, or with no tx a dry run.
type turn struct {
	*Service
	tx *store.Tx
	// dryRun is also set with a tx, by a dry run that compares with git under the lock.
	dryRun bool
	// fresh is a snapshot that no entry of this turn has outdated.
	fresh *vault.Snapshot
}

func (s *Service) begin(dryRun bool) (*turn, error) {
	if dryRun {
		return &turn{Service: s}, nil
	}
	tx, err := s.store().Begin(context.TODO())
	if err != nil {
		return nil, err
	}
	if err := tx.Ready(); err != nil {
		tx.Close()
		return nil, err
	}
	return &turn{Service: s, tx: tx}, nil
}

func (t *turn) end() {
	if t.tx != nil {
		t.tx.Close()
	}
}

func (t *turn) snapshot() (_ *vault.Snapshot, err error) {
	if t.fresh == nil {
		t.fresh, err = t.look()
	}
	return t.fresh, err
}

// apply makes one entry under a name. It plans again if a person saves one of the files meanwhile.
func (t *turn) apply(agent, action, message string, build func(*change.Plan) error) (change.Result, error) {
	for attempt := 1; ; attempt++ {
		snap, err := t.snapshot()
		if err != nil {
			return change.Result{}, err
		}
		p := change.NewPlan(snap, agent, "", t.Now())
		p.Within(t.tx)
		p.Action, p.Message = action, message
		if agent == t.Agent {
			p.Project = t.Project
		}
		var result change.Result
		err = build(p)
		if err == nil && t.dryRun {
			result, err = writer.Apply(nil, p)
		} else if err == nil {
			result, err = writer.Apply(t.tx, p)
		}
		if err != nil || result.ID != "" {
			t.fresh = nil
		}
		if !errors.Is(err, store.ErrMoved) {
			return result, err
		} else if attempt == 5 {
			return result, fault.New(fault.Conflict, "another program keeps saving the same file").WithHint("Try again.")
		}
	}
}

// change runs a verb that one named agent does as one entry.
func (s *Service) change(action string, o Options, build func(*change.Plan) error) (Result, error) {
	return s.replayable(action, o, nil, build)
}

// replayable is change for a verb that, if it is proposed, is planned anew from a request once it is approved.
func (s *Service) replayable(action string, o Options, request *team.Request, build func(*change.Plan) error) (Result, error) {
	if err := s.named(); err != nil {
		return Result{}, err
	}
	t, err := s.begin(o.DryRun)
	if err != nil {
		return Result{}, err
	}
	defer t.end()
	var result Result
	result.Result, err = t.apply(s.Agent, action, o.Message, func(p *change.Plan) error {
		_, err := p.Before.Team.Active(s.Agent)
		switch {
		case err != nil:
			return err
		case o.Propose:
			result.Proposal, err = propose(p, request, build)
			return err
		}
		return build(p)
	})
	return result, err
}

// keep saves the text of a refused change, and says where in the hint.
func (s *Service) keep(err error, o Options, name, text string) error {
	if err == nil || o.DryRun || strings.TrimSpace(text) == "" {
		return err
	}
	refusal := *fault.From(err)
	file, keepErr := s.store().Keep(name, []byte(text))
	switch {
	case keepErr != nil:
		return refusal.WithHint("Your text could not be kept, so hold on to it.")
	case s.Door == HTTP:
		file = fmt.Sprintf("%s on the server", strings.TrimPrefix(file, s.Root+string(filepath.Separator)))
	}
	return refusal.WithHint("Your text is kept in %s", file)
}
