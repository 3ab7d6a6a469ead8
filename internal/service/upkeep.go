package service

import (
	"cmp"
	"context"
	"slices"

	"nexus/internal/change"
	"nexus/internal/memory/session"
	"nexus/internal/reading/check"
	"nexus/internal/reading/query"
	"nexus/internal/rhythm/daynote"
	"nexus/internal/storage/action"
	"nexus/internal/upkeep/adopt"
	"nexus/internal/upkeep/archive"
	"nexus/internal/upkeep/batch"
	"nexus/internal/upkeep/connect"
	"nexus/internal/upkeep/edit"
	"nexus/internal/upkeep/ingest"
	"nexus/internal/upkeep/outside"
	"nexus/internal/upkeep/refactor"
	"nexus/internal/upkeep/remove"
	"nexus/internal/upkeep/rename"
	"nexus/internal/upkeep/replica"
	"nexus/internal/upkeep/tooledit"
	"nexus/internal/upkeep/undo"
	"nexus/search"
	"nexus/vault"
)

// Init makes a vault at the service's root, or adopts the notes that are there.
func (s *Service) Init(ctx context.Context, r adopt.Request) (adopt.Result, error) {
	return r.Init(ctx, s.writer(), check.Run)
}

// Write creates or replaces a whole file.
func (s *Service) Write(ctx context.Context, r edit.WriteRequest) (Result, error) {
	return s.change(ctx, action.Write, r, r.Plan)
}

// Edit changes parts of a page.
func (s *Service) Edit(ctx context.Context, r edit.Request) (Result, error) {
	return s.change(ctx, action.Edit, r, r.Plan)
}

// Move moves a page, an attachment or a folder, and mends the links.
func (s *Service) Move(ctx context.Context, r refactor.MoveRequest) (Result, error) {
	return s.change(ctx, action.Move, r, r.Plan)
}

// Merge makes one page a section of another.
func (s *Service) Merge(ctx context.Context, r refactor.MergeRequest) (Result, error) {
	return s.change(ctx, action.MergePages, r, r.Plan)
}

// Rename gives a tag, a field or an agent another name.
func (s *Service) Rename(ctx context.Context, r rename.Request) (Result, error) {
	return s.change(ctx, action.Rename, r, r.Plan)
}

// Archive ends a page or a project.
func (s *Service) Archive(ctx context.Context, r archive.Request) (Result, error) {
	return s.change(ctx, action.Archive, r, r.Plan)
}

// Remove removes a file.
func (s *Service) Remove(ctx context.Context, r remove.Request) (Result, error) {
	return s.change(ctx, action.Remove, r, r.Plan)
}

// Apply makes several changes as one.
func (s *Service) Apply(ctx context.Context, r batch.Request) (Result, error) {
	r, err := r.Parsed()
	if err != nil {
		return Result{}, s.keep(r, err)
	}
	return s.change(ctx, action.Apply, r, r.Plan)
}

// Undo reverses an entry as a new one.
func (s *Service) Undo(ctx context.Context, r undo.Request) (Result, error) {
	return s.change(ctx, action.Undo, r, r.Plan)
}

// FixResult is the repairs, and the findings that remain.
type FixResult struct {
	Result
	check.Report
}

// Fix mends what has one right answer, and lints again.
func (s *Service) Fix(ctx context.Context, r check.FixRequest) (answer FixResult, err error) {
	if answer.Result, err = s.change(ctx, action.Fix, r, r.Plan); err != nil {
		return answer, err
	}
	answer.Report, err = s.Lint(ctx, r.Request)
	return answer, err
}

// AcceptFindings has lint --new leave out the findings of today.
func (s *Service) AcceptFindings(ctx context.Context, r check.AcceptRequest) (Result, error) {
	return s.change(ctx, action.Accept, r, r.Plan)
}

// IngestResult is where the sources went.
type IngestResult struct {
	Result
	Sources []ingest.Stored `json:"sources"`
	// Related are the wiki pages closest to the sources, which should now be updated.
	Related []search.Result `json:"related"`
}

// Ingest takes sources into raw.
func (s *Service) Ingest(ctx context.Context, r ingest.Request) (IngestResult, error) {
	answer := IngestResult{Result: Result{Result: change.Nothing()}, Related: []search.Result{}}
	job, err := opening(ctx, s, func(v *vault.Vault) (*ingest.Job, error) { return r.Start(s.reach(v)) })
	if err != nil {
		return answer, err
	}
	job.PDFCache = s.PDFCache
	err = job.Run(ctx, s.progress("ingesting"), func(sources ingest.Batch) error {
		var stored []ingest.Stored
		result, err := s.makeOrPropose(ctx, action.Ingest, r, into(&stored, sources.Plan))
		answer.Add(result.Result)
		answer.Proposal = result.Proposal
		answer.Sources = append(answer.Sources, stored...)
		if err == nil && !r.DryRun {
			_ = sources.Remember(s.Root) // without it the names and the words tell a source's versions
		}
		return err
	})
	answer.Warnings = slices.Insert(answer.Warnings, 0, job.Skipped...)
	if err != nil || r.DryRun {
		return answer, s.keep(job, err)
	}
	related, err := searching(ctx, s, func(in query.Searcher) ([]search.Result, error) {
		return in.Related(ctx, answer.Sources)
	})
	answer.Related = append(answer.Related, related...)
	if err != nil {
		answer.Warnings = append(answer.Warnings, query.Unrelated(err))
	}
	return answer, nil
}

func (s *Service) reach(v *vault.Vault) ingest.Reach {
	_, inactive := v.Team.Active(s.Agent)
	return ingest.Reach{
		Files:       s.Door != HTTP,
		PrivateURLs: s.Door == CommandLine || v.Schema.PrivateURLs,
		NoDownloads: cmp.Or(s.Check(), inactive),
	}
}

// Sync logs and commits what was changed outside Nexus, and if asked pulls, merges and pushes.
func (s *Service) Sync(ctx context.Context, r outside.SyncRequest) (outside.SyncResult, error) {
	w := s.writer()
	if !r.Remote {
		return r.Sync(ctx, w)
	}
	s.sweepFirst(ctx, r.DryRun, session.Sweep{CountsRunning: true})
	retell := func(ctx context.Context, file string) (change.Result, error) { return daynote.Retell(ctx, w, file) }
	remote := replica.Sync{SyncRequest: r, Writer: w, Redraw: daynote.Redraw, Retell: retell}
	return remote.Run(ctx)
}

// Accept is the owner standing by an outside edit.
func (s *Service) Accept(ctx context.Context, r outside.AcceptRequest) (Result, error) {
	return s.change(ctx, action.Accept, r, r.Plan)
}

// MergeFile is git's merge driver.
func (s *Service) MergeFile(ctx context.Context, r replica.DriverRequest) (replica.Merged, error) {
	return opening(ctx, s, func(v *vault.Vault) (replica.Merged, error) { return r.Merge(v.Schema) })
}

// Connect sets a host up.
func (s *Service) Connect(ctx context.Context, r connect.Request) (connect.Outcome, error) {
	return r.Connect(ctx, s.writer(), s.Project, s.admitting(ctx))
}

// ServerEntry returns the MCP entry for a client that Connect does not know.
func (s *Service) ServerEntry(ctx context.Context, r connect.EntryRequest) (connect.Entry, error) {
	return opening(ctx, s, func(v *vault.Vault) (connect.Entry, error) {
		return r.Entry(v, s.Project, s.admitting(ctx))
	})
}

func (s *Service) admitting(ctx context.Context) connect.Admit {
	return func(caller change.Caller) error { return s.As(caller).Admit(ctx) }
}

// Disconnect takes back what Connect wrote.
func (s *Service) Disconnect(ctx context.Context, r connect.Request) (connect.Outcome, error) {
	return r.Disconnect(ctx, s.writer(), s.Project)
}

// BeforeTool refuses an edit by an agent's own file tool that Nexus would refuse.
func (s *Service) BeforeTool(ctx context.Context, r tooledit.BeforeRequest) (change.Result, error) {
	return r.Allow(ctx, s.writer(), s.Caller)
}

// AfterTool logs and commits what that tool wrote.
func (s *Service) AfterTool(ctx context.Context, r tooledit.AfterRequest) (change.Result, error) {
	return r.Record(ctx, s.writer(), s.Caller)
}
