// Package service has each verb of Nexus once, as a method from a request to a result.
// The command line, MCP, hooks, the dashboard and the Go API all call it.
//
// It only wires: a request's type, its checks and its plan are in the package of its feature.
package service

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"nexus/internal/change"
	"nexus/internal/document/pdf"
	"nexus/internal/fault"
	"nexus/internal/meaning/model"
	"nexus/internal/memory/record"
	"nexus/internal/reading/check"
	"nexus/internal/reading/query"
	"nexus/internal/storage/action"
	"nexus/internal/storage/store"
	"nexus/internal/team/decision"
	"nexus/internal/team/opsnote"
	"nexus/internal/team/proposal"
	"nexus/internal/team/task"
	"nexus/internal/upkeep/indexpage"
	"nexus/internal/upkeep/refactor"
	"nexus/search"
	"nexus/vault"
)

// Service is one caller's view of one vault. It holds nothing open, so each
// call sees the current schema, policies and files.
type Service struct {
	Root string
	// Caller is who acts. Its agent may be empty for verbs that need no name.
	change.Caller
	Now  func() time.Time
	Door Door
	// Model is where the embedding model may be installed. The zero value does without one.
	Model model.Folder
	// PDFCache is where the reader of PDFs is kept once compiled. The zero value does without.
	PDFCache pdf.Cache
	// Progress, if set, hears of long jobs. Notice, if set, hears what a reader's recovery found.
	Progress func(job string, done, total int)
	Notice   func(fault.Finding)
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

// CallerNamed returns the caller that someone typed.
func CallerNamed(agent, project string) change.Caller {
	return change.Caller{Agent: strings.ToLower(strings.TrimSpace(agent)), Project: strings.TrimSpace(project)}
}

// As returns the same service for another caller.
func (s *Service) As(caller change.Caller) *Service {
	other := *s
	other.Caller = caller
	return &other
}

func (s *Service) writer() change.Writer {
	return change.Writer{
		Root:   s.Root,
		Now:    s.Now,
		Notice: s.Notice,
		Guards: []change.Stage{decision.GuardObjections, task.GuardCycles, check.Guard, check.WarnOfLostPlaces},
		Generators: []change.Stage{
			decision.NoteAcceptor, opsnote.FollowProjects, task.EndWithProjects,
			indexpage.Update, task.UpdateBoard, record.UpdateOverviews,
			refactor.KeepLinks,
		},
	}
}

// Open opens the vault for reading.
func (s *Service) Open(ctx context.Context) (*vault.Vault, error) { return s.writer().Open(ctx) }

// Snapshot returns the vault's files as of now.
func (s *Service) Snapshot(ctx context.Context) (*vault.Snapshot, error) {
	take := func() (*vault.Snapshot, error) {
		return opening(ctx, s, func(v *vault.Vault) (*vault.Snapshot, error) { return v.Snapshot(), nil })
	}
	if s.Warm != nil {
		return s.Warm(take)
	}
	return take()
}

// opening runs a verb that needs no look at the files.
func opening[T any](ctx context.Context, s *Service, run func(*vault.Vault) (T, error)) (answer T, err error) {
	v, err := s.Open(ctx)
	if err != nil {
		return answer, err
	}
	return run(v)
}

// reading runs a verb on a snapshot.
func reading[T any](ctx context.Context, s *Service, run func(*vault.Snapshot) (T, error)) (answer T, err error) {
	snap, err := s.Snapshot(ctx)
	if err != nil {
		return answer, err
	}
	return run(snap)
}

// readingNow is reading for a verb that needs the time too.
func readingNow[T any](ctx context.Context, s *Service, run func(*vault.Snapshot, time.Time) (T, error)) (T, error) {
	return reading(ctx, s, func(snap *vault.Snapshot) (T, error) { return run(snap, s.Now()) })
}

// searching is reading for a verb that asks the search index.
func searching[T any](ctx context.Context, s *Service, run func(query.Searcher) (T, error)) (T, error) {
	return reading(ctx, s, func(snap *vault.Snapshot) (T, error) {
		options := search.Options{Progress: s.progress("indexing"), Now: s.Now(), ModelDir: string(s.Model)}
		return run(query.Searcher{Snapshot: snap, Now: s.Now(), Options: options})
	})
}

func (s *Service) progress(job string) func(done, total int) {
	return func(done, total int) {
		if s.Progress != nil {
			s.Progress(job, done, total)
		}
	}
}

// Result is the answer to a change.
type Result struct {
	change.Result
	// Proposal is set when one was made or settled.
	Proposal *proposal.Proposal `json:"proposal,omitempty"`
}

// Change returns the part of an answer that every change has.
func (r Result) Change() Result { return r }

// change runs a verb that one agent does as one entry. If that is refused, the request's text is kept.
func (s *Service) change(ctx context.Context, a action.Action, r change.Request, plan change.Stage) (Result, error) {
	result, err := s.makeOrPropose(ctx, a, r, plan)
	return result, s.keep(r, err)
}

func (s *Service) makeOrPropose(
	ctx context.Context, a action.Action, r change.Request, plan change.Stage,
) (result Result, err error) {
	w := s.writer()
	result.Result, err = w.Make(ctx, s.Caller, a, r.Common(), func(p *change.Plan) (err error) {
		if !r.Proposes() {
			return plan(p)
		}
		result.Proposal, err = proposal.Propose(p, w, r, plan)
		return err
	})
	return result, err
}

// into adapts a planner that also returns a part of its verb's answer.
func into[T any](answer *T, plan func(*change.Plan) (T, error)) change.Stage {
	return func(p *change.Plan) (err error) {
		*answer, err = plan(p)
		return err
	}
}

// keep saves the text of a refused change, and says where in the hint.
func (s *Service) keep(r change.Request, refusal error) error {
	if refusal == nil || r.Common().DryRun {
		return refusal
	}
	text := r.Unsaved()
	if strings.TrimSpace(text.Content) == "" {
		return refusal
	}
	file, err := s.writer().Store().KeepRefused(text.Name, []byte(text.Content))
	if err != nil && s.Door != HTTP { // as in a sandbox that makes the whole vault read-only
		file, err = store.KeepElsewhere(text.Name, []byte(text.Content))
	}
	switch {
	case err != nil:
		return fault.From(refusal).WithHint("Your text could not be kept, so hold on to it.")
	case s.Door == HTTP:
		inVault := strings.TrimPrefix(file, s.Root+string(filepath.Separator))
		return fault.From(refusal).WithHint("Your text is kept in %s on the server", inVault)
	}
	return fault.From(refusal).WithHint("Your text is kept in %s", file)
}
