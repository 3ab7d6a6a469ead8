package service

import (
	"context"
	"time"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/memory/conversation"
	"nexus/internal/memory/session"
	"nexus/internal/memory/usage"
	"nexus/internal/storage/action"
	"nexus/vault"
)

// ImportResult is what an import brought in.
type ImportResult struct {
	Result
	conversation.Imported
	// Entries has the id of each, since a large import makes several.
	Entries []string `json:"entries"`
}

// maxImportDiff bounds the diff of a dry run, whose answer lists every conversation anyway.
const maxImportDiff = 256 << 10

// Import brings conversations into raw.
func (s *Service) Import(ctx context.Context, r conversation.Request) (ImportResult, error) {
	answer := ImportResult{Result: Result{Result: change.Nothing()}, Entries: []string{}}
	answer.DryRun = r.DryRun
	if err := s.On(r.Project).Check(); err != nil {
		return answer, err
	}
	job, err := readingNow(ctx, s, r.Start)
	if err != nil {
		return answer, err
	}
	err = job.Run(ctx, s.progress("importing"), func(a action.Action, plan change.Stage) error {
		result, err := s.change(ctx, a, r, plan)
		if len(answer.Diff)+len(result.Diff) > maxImportDiff {
			result.Diff = ""
		}
		answer.Add(result.Result)
		if result.ID != "" {
			answer.Entries = append(answer.Entries, result.ID)
		}
		return err
	})
	answer.Imported = job.Imported
	answer.Warnings = append(answer.Warnings, job.Unread...)
	return answer, err
}

// Undistilled returns the imported conversations that nothing has drawn on.
func (s *Service) Undistilled(ctx context.Context, r conversation.WaitingRequest) ([]*vault.File, error) {
	return readingNow(ctx, s, r.List)
}

// Usage returns what was spent, in this clone's running sessions too.
func (s *Service) Usage(ctx context.Context, r usage.Request) (usage.Report, error) {
	return readingNow(ctx, s, func(snap *vault.Snapshot, now time.Time) (usage.Report, error) {
		return r.Report(snap, now, session.Unrecorded(ctx, snap.Vault))
	})
}

// Follow notes an event of a session in a host.
func (s *Service) Follow(ctx context.Context, seen session.Sighting) (session.Session, error) {
	return seen.Note(ctx, s.Root, s.Now())
}

// Settle records what that session has left so far.
func (s *Service) Settle(ctx context.Context, seen session.Sighting) error {
	return seen.Settle(ctx, s.writer())
}

// Sweep settles the sessions that have ended or fallen silent.
func (s *Service) Sweep(ctx context.Context, sweep session.Sweep) error {
	return sweep.Run(ctx, s.writer())
}

// sweepFirst comes before a verb that tells of sessions or sends the vault on, and never holds it up.
func (s *Service) sweepFirst(ctx context.Context, isDryRun bool, sweep session.Sweep) {
	if isDryRun {
		return
	}
	if err := s.Sweep(ctx, sweep); err != nil && s.Notice != nil {
		s.Notice(fault.Warning("session", "", "a conversation is not recorded yet, and will be tried again: %v", err))
	}
}
