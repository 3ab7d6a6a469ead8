package service

import (
	"cmp"
	"context"
	"os"
	"slices"
	"time"

	policy "nexus/agents-policy"
	"nexus/briefing"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/team"
	"nexus/internal/text/filename"
	"nexus/internal/upkeep/indexpage"
	"nexus/internal/upkeep/replica"
	"nexus/vault"
)

// SyncRemote records outside edits, then pulls, merges and pushes. The vault is
// locked for the merge alone, and never while the network is waited for.
func (s *Service) SyncRemote(ctx context.Context, o Options) (Synced, error) {
	synced, err := s.Sync(o)
	if err != nil {
		return synced, err
	}
	repo, err := gitstore.Open(s.Root)
	if err != nil {
		return synced, err
	}
	upstream, err := repo.Upstream()
	if err != nil {
		return synced, err
	}
	unlock, err := disk.Lock(context.TODO(), s.store().State("remote.lock"), store.LockWait)
	if err != nil {
		return synced, fault.New(fault.Busy, "another sync with the remote is still running: %v", err)
	}
	defer unlock()
	synced.Remote = upstream.String()
	var refused error
	for last, tries := "", 0; ; tries++ {
		theirs, err := repo.Fetch(ctx, upstream)
		if err != nil || refused != nil && (theirs == last || tries == 5) { // it was not that another clone pushed first
			return synced, cmp.Or(refused, err)
		}
		if last = theirs; theirs != "" {
			err = s.pull(upstream, theirs, o, &synced)
		}
		head, headErr := repo.Head()
		if err = cmp.Or(err, headErr, ctx.Err()); err != nil || o.DryRun || head == theirs {
			return synced, err
		}
		if refused = repo.Push(ctx, upstream); refused == nil {
			synced.Pushed = true
			return synced, nil
		}
	}
}

func (s *Service) pull(upstream gitstore.Upstream, commit string, o Options, synced *Synced) error {
	both, err := s.merge(upstream, commit, o, synced)
	if err != nil || o.DryRun || len(both) == 0 {
		return err
	}
	v, err := s.Open()
	if err != nil {
		return err
	}
	for _, file := range both { // each clone told the day as far as it knew it
		var n DayNote
		day := filename.Stem(file)
		switch _, notDay := time.Parse(time.DateOnly, day); {
		case notDay != nil:
		case filename.Under(file, v.Schema.Layout.Briefings):
			n, err = s.Brief(day, Options{})
		case filename.Under(file, v.Schema.Layout.Journal):
			n, err = s.Closeout(Closeout{Date: day}, Options{})
		}
		if err != nil {
			return err
		}
		if n.ID != "" {
			synced.add(n.Result.Result)
		}
	}
	return nil
}

func (s *Service) merge(upstream gitstore.Upstream, commit string, o Options, synced *Synced) (both []string, err error) {
	t, err := s.begin(false)
	if err != nil {
		return nil, err
	}
	defer t.end()
	tx := t.tx
	if tx.Branch() != upstream.Local {
		return nil, fault.New(fault.Busy, "git checked out another branch meanwhile").WithHint("Nothing was merged. Sync again.")
	}
	t.dryRun = o.DryRun
	if !o.DryRun {
		if err := t.sync(o, synced); err != nil {
			return nil, err
		}
	}
	if tx.Uncommitted() > 0 {
		return nil, fault.New(fault.Busy, "some entries still wait for git to take their commit").WithHint("nexus doctor says why.")
	}
	var seals []logfile.Change
	result, err := t.apply(policy.Nexus, "mv", "Make way for sources of the same name from "+upstream.String(), func(p *change.Plan) (err error) {
		seals, err = replica.MakeWay(p, tx, commit)
		return err
	})
	if synced.add(result); err != nil {
		return nil, err
	}
	var merge *change.Merge
	result, err = t.apply(policy.Nexus, "merge", "Merge "+upstream.String(), func(p *change.Plan) (err error) {
		p.Lines = slices.Clone(seals)
		both, err = replica.Pull(p, tx, commit)
		merge = p.Merge
		return err
	})
	if err != nil || merge == nil {
		return nil, err
	}
	synced.add(result)
	synced.Pulled, t.fresh = true, nil
	if o.DryRun || merge.Join.Forward != "" {
		return nil, nil
	}
	result, err = t.apply(policy.Nexus, "sync", "", func(p *change.Plan) error {
		if slices.Contains(both, dashboardPath(p)) {
			err = drawDashboard(p, briefing.Dashboard(p.Before.Ignoring(p.Unpublished())))
		}
		return cmp.Or(err, team.DrawBoard(p), indexpage.Rebuild(p))
	})
	synced.add(result)
	return both, err
}

// MergeFile is git's merge driver. It runs at the vault's root, and leaves its result in the file ours.
func MergeFile(base, ours, theirs, file string) (clean bool, err error) {
	v, err := vault.Open(".")
	if err != nil {
		return false, err
	}
	var versions [3][]byte
	for i, name := range []string{base, ours, theirs} {
		if versions[i], err = os.ReadFile(name); err != nil {
			return false, err
		}
	}
	merged, err := replica.MergeFile(v.Schema, file, versions[0], versions[1], versions[2])
	if err != nil {
		return false, err
	}
	return merged.Clean, os.WriteFile(ours, merged.Data, 0o666)
}
