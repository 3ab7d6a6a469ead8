package outside

import (
	"cmp"
	"context"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/storage/action"
	"nexus/internal/storage/local"
	"nexus/internal/upkeep/indexpage"
)

// SyncRequest asks for what was changed outside Nexus to be logged and committed.
type SyncRequest struct {
	// Remote also pulls, merges and pushes.
	Remote bool `json:"remote,omitempty"`
	// Typing, if set, tells the files that a person is still working on, which are left for later.
	Typing func(path string) bool `json:"-"`
	change.Options
}

// SyncResult is the answer of sync, which may make several entries. ID is the last one's.
type SyncResult struct {
	change.Result
	Entries []string `json:"entries"`
	// Remote is set by a sync with a remote, with whether commits came and went.
	Remote string `json:"remote,omitempty"`
	Pulled bool   `json:"pulled,omitempty"`
	Pushed bool   `json:"pushed,omitempty"`
}

// NewSyncResult returns the answer of a sync that has done nothing yet.
func NewSyncResult() SyncResult { return SyncResult{Result: change.Nothing(), Entries: []string{}} }

// Add takes in the result of one more entry.
func (s *SyncResult) Add(r change.Result) {
	s.Result.Add(r)
	if r.ID != "" {
		s.Entries = append(s.Entries, r.ID)
	}
}

// Sync records the outside edits, in a turn of its own.
func (r SyncRequest) Sync(ctx context.Context, w change.Writer) (SyncResult, error) {
	t, err := w.Lock(ctx, r.Options)
	if err != nil {
		return SyncResult{}, err
	}
	defer t.End()
	result := NewSyncResult()
	err = r.SyncIn(ctx, t, &result)
	return result, err
}

// SyncIn repairs the log, logs the commits that people made, and then records the files that differ from git.
func (r SyncRequest) SyncIn(ctx context.Context, t *change.Turn, result *SyncResult) error {
	snap, err := t.Snapshot(ctx)
	if err != nil {
		return err
	}
	audit, err := NewAudit(snap, t.Tx)
	if err != nil {
		return fault.New(fault.Failed, "cannot compare the vault with git: %v", err)
	}
	entry := func(h change.Heading, plan change.Stage) error {
		made, err := t.Make(ctx, h, plan)
		result.Add(made)
		return err
	}
	if err := entry(change.ByNexus(action.Sync, ""), audit.RepairLog); err != nil {
		return err
	}
	for _, commit := range audit.Unlogged() {
		describe := func(p *change.Plan) error { return audit.Describe(p, commit) }
		if err := entry(change.FoundOutside(""), describe); err != nil {
			return err
		}
	}
	return entry(change.FoundOutside(r.Message), func(p *change.Plan) error { return r.plan(p, t) })
}

func (r SyncRequest) plan(p *change.Plan, t *change.Turn) error {
	intents, _ := Intents.Read(t.Root) // without them the edit is external
	isUnsettled := func(path string) bool {
		if intents[path].Until.After(t.Now()) {
			return true
		}
		return r.Typing != nil && r.Typing(path)
	}
	if err := recordAll(p, t.Tx, isUnsettled); err != nil {
		return err
	}
	switch {
	case len(p.Lines) > 0:
	case p.LogsAnyway: // what changed gets no line: a mode, or the log itself
		p.Message = cmp.Or(p.Message, p.Before.Schema.Layout.Log)
	default: // if the index is behind, the entry is Nexus's own
		p.Agent = policy.Nexus
	}
	return indexpage.Rebuild(p)
}

// Intent is an agent's word that its own file tool is about to change a file. A sync leaves that file for later.
type Intent struct {
	Agent string    `json:"agent"`
	Until time.Time `json:"until"`
}

// Intents holds them by path.
const Intents = local.File[map[string]Intent]("intents")
