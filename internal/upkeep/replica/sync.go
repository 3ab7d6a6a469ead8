// Package replica keeps clones level: it fetches, merges and pushes.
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
	"nexus/internal/text/message"
	"nexus/internal/upkeep/indexpage"
	"nexus/internal/upkeep/outside"
)

// Sync is one sync with a remote.
type Sync struct {
	outside.SyncRequest
	Writer change.Writer
	// Redraw plans the generated notes anew after a merge, given the files that both clones changed.
	Redraw func(p *change.Plan, both []string) error
	// Retell writes a file that both changed anew, if it is a day's note.
	// Each clone told the day as far as it knew it.
	Retell func(ctx context.Context, file string) (change.Result, error)

	result   outside.SyncResult
	upstream gitstore.Upstream
}

// maxPushes bounds how often another clone may push first.
const maxPushes = 5

// Run records outside edits, then pulls, merges and pushes. The vault is
// locked for the merge alone, and never while the network is waited for.
func (s *Sync) Run(ctx context.Context) (_ outside.SyncResult, err error) {
	if s.result, err = s.Sync(ctx, s.Writer); err != nil {
		return s.result, err
	}
	err = s.exchange(ctx)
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
	unlock, err := s.lockRemote(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	s.result.Remote = s.upstream.String()
	theirs, err := repo.Fetch(ctx, s.upstream)
	if err != nil {
		return err
	}
	return s.pullAndPush(ctx, repo, theirs)
}

func (s *Sync) lockRemote(ctx context.Context) (unlock func(), err error) {
	unlock, err = disk.Lock(ctx, s.Writer.Store().StatePath("remote.lock"), store.LockWait)
	switch {
	case err == nil:
		return unlock, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	return nil, fault.New(fault.Busy, "another sync with the remote is still running: %v", err)
}

// pullAndPush starts over when a push is refused because another clone pushed first.
func (s *Sync) pullAndPush(ctx context.Context, repo *gitstore.Repo, theirs string) error {
	for attempt := 1; ; attempt++ {
		if err := s.pull(ctx, theirs); err != nil {
			return err
		}
		head, err := repo.Head()
		if err != nil || s.DryRun || head == theirs {
			return err
		}
		refusal := repo.Push(ctx, s.upstream)
		if refusal == nil {
			s.result.Pushed = true
			return nil
		}
		newer, err := repo.Fetch(ctx, s.upstream)
		anotherPushedFirst := err == nil && newer != theirs
		if !anotherPushedFirst || attempt == maxPushes {
			return cmp.Or(ctx.Err(), refusal)
		}
		theirs = newer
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
	seals, err := s.makeWay(ctx, t, commit)
	if err != nil {
		return nil, err
	}
	var merge *change.Merge
	heading := change.ByNexus(action.Merge, "Merge "+s.upstream.String())
	result, err := t.Make(ctx, heading, func(p *change.Plan) (err error) {
		p.Lines = slices.Clone(seals)
		both, err = planMerge(p, t.Tx, commit)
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
	return both, s.redraw(ctx, t, both)
}

func (s *Sync) makeWay(ctx context.Context, t *change.Turn, commit string) (seals []logfile.Change, err error) {
	heading := change.ByNexus(action.Move, "Make way for sources of the same name from "+s.upstream.String())
	result, err := t.Make(ctx, heading, func(p *change.Plan) (err error) {
		seals, err = planWayForSources(p, t.Tx, commit)
		return err
	})
	s.result.Add(result)
	return seals, err
}

func (s *Sync) redraw(ctx context.Context, t *change.Turn, both []string) error {
	result, err := t.Make(ctx, change.ByNexus(action.Sync, ""), func(p *change.Plan) error {
		if err := s.Redraw(p, both); err != nil {
			return err
		}
		return indexpage.Rebuild(p)
	})
	s.result.Add(result)
	return err
}

// prepare records what was edited while the network was waited for, so that git holds all that a merge may replace.
func (s *Sync) prepare(ctx context.Context, t *change.Turn) error {
	if t.Tx.Branch() != s.upstream.Local {
		return fault.New(fault.Busy, "git checked out another branch meanwhile").
			WithHint("Nothing was merged. Sync again.")
	}
	if !s.DryRun {
		if err := s.SyncIn(ctx, t, &s.result); err != nil {
			return err
		}
	}
	if t.Tx.Uncommitted() > 0 {
		return fault.New(fault.Busy, "some entries still wait for git to take their commit").
			WithHint("%s says why.", message.Verb("doctor"))
	}
	return nil
}
