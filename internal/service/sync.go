package service

import (
	"cmp"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/upkeep/indexpage"
	"nexus/internal/upkeep/replica"
)

// Synced is the answer of sync, which may make several entries. ID is the last one's.
type Synced struct {
	Result
	Entries []string `json:"entries"`
	// Remote is set by a sync with a remote, with whether commits came and went.
	Remote string `json:"remote,omitempty"`
	Pulled bool   `json:"pulled,omitempty"`
	Pushed bool   `json:"pushed,omitempty"`
}

func newSynced() Synced { return Synced{Result: Result{Result: change.Nothing()}, Entries: []string{}} }

func (s *Synced) add(r change.Result) {
	if r.ID != "" {
		s.ID, s.Entries = r.ID, append(s.Entries, r.ID)
	}
	s.Changes, s.Diff, s.Committed, s.DryRun = append(s.Changes, r.Changes...), s.Diff+r.Diff, r.Committed, r.DryRun
	s.Warnings = fault.Union(s.Warnings, r.Warnings)
}

// Sync logs and commits what was changed outside Nexus.
func (s *Service) Sync(o Options) (Synced, error) {
	t, err := s.begin(false) // a dry run too compares with git, under the lock
	if err != nil {
		return Synced{}, err
	}
	defer t.end()
	synced := newSynced()
	err = t.sync(o, &synced)
	return synced, err
}

func (t *turn) sync(o Options, synced *Synced) error {
	t.dryRun = o.DryRun
	snap, err := t.snapshot()
	if err != nil {
		return err
	}
	audit, err := replica.NewAudit(snap, t.tx)
	if err != nil {
		return fault.New(fault.Failed, "cannot compare the vault with git: %v", err)
	}
	entry := func(agent, message string, build func(*change.Plan) error) error {
		result, err := t.apply(agent, "sync", message, build)
		synced.add(result)
		return err
	}
	if err := entry(policy.Nexus, "", audit.RepairLog); err != nil {
		return err
	}
	for _, commit := range audit.Unlogged() {
		if err := entry(policy.External, "", func(p *change.Plan) error { return audit.Describe(p, commit) }); err != nil {
			return err
		}
	}
	return entry(policy.External, o.Message, func(p *change.Plan) error {
		if err := replica.Outside(p, t.tx, t.unsettled()); err != nil {
			return err
		}
		if len(p.Lines) == 0 && p.Always {
			p.Message = cmp.Or(p.Message, p.Before.Schema.Layout.Log)
		} else if len(p.Lines) == 0 {
			p.Agent = policy.Nexus
		}
		return indexpage.Rebuild(p)
	})
}

// unsettled tells the files that a sync leaves for later: those that an agent's
// own tool is about to change, or that a person is still typing in.
func (s *Service) unsettled() func(path string) bool {
	intents, _ := replica.Intents.Read(s.Root) // without them the edit is external
	return func(path string) bool { return intents[path].Until.After(s.Now()) || s.Typing != nil && s.Typing(path) }
}

// Accept is the owner standing by an outside edit.
func (s *Service) Accept(paths []string, o Options) (Result, error) {
	return s.change("accept", o, func(p *change.Plan) error {
		for _, path := range paths {
			if err := replica.Accept(p, path); err != nil {
				return err
			}
		}
		return nil
	})
}
