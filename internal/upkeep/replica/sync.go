package replica

import (
	"cmp"
	"context"
	"slices"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/storage/action"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/upkeep/indexpage"
	"nexus/internal/upkeep/outside"
)

// Sync is one sync with a remote.
type Sync struct {
	outside.SyncRequest
	Writer change.Writer
	// Redraw plans the generated notes anew after a merge, given the files that both clones changed.
	Redraw func(p *change.Plan, both []string) error
	// Retell writes a file that both changed anew, if it is a day's note. Each clone told the day as far as it knew it.
	Retell func(ctx context.Context, file string) (change.Result, error)

	result   outside.SyncResult
	upstream gitstore.Upstream
}

// maxRetries bounds how often another clone may push first.
const maxRetries = 5

// Run records outside edits, then pulls, merges and pushes. The vault is
// locked for the merge alone, and never while the network is waited for.
func (s *Sync) Run(ctx context.Context) (_ outside.SyncResult, err error) {
	s.result, err = s.Sync(ctx, s.Writer)
	if err == nil {
		err = s.exchange(ctx)
	}
	return s.result, err
}

func (s *Sync) exchange(ctx context.Context) error {
	repo, err := gitstore.Open(s.Writer.Root)
	if err != nil {
		return err
	}
	if s.upstream, err = repo.Upstream(); err != nil {
		return err
	}
	unlock, err := disk.Lock(ctx, s.Writer.Store().StatePath("remote.lock"), store.LockWait)
	if err != nil {
		return cmp.Or[error](ctx.Err(), fault.New(fault.Busy, "another sync with the remote is still running: %v", err))
	}
	defer unlock()
	s.result.Remote = s.upstream.String()
	var refused error
	var merged string
	for retries := 0; ; retries++ {
		theirs, err := repo.Fetch(ctx, s.upstream)
		anotherPushedFirst := theirs != merged && retries < maxRetries
		if err != nil || refused != nil && !anotherPushedFirst {
			return cmp.Or(refused, err)
		}
		merged = theirs
		if err := s.pull(ctx, theirs); err != nil {
			return err
		}
		if head, err := repo.Head(); err != nil || s.DryRun || head == theirs {
			return err
		}
		refused = repo.Push(ctx, s.upstream)
		if refused == nil {
			s.result.Pushed = true
			return nil
		}
	}
}

func (s *Sync) pull(ctx context.Context, commit string) error {
	if commit == "" {
		return nil
	}
	both, err := s.merge(ctx, commit)
	if err != nil {
		return err
	}
	for _, file := range both {
		retold, err := s.Retell(context.WithoutCancel(ctx), file)
		if err != nil {
			return err
		}
		if retold.ID != "" {
			s.result.Add(retold)
		}
	}
	return nil
}

// merge returns the files that both clones changed, unless it made no merge commit.
func (s *Sync) merge(ctx context.Context, commit string) (both []string, err error) {
	t, err := s.Writer.Lock(ctx, s.Options)
	if err != nil {
		return nil, err
	}
	defer t.End()
	if err := s.prepare(ctx, t); err != nil {
		return nil, err
	}
	// The entries from here on belong together, so none is cancelled.
	ctx = context.WithoutCancel(ctx)
	var seals []logfile.Change
	makingWay := change.ByNexus(action.Move, "Make way for sources of the same name from "+s.upstream.String())
	result, err := t.Make(ctx, makingWay, func(p *change.Plan) (err error) {
		seals, err = MakeWay(p, t.Tx, commit)
		return err
	})
	s.result.Add(result)
	if err != nil {
		return nil, err
	}
	var merge *change.Merge
	result, err = t.Make(ctx, change.ByNexus(action.Merge, "Merge "+s.upstream.String()), func(p *change.Plan) (err error) {
		p.Lines = slices.Clone(seals)
		both, err = Pull(p, t.Tx, commit)
		merge = p.Merge
		return err
	})
	if err != nil || merge == nil {
		return nil, err
	}
	s.result.Add(result)
	s.result.Pulled = true
	if s.DryRun || merge.Join.Forward != "" {
		return nil, nil
	}
	result, err = t.Make(ctx, change.ByNexus(action.Sync, ""), func(p *change.Plan) error {
		return cmp.Or(s.Redraw(p, both), indexpage.Rebuild(p))
	})
	s.result.Add(result)
	return both, err
}

// prepare records what was edited while the network was waited for, so that git holds all that a merge may replace.
func (s *Sync) prepare(ctx context.Context, t *change.Turn) error {
	if t.Tx.Branch() != s.upstream.Local {
		return fault.New(fault.Busy, "git checked out another branch meanwhile").WithHint("Nothing was merged. Sync again.")
	}
	if !s.DryRun {
		if err := s.SyncIn(ctx, t, &s.result); err != nil {
			return err
		}
	}
	if t.Tx.Uncommitted() > 0 {
		return fault.New(fault.Busy, "some entries still wait for git to take their commit").WithHint("nexus doctor says why.")
	}
	return nil
}
